"""Refuses in plain words what confinement would refuse anyway.

This is not a guard. It gives students a sentence in place of an error number, and makes the
unconfined self-check refuse the same things as grading.
"""

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from types import FrameType

from grader.running.worker.protocol import Policy

_NETWORK, _PROGRAMS = "use the network", "start other programs"
# Python's audit events, each with the words for what it does.
_NEVER = {
    "socket.getaddrinfo": _NETWORK,
    "socket.gethostbyname": _NETWORK,
    "subprocess.Popen": _PROGRAMS,
    "os.system": _PROGRAMS,
    "os.exec": _PROGRAMS,
    "os.fork": _PROGRAMS,
    "os.forkpty": _PROGRAMS,
    "os.posix_spawn": _PROGRAMS,
    "os.spawn": _PROGRAMS,
    "os.startfile": _PROGRAMS,
    "os.kill": "signal processes",
    "os.killpg": "signal processes",
    "os.symlink": "make links",
    "os.link": "make links",
}
_CHANGES = ("os.remove", "os.mkdir", "os.rmdir", "os.truncate", "os.utime", "os.chmod", "os.chown")
_LISTS = ("os.listdir", "os.scandir")
_watched = {*_NEVER, *_CHANGES, *_LISTS, "open", "os.rename", "socket.__new__"}


class GraderRefusal(PermissionError):
    """Feedback knows a refusal by this class, and shows its message as the hint."""

    def __init__(self, action: str) -> None:
        super().__init__(f"The grader does not let code {action}.")


def install(policy: Policy) -> None:
    """The working directory is taken to be the code's own folder."""
    own = [os.getcwd(), os.devnull]
    rules = _Rules(_Places(own), _Places([*own, *policy["read"], *policy["system"]]))

    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if event in _watched:  # even `id` raises an event, so the others must cost no more
            rules.check(event, arguments)

    sys.addaudithook(hook)


def lift() -> None:
    """Ends all refusals in this process. Python has no way to remove the hook itself."""
    _watched.clear()


class _Places:
    """Files and folders, with all that lies below them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = frozenset(paths)

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        """Made on first use, because most workers open no file."""
        return tuple(os.path.normcase(path) + os.sep for path in self.paths)

    def __contains__(self, path: object) -> bool:
        if not isinstance(path, str | bytes | os.PathLike):
            return True  # a file that is open already, or the working directory
        name = os.fsdecode(path)
        whole = os.path.normcase(os.path.abspath(name)) + os.sep
        return name in self.paths or whole.startswith(self.prefixes)


class _Rules:
    def __init__(self, writable: _Places, readable: _Places) -> None:
        self.writable = writable
        self.readable = readable

    def check(self, event: str, arguments: tuple[object, ...]) -> None:
        if event in _NEVER:
            raise GraderRefusal(_NEVER[event])
        if event == "socket.__new__":
            if not _is_making_a_socket_pair():
                raise GraderRefusal(_NETWORK)
        elif event == "os.rename":
            self._check_change(arguments[0])
            self._check_change(arguments[1])
        elif event in _CHANGES or (event == "open" and _opens_to_write(flags=arguments[2])):
            self._check_change(arguments[0])
        elif arguments[0] not in self.readable and arguments[0] not in sys.path:
            raise GraderRefusal("read files outside its own folder")

    def _check_change(self, path: object) -> None:
        if path not in self.writable:
            raise GraderRefusal("change files outside its own folder")


def _opens_to_write(flags: object) -> bool:
    return isinstance(flags, int) and bool(flags & (os.O_WRONLY | os.O_RDWR))


def _is_making_a_socket_pair() -> bool:
    """asyncio needs one. The event cannot tell: on Windows a pair is made of loopback sockets."""
    frame: FrameType | None = sys._getframe()
    while frame:
        is_in_socket = frame.f_globals.get("__name__") == "socket"
        if is_in_socket and frame.f_code.co_name in ("socketpair", "_fallback_socketpair"):
            return True
        frame = frame.f_back
    return False
