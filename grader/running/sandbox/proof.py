"""Proves, before any student's code runs, that confinement holds on this machine."""

import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grader.errors import Fault
from grader.records.plain import from_plain
from grader.running.sandbox.connection import WorkerGone
from grader.running.sandbox.launcher import Launcher
from grader.running.worker.probe import local_address
from grader.running.worker.protocol import Probe

_MOST_NAMED = 8


def cannot_confine(cause: str) -> Fault:
    return Fault(
        f"Students' code cannot be confined on this machine: {cause}.\n"
        "Grade under WSL on Windows, or as root in a Linux container. "
        "If you trust every file, pass --unconfined."
    )


def prove(launcher: Launcher, secrets: Sequence[str]) -> None:
    """Has a real worker try a canary file, our own listeners and the real secret files."""
    canary = Path(launcher.folder, "canary")
    canary.write_text("A confined worker cannot read this.")
    with _listeners() as port:
        try:
            worker = launcher.start()
            probe = Probe(list(secrets), str(canary), port)
            breaches = worker.exchange(probe, lambda reply: from_plain(list[str], reply))
        except WorkerGone as gone:
            if gone.stopped.reason != "died":
                raise Fault(
                    "The confinement probe was interrupted. Run the command again."
                ) from None
            raise cannot_confine("the system refused to confine a worker") from None
        except Fault as fault:
            raise cannot_confine(str(fault)) from None
        finally:
            launcher.end_worker()
    if breaches:
        raise cannot_confine(f"a worker could {', '.join(breaches[:_MOST_NAMED])}")


@contextmanager
def _listeners() -> Iterator[int]:
    """A loopback port and, on Linux, a local socket that is named after it."""
    with ExitStack() as sockets:
        port: int = sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        if sys.platform == "linux":
            local = sockets.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
            local.bind(local_address(port))
        yield port
