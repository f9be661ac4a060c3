"""What another process is using, from the standard library alone: the kit has nothing else."""

import mmap
import os
import subprocess
import sys
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    threads: int = 1
    runnable: bool = False  # running, or waiting only for a core


def measure(pid: int) -> Usage | None:
    """None once the process is gone."""
    try:
        if sys.platform == "win32":
            from grader.running.sandbox.windows import times_and_memory

            return Usage(*times_and_memory(pid))
        else:
            return from_proc(pid) if sys.platform == "linux" else from_ps(pid)
    except (OSError, ValueError):
        return None


def from_proc(pid: int) -> Usage:
    with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
        fields = file.read(1024).rpartition(b")")[2].split()
    ticks = int(fields[11]) + int(fields[12])
    memory = int(fields[21]) * mmap.PAGESIZE
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), memory, int(fields[17]), fields[0] in b"RD")


def from_ps(pid: int) -> Usage:
    command = ["ps", "-o", "time=", "-o", "rss=", "-o", "state=", "-p", str(pid)]
    time, kilobytes, state = subprocess.run(command, capture_output=True).stdout.decode().split()
    parts = reversed(time.replace(",", ".").split(":"))
    seconds = sum(float(part) * 60**place for place, part in enumerate(parts))
    return Usage(seconds, int(kilobytes) * 1024, runnable=state[0] in "RU")
