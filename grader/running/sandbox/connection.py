"""The grader's end of one worker: requests out, untrusted replies in."""

import json
import os
import pickle
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from grader.running.sandbox.processes import Process
from grader.running.sandbox.watchdog import Reason, Watch, Watchdog
from grader.running.worker.protocol import STATUS_BYTES

MAX_REPLY_BYTES = 32 * 2**20
_KILLED = (-9, -15)
_FRAME = re.compile(r'File "(.*)", line (\d+) in')


@dataclass
class Stopped(Exception):
    """The worker is gone. `position` is a case's index, or `~id` of a top-level statement."""

    reason: Reason
    position: int
    exit_status: int
    trace: list[tuple[str, int]]


class Replies:
    """Picks one worker's replies out of whatever arrives on its pipe."""

    def __init__(self, token: bytes, read: Callable[[], bytes]) -> None:
        self.token = token
        self.read = read
        self.buffer = bytearray()

    def next(self) -> Any:
        """Raises EOFError when the pipe closes, and ValueError on a flood or a broken reply."""
        received, searched = len(self.buffer), 0
        while received <= MAX_REPLY_BYTES:
            start = self.buffer.find(self.token)
            if start < 0:
                del self.buffer[: -len(self.token)]
            elif (end := self.buffer.find(b"\n", max(start, searched))) >= 0:
                line = self.buffer[start + len(self.token) : end]
                del self.buffer[:end]
                try:
                    return json.loads(line.decode("ascii"))
                except RecursionError:
                    break
            else:
                searched = len(self.buffer)
            if not (data := self.read()):
                raise EOFError
            self.buffer += data
            received += len(data)
        raise ValueError("too much was written")


class Worker:
    def __init__(
        self, process: Process, watchdog: Watchdog, status: Callable[[int], bytes]
    ) -> None:
        self.process = process
        self.watchdog = watchdog
        self.status = status
        self.watch = Watch(process.pid, 1)
        self.exit_status: int | None = None
        token = os.urandom(8).hex().encode()
        self.replies = Replies(token, lambda: os.read(process.replies, 65536))
        self.unsent = pickle.dumps(token)

    def tell(self, request: str, /, **arguments: object) -> None:
        """Queues a request that has no reply. It travels with the next one that has."""
        self.unsent += pickle.dumps((request, arguments))

    def ask(self, request: str, share: float = 1, /, **arguments: object) -> None:
        self.tell(request, **arguments)
        data, self.unsent = memoryview(self.unsent), b""
        self.watch = Watch(self.process.pid, share)
        self.watchdog.follow(self.watch)
        with suppress(OSError):  # it is dead, which `receive` will report
            while data:
                data = data[os.write(self.process.requests, data) :]

    def receive(self, is_valid: Callable[[Any], bool] = lambda reply: True) -> Any:
        try:
            reply = self.replies.next()
        except EOFError:
            raise self.stop(None) from None
        except ValueError:
            raise self.stop("flood") from None
        if not is_valid(reply):
            raise self.stop("flood")
        return reply

    def rest(self) -> None:
        """The request is answered, so its clock stops."""
        self.watchdog.follow(None)
        if self.watch.reason:  # stopped just as it finished
            self.close()

    def stop(self, reason: Reason | None) -> Stopped:
        status = self.close()
        record = self.status(STATUS_BYTES + 8192).ljust(STATUS_BYTES, b"\0")
        frames = _FRAME.findall(record[STATUS_BYTES:].decode("unicode_escape", "replace"))
        return Stopped(
            self.watch.reason or reason or ("killed" if status in _KILLED else "died"),
            struct.unpack_from("q", record)[0],
            status,
            [(file, int(line[:9])) for file, line in reversed(frames)],
        )

    def close(self) -> int:
        if self.exit_status is None:
            self.watchdog.follow(None)
            self.exit_status = self.process.end()
            os.close(self.process.requests)
            os.close(self.process.replies)
        return self.exit_status
