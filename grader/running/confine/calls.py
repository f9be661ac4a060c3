"""Linux: seccomp allows only the system calls that computing and plain file use need."""

import ctypes
import errno
import os
import signal
import struct
from collections.abc import Callable
from typing import Any

from grader.running.worker.protocol import Policy

_ALLOWED = """
    read write readv writev pread64 pwrite64 close lseek _llseek dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64 access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir ftruncate fsync fdatasync
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 sendfile
    brk mmap mmap2 mprotect mremap munmap madvise
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    select pselect6 poll ppoll getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getrlimit
"""
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522


def prepare(policy: Policy) -> Callable[[], None]:
    code = _compile()
    instructions = ctypes.create_string_buffer(code)
    libc = ctypes.CDLL(None, use_errno=True)
    prctl, capset = libc.prctl, libc.capset
    prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]
    capability_header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))

    def apply() -> None:
        program = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
        if (
            capset(capability_header, bytes(24))  # root gives up its powers
            or prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, None, 0, 0)
            or prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0)
            or prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)
        ):
            raise OSError(ctypes.get_errno(), "seccomp is not available")

    return apply


def _compile() -> bytes:
    """In a process of its own, because all that the library loads would slow every later fork."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with open(writing, "wb") as out:
                _rules().export_bpf(out)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as compiled:
        code = compiled.read()
    os.waitpid(child, 0)
    if not code:
        raise OSError("libseccomp is missing: install it with your system's package manager")
    return code


def _rules() -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, int, int] | tuple[int, int, int, int]) -> None:
        rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*each) for each in conditions))

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Older Landlock lets a read-only open truncate the file.
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", (1, seccomp.EQ, command))
    for command in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", (1, seccomp.EQ, command))
    allow("prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))
    allow("clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot see clone3's flags. This answer makes the C library use clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
