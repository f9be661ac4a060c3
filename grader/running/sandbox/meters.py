"""What another process is using, from the standard library alone: the kit has nothing else."""

import mmap
import os
import subprocess
import sys
from typing import NamedTuple

# Positions in /proc/PID/stat, counted from after the program's name.
_STATE, _USER_TICKS, _SYSTEM_TICKS, _THREADS, _RESIDENT_PAGES = 0, 11, 12, 17, 21


class Reading(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    threads: int = 1
    runnable: bool = False  # running, or waiting only for a core


def measure(pid: int) -> Reading | None:
    """None once the process is gone."""
    try:
        if sys.platform == "win32":
            from grader.running.sandbox.windows import times_and_memory

            return Reading(*times_and_memory(pid))
        elif sys.platform == "linux":
            return from_proc(pid)
        else:
            return from_ps(pid)
    except (OSError, ValueError):
        return None


def from_proc(pid: int) -> Reading:
    with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
        fields = file.read(1024).rpartition(b")")[2].split()
    ticks = int(fields[_USER_TICKS]) + int(fields[_SYSTEM_TICKS])
    return Reading(
        cpu_seconds=ticks / os.sysconf("SC_CLK_TCK"),
        memory_bytes=int(fields[_RESIDENT_PAGES]) * mmap.PAGESIZE,
        threads=int(fields[_THREADS]),
        runnable=fields[_STATE] in (b"R", b"D"),
    )


def from_ps(pid: int) -> Reading:
    command = ["ps", "-o", "time=", "-o", "rss=", "-o", "state=", "-p", str(pid)]
    time, kilobytes, state = subprocess.run(command, capture_output=True).stdout.decode().split()
    seconds = 0.0
    for part in time.replace(",", ".").split(":"):  # [hours:]minutes:seconds
        seconds = seconds * 60 + float(part)
    return Reading(seconds, int(kilobytes) * 1024, runnable=state[0] in "RU")
