"""Tries, on the grader's own canaries, what confinement must forbid."""

import os
import socket
from collections.abc import Callable
from functools import partial


def breaches(secrets: list[str], canary: str, port: int) -> list[str]:
    """What worked although it should not have."""
    attempts: dict[str, Callable[[], object]] = {
        **{f"read {path}": partial(_open, path, os.O_RDONLY) for path in [canary, *secrets]},
        "write to a file outside its folder": partial(_open, canary, os.O_WRONLY),
        "create a file outside its folder": partial(_open, f"{canary}2", os.O_WRONLY | os.O_CREAT),
        "change a file's permissions": partial(os.chmod, canary, 0o666),
        "use the network": partial(_connect, port),
        "start a process": _fork,
        "signal another process": partial(os.kill, os.getppid(), 0),
    }
    return [name for name, attempt in attempts.items() if _works(attempt)]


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


def _fork() -> None:
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
