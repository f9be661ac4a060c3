"""Two ways to get a worker process: fork a prepared one, or start a new interpreter."""

import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grader
from grader.errors import Fault

_START = (
    "import sys; sys.path[0] = sys.argv.pop(1); "
    "from grader.running.worker.main import main; main(*sys.argv[1:])"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONCOERCECLOCALE": "0",
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
# What an interpreter may need in order to start at all.
_INHERITED = ("SYSTEMROOT", "PATH") if sys.platform == "win32" else ("LD_LIBRARY_PATH",)


@dataclass(frozen=True)
class Process:
    pid: int
    requests: int
    replies: int
    end: Callable[[], int]  # kills it if need be, and gives its exit status


class Spawner:
    """Starts an interpreter for each worker. It works everywhere."""

    def __init__(self, setup_file: Path, preload: tuple[str, ...]) -> None:
        self.setup_file = setup_file
        self.preload = preload

    def start(self) -> Process:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        process = self._launch("one", their_requests, their_replies)
        os.close(their_requests)
        os.close(their_replies)
        if sys.platform == "win32":
            from grader.running.sandbox.windows import end_with_this_process

            end_with_this_process(process.pid)
        self._await(process, os.read(replies, 1))

        def end() -> int:
            with suppress(subprocess.TimeoutExpired):  # one that is dying has a status to tell
                process.wait(0.005)
            process.kill()
            return process.wait()

        return Process(process.pid, requests, replies, end)

    def close(self) -> None:
        pass

    def _launch(self, mode: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
        # On Windows a virtual environment's python.exe only starts the real one as a child.
        python = getattr(sys, "_base_executable", "") if sys.platform == "win32" else ""
        root = Path(grader.__file__).parent.parent
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NO_WINDOW}
        arguments = [root, mode, self.setup_file, *self.preload]
        return subprocess.Popen(
            [python or sys.executable, "-S", "-c", _START, *map(str, arguments)],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=self.setup_file.parent,
            env={**{k: os.environ[k] for k in _INHERITED if k in os.environ}, **_ENVIRONMENT},
            **apart,
        )

    def _await(self, process: subprocess.Popen[bytes], greeting: bytes) -> None:
        assert process.stderr
        with process.stderr:
            if not greeting:
                said = process.stderr.read().decode(errors="replace").strip().splitlines()
                if process.wait() < 0:
                    raise ConnectionError("a worker was killed as it started")
                raise Fault("A worker could not start:\n" + "\n".join(said[-4:]))


class Forker(Spawner):
    """Keeps one prepared interpreter, which forks a worker in a millisecond."""

    server: subprocess.Popen[bytes] | None = None

    def start(self) -> Process:
        if self.server is None or self.server.poll() is not None:
            self._start_server()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self.control, [b"f"], [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return Process(self._number(), requests, replies, self._end)

    def close(self) -> None:
        if self.server:
            self.control.close()
            self.server.wait()

    def _start_server(self) -> None:
        self.close()
        self.control, theirs = socket.socketpair()
        with theirs:
            self.server = self._launch("fork", theirs.fileno(), theirs.fileno())
        self._await(self.server, self.control.recv(1))

    def _number(self) -> int:
        data = self.control.recv(4, socket.MSG_WAITALL)
        if len(data) < 4:
            self.close()
            raise ConnectionError("the process that starts workers was killed")
        return int(struct.unpack("i", data)[0])

    def _end(self) -> int:
        try:
            self.control.sendall(b"k")
            return self._number()
        except OSError:
            return -signal.SIGKILL


def starter(setup_file: Path, preload: tuple[str, ...]) -> Spawner:
    can_fork = sys.platform == "linux" and not os.environ.get("LABGRADER_NO_FORK")
    return (Forker if can_fork else Spawner)(setup_file, preload)
