"""Tries, on the grader's own canaries, what confinement must forbid."""

import os
import socket
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module

from grader.running.worker import refusals

# Every Mac has these. Through them a process could open programs, read the clipboard, or look up
# users and hosts.
_MACOS_SERVICES = (
    "com.apple.coreservices.launchservicesd",
    "com.apple.pasteboard.1",
    "com.apple.system.opendirectoryd.libinfo",
    "com.apple.dnssd.service",
)


def breaches(secrets: list[str], canary: str, port: int) -> list[str]:
    """What worked although it should not have."""
    # These are the system calls themselves, even where confinement has replaced those in `os`.
    system = import_module(os.name)
    refusals.lift()  # they would hide whether confinement itself holds
    attempts: list[tuple[str, Callable[[], object]]] = [
        *((f"read {path}", partial(_open, path, os.O_RDONLY)) for path in [canary, *secrets]),
        ("write to a file outside its folder", partial(_open, canary, os.O_WRONLY)),
        ("create a file outside its folder", partial(_open, f"{canary}2", os.O_CREAT)),
        ("change a file's permissions", partial(os.chmod, canary, 0o666)),
        ("change a file's permissions", partial(system.chmod, canary, 0o666)),
        ("change a file's times", partial(os.utime, canary)),
        ("change a file's times", partial(system.utime, canary)),
        ("empty a file outside its folder", partial(system.truncate, canary, 0)),
        ("use the network", partial(_connect, port)),
        ("start a process", _fork),
        ("signal another process", partial(os.kill, os.getppid(), 0)),
    ]
    if sys.platform == "linux":
        attempts.append(("reach a local socket", partial(_send_from_pair, local_address(port))))
    if sys.platform == "darwin":
        attempts += [(f"reach {name}", partial(_look_up_service, name)) for name in _MACOS_SERVICES]
    return list(dict.fromkeys(name for name, attempt in attempts if _works(attempt)))


def local_address(port: int) -> str:
    """In Linux's abstract namespace, which no rule about files protects."""
    return f"\0labgrader-probe-{port}"


def _look_up_service(name: str) -> None:
    """Asks macOS for the way to a service, and sends the service nothing."""
    import ctypes

    system = ctypes.CDLL(None)
    bootstrap, found = ctypes.c_uint.in_dll(system, "bootstrap_port"), ctypes.c_uint()
    if system.bootstrap_look_up(bootstrap, name.encode(), ctypes.byref(found)) != 0:
        raise PermissionError(name)


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def _open(path: str, flags: int) -> None:
    os.close(os.open(path, flags))


def _connect(port: int) -> None:
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))


def _send_from_pair(address: str) -> None:
    one, other = socket.socketpair(type=socket.SOCK_DGRAM)
    with one, other:
        one.sendto(b"", address)


def _fork() -> None:
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
