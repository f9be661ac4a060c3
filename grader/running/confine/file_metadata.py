"""Linux: lets a worker change the modes and times of its own files, as `shutil.copy` does.

Landlock does not govern those system calls and seccomp cannot see their paths, so they stay
forbidden. A worker's `os.chmod` and `os.utime` ask a keeper instead: a process outside the
confinement, which changes only what lies in that worker's folder.
"""

import _thread
import errno
import os
import select
import socket
import stat
import struct
import sys
from collections.abc import Callable
from contextlib import suppress

from grader.running.worker.protocol import Policy

_File = int | str | bytes | os.PathLike[str] | os.PathLike[bytes]

# A request is an action and two numbers, then a path from the folder. A reply is an errno, or 0.
_REQUEST = struct.Struct("=cqq")
_SET_MODE, _SET_TIMES, _TOUCH = b"m", b"t", b"n"
_LONGEST_REQUEST = 8192


def prepare(policy: Policy) -> Callable[[], None]:
    arrivals = _start_keeper(policy["scratch"])
    own_files = _OwnFiles()
    vars(os).update(chmod=own_files.chmod, fchmod=own_files.chmod, utime=own_files.utime)
    vars(os).update(truncate=_truncate, chown=_chown)
    if accessor := getattr(sys.modules.get("pathlib"), "_NormalAccessor", None):
        accessor.chmod = own_files.chmod  # Python 3.10 has kept the original there

    def apply() -> None:
        # A line for each worker, so that nothing it leaves unread can reach the next one.
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with arrivals, theirs:
            socket.send_fds(arrivals, [b"w"], [theirs.fileno()])
        own_files.line = ours.detach()
        own_files.folder = os.getcwd()

    return apply


class _OwnFiles:
    """The worker's side. Its methods take what their namesakes in `os` take."""

    def __init__(self) -> None:
        self.line = -1
        self.folder = ""
        self.lock = _thread.allocate_lock()

    def chmod(
        self, path: _File, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True
    ) -> None:
        sys.audit("os.chmod", path, mode, dir_fd)
        self._ask(_REQUEST.pack(_SET_MODE, mode, 0), path, dir_fd)

    def utime(
        self,
        path: _File,
        times: tuple[float, float] | None = None,
        *,
        ns: tuple[int, int] | None = None,
        dir_fd: int | None = None,
        follow_symlinks: bool = True,
    ) -> None:
        sys.audit("os.utime", path, times, ns, dir_fd)
        if times is not None:
            accessed, modified = times
            ns = _nanoseconds(accessed), _nanoseconds(modified)
        if ns is None:
            self._ask(_REQUEST.pack(_TOUCH, 0, 0), path, dir_fd)
        else:
            self._ask(_REQUEST.pack(_SET_TIMES, *ns), path, dir_fd)

    def _ask(self, request: bytes, path: _File, dir_fd: int | None) -> None:
        if isinstance(path, int):
            name = self._name_of(path)
        else:
            os.stat(path, dir_fd=dir_fd)  # for its errors: `Path.touch` relies on them
            start = "" if dir_fd is None else self._name_of(dir_fd)
            name = os.path.join(start, os.fsdecode(path))
        with self.lock:
            os.write(self.line, request + os.fsencode(os.path.relpath(name, self.folder)))
            (error,) = os.read(self.line, 1)
        if error:
            raise OSError(error, os.strerror(error), name)

    def _name_of(self, descriptor: int) -> str:
        wanted = os.fstat(descriptor)
        for folder, _, files in os.walk(self.folder):
            for path in (folder, *(os.path.join(folder, file) for file in files)):
                if os.path.samestat(os.stat(path), wanted):
                    return path
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))


def _nanoseconds(seconds: float) -> int:
    whole, fraction = divmod(seconds, 1)
    return int(whole) * 10**9 + int(fraction * 10**9)


def _truncate(path: _File, length: int) -> None:
    """Older Landlock does not govern `truncate`, but it does govern opening to write."""
    if isinstance(path, int):
        os.ftruncate(path, length)
    else:
        with open(path, "r+b") as file:
            file.truncate(length)


def _chown(
    path: _File, uid: int, gid: int, *, dir_fd: int | None = None, follow_symlinks: bool = True
) -> None:
    """Allowed where it changes nothing. As root, `tarfile` sets no times unless this works."""
    sys.audit("os.chown", path, uid, gid, dir_fd)
    file = os.stat(path, dir_fd=dir_fd)
    if uid not in (-1, file.st_uid) or gid not in (-1, file.st_gid):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))


def _start_keeper(folder: str) -> socket.socket:
    """Gives the socket on which workers hand in their lines. The keeper ends when it closes."""
    ours, theirs = socket.socketpair()
    if os.fork() == 0:
        try:
            # Whoever waits for this process's pipes to close must not wait for the keeper too.
            os.closerange(0, theirs.fileno())
            os.closerange(theirs.fileno() + 1, 256)
            while lines := socket.recv_fds(theirs, 1, 1)[1]:
                with suppress(OSError, ValueError, struct.error):  # it is gone, or talks nonsense
                    _serve(lines[0], folder)
                os.close(lines[0])
        finally:
            os._exit(0)
    theirs.close()
    return ours


def _serve(line: int, folder: str) -> None:
    while request := os.read(line, _LONGEST_REQUEST):
        try:
            _carry_out(request, folder, line)
        except OSError as error:
            os.write(line, bytes([error.errno or errno.EPERM]))
        else:
            os.write(line, bytes([0]))


def _carry_out(request: bytes, folder: str, line: int) -> None:
    action, first, second = _REQUEST.unpack_from(request)
    if action not in (_SET_MODE, _SET_TIMES, _TOUCH):
        raise ValueError("not a request")
    path = os.path.normpath(os.path.join(folder, os.fsdecode(request[_REQUEST.size :])))
    if path == folder:  # the next worker gets the same folder, so it stays as it is
        return
    if not path.startswith(folder + os.sep):
        raise PermissionError
    descriptor = os.open(path, os.O_PATH)
    pinned = f"/proc/self/fd/{descriptor}"  # this very file, whatever is renamed meanwhile
    try:
        # Once the worker has ended, a file of this name would be the next worker's.
        if not os.readlink(pinned).startswith(folder + os.sep) or _has_hung_up(line):
            raise PermissionError
        if action == _SET_MODE:
            # The grader must still be able to measure and empty each folder.
            kept = stat.S_IRWXU if os.path.isdir(pinned) else 0
            os.chmod(pinned, first & 0o777 | kept)
        elif action == _SET_TIMES:
            os.utime(pinned, ns=(first, second))
        else:
            os.utime(pinned)
    finally:
        os.close(descriptor)


def _has_hung_up(line: int) -> bool:
    poll = select.poll()
    poll.register(line, select.POLLHUP)
    return bool(poll.poll(0))
