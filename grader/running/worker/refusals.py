"""Refuses in plain words what confinement would refuse anyway.

This is not a guard. It gives students a sentence in place of an error number, and makes the
unconfined self-check refuse the same things as grading.
"""

import os
import sys
from typing import Any

from grader.running.worker.protocol import Policy

_PROGRAMS = "start other programs"
_ALWAYS = {
    "socket.__new__": "use the network",
    "socket.getaddrinfo": "use the network",
    "socket.gethostbyname": "use the network",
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
    "os.chmod": "change permissions",
    "os.chown": "change permissions",
    "os.symlink": "make links",
    "os.link": "make links",
}
_CHANGES = ("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.utime")
_WATCHED = frozenset((*_ALWAYS, *_CHANGES, "open", "os.listdir", "os.scandir"))


class GraderRefusal(PermissionError):
    """Feedback knows a refusal by this class, and shows its message as the hint."""

    def __init__(self, action: str) -> None:
        super().__init__(f"The grader does not let code {action}.")


def install(policy: Policy) -> None:
    writable = (os.getcwd(), os.devnull)

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            return
        if event in _ALWAYS:
            raise GraderRefusal(_ALWAYS[event])
        path = arguments[0]
        if not isinstance(path, str | bytes | os.PathLike) or _is_below(path, writable):
            return
        if event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            raise GraderRefusal("change files outside its own folder")
        if path not in sys.path and not _is_below(path, (*policy["read"], *policy["system"])):
            raise GraderRefusal("read files outside its own folder")

    sys.addaudithook(refuse)


def _is_below(path: Any, folders: tuple[str, ...]) -> bool:
    def normal(name: str) -> str:
        return os.path.normcase(name) + os.sep

    given = os.fsdecode(path)
    return given in folders or normal(os.path.abspath(given)).startswith(
        tuple(map(normal, folders))
    )
