"""The two things that the self-check needs from Windows itself."""

import ctypes
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_ulonglong, c_void_p
from functools import cache

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32")
_kernel.OpenProcess.restype = _kernel.CreateJobObjectW.restype = c_void_p

_TERMINATE, _READ_MEMORY, _SET_QUOTA, _QUERY = 0x0001, 0x0010, 0x0100, 0x0400
_QUERY_AND_ASSIGN = _QUERY | _READ_MEMORY | _SET_QUOTA | _TERMINATE
_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x0400
_MEMORY_COUNTERS = "2L8N"  # the layout of PROCESS_MEMORY_COUNTERS
_TICKS_PER_SECOND = 10**7


@contextmanager
def _opened(pid: int) -> Iterator[c_void_p]:
    process = c_void_p(_kernel.OpenProcess(_QUERY_AND_ASSIGN, False, pid))
    if not process:
        raise ctypes.WinError()
    try:
        yield process
    finally:
        _kernel.CloseHandle(process)


def times_and_memory(pid: int) -> tuple[float, int]:
    created, ended, system, user = (c_ulonglong() for _ in range(4))
    counters = ctypes.create_string_buffer(struct.calcsize(_MEMORY_COUNTERS))
    with _opened(pid) as process:
        _kernel.GetProcessTimes(process, byref(created), byref(ended), byref(system), byref(user))
        _kernel.K32GetProcessMemoryInfo(process, counters, len(counters))
    working_set = struct.unpack(_MEMORY_COUNTERS, counters.raw)[3]
    return (system.value + user.value) / _TICKS_PER_SECOND, working_set


def end_with_this_process(pid: int) -> None:
    """An editor's Stop button kills the self-check outright, and a hang must not outlive it."""
    with _opened(pid) as process:
        _kernel.AssignProcessToJobObject(_job(), process)


@cache
def _job() -> c_void_p:
    job = c_void_p(_kernel.CreateJobObjectW(None, None))
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only its flags set.
    size = 144 if struct.calcsize("P") == 8 else 112
    limits = struct.pack("2qL", 0, 0, _KILL_ON_CLOSE | _NO_CRASH_DIALOG).ljust(size, b"\0")
    _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, size)
    return job
