"""Enforces limits from outside the worker, where no `except` can catch them."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from grader.records.settings import Limits
from grader.running.sandbox.meters import Usage, measure
from grader.running.sandbox.scratch import Scratch

Reason = Literal["call", "total", "asleep", "memory", "threads", "disk", "flood", "died", "killed"]

MAX_THREADS = 32
# Waiting uses no CPU, so it has a clock of its own. Waiting for a busy core is not counted.
SLEEP_FACTOR = 3
_POLL_SECONDS = 0.01 if sys.platform in ("linux", "win32") else 0.05  # elsewhere, a look runs `ps`
_INTERPRETER_BYTES = 100 * 2**20


@dataclass
class Clock:
    cpu: float = 0
    asleep: float = 0


@dataclass
class Watch:
    """One request. `share` scales the time limits of calls; top-level code always has it all."""

    pid: int
    share: float
    reason: Reason | None = None
    position: bytes = b""
    last: Usage | None = None
    seen_at: float = 0
    step: Clock = field(default_factory=Clock)
    calls: Clock = field(default_factory=Clock)
    loading: Clock = field(default_factory=Clock)


class Watchdog:
    def __init__(self, limits: Limits, scratch: Scratch, position: Callable[[], bytes]) -> None:
        self.limits = limits
        self.scratch = scratch
        self.position = position
        self.watch: Watch | None = None
        self.lock = threading.Lock()  # held while a pid is used, so it cannot be reaped and reused
        self.closed = threading.Event()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def follow(self, watch: Watch | None) -> None:
        with self.lock:
            self.watch = watch

    def close(self) -> None:
        self.closed.set()
        self.thread.join()

    def _run(self) -> None:
        while not self.closed.wait(_POLL_SECONDS):
            with self.lock:
                watch = self.watch
                if watch and not watch.reason and (usage := measure(watch.pid)):
                    watch.reason = self._too_long(watch, usage) or self._too_much(usage)
                    if watch.reason:
                        _stop(watch.pid)

    def _too_long(self, watch: Watch, usage: Usage) -> Reason | None:
        now, position = time.monotonic(), self.position()
        cpu = usage.cpu_seconds - watch.last.cpu_seconds if watch.last else 0
        # A long gap between looks is the machine's doing, such as a closed laptop.
        waited = min(now - watch.seen_at, 0.2) if watch.last else 0
        asleep = 0 if usage.runnable else max(0, waited - cpu)
        is_loading = int.from_bytes(position[:8], sys.byteorder, signed=True) < 0
        total, share = (watch.loading, 1.0) if is_loading else (watch.calls, watch.share)
        for clock in (watch.step, total):
            clock.cpu += cpu
            clock.asleep += asleep
        if position != watch.position:
            watch.step = Clock()
        watch.position, watch.last, watch.seen_at = position, usage, now
        for clock, limit in (
            (watch.step, self.limits.call_seconds),
            (total, self.limits.function_seconds),
        ):
            if round(clock.cpu - limit * share, 6) >= 0:
                return "total" if clock is total else "call"
            if clock.asleep >= limit * share * SLEEP_FACTOR:
                return "asleep"
        return None

    def _too_much(self, usage: Usage) -> Reason | None:
        if usage.memory_bytes > self.limits.memory_mb * 2**20 + _INTERPRETER_BYTES:
            return "memory"
        if usage.threads > MAX_THREADS:
            return "threads"
        return "disk" if self.scratch.is_overfull() else None


def _stop(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.kill(pid, signal.SIGUSR1)  # it writes down the line that it is on
            time.sleep(0.003)
            os.kill(pid, signal.SIGKILL)
