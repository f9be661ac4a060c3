"""Linux: the files that a worker holds on to. They fill the disk even when they have no name."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# A file's size by its inode number, or None where the size cannot be learned.
Sizes = dict[int, int | None]


def held_by(pid: int, folder: str) -> Sizes:
    """Files that it has open to write, and deleted ones of this folder that are open or mapped."""
    if sys.platform != "linux":
        return {}
    with suppress(OSError):  # it has just ended
        try:
            return _held_by(pid, folder)
        except PermissionError:
            with _as_owner_of(pid):
                return _held_by(pid, folder)
    return {}


def _held_by(pid: int, folder: str) -> Sizes:
    # Its threads share their files, but one that has ended, even the first, shows none.
    for thread in os.listdir(f"/proc/{pid}/task"):
        proc = f"/proc/{pid}/task/{thread}"
        with suppress(FileNotFoundError, ProcessLookupError):
            if mappings := _read_mappings(proc):
                return _open_or_mapped(proc, mappings, folder)
    return {}


def _open_or_mapped(proc: str, mappings: bytes, folder: str) -> Sizes:
    sizes = _open_files(proc)
    only_mapped = _deleted_in(mappings, folder) - sizes.keys()
    if only_mapped:  # unless it was unmapped and closed between the two looks
        only_mapped &= _deleted_in(_read_mappings(proc), folder)
    return sizes | dict.fromkeys(only_mapped)


def _open_files(proc: str) -> Sizes:
    sizes: Sizes = {}
    for descriptor in os.listdir(f"{proc}/fd"):
        link = f"{proc}/fd/{descriptor}"
        with suppress(FileNotFoundError):  # closed meanwhile
            file = os.stat(link)
            # The link's own mode tells how the file was opened.
            if stat.S_ISREG(file.st_mode) and (
                file.st_nlink == 0 or os.lstat(link).st_mode & stat.S_IWUSR
            ):
                sizes[file.st_ino] = file.st_size
    return sizes


def _read_mappings(proc: str) -> bytes:
    with open(f"{proc}/maps", "rb") as maps:
        return maps.read()


def _deleted_in(mappings: bytes, folder: str) -> set[int]:
    """Each line is: addresses, rights, offset, device, inode, path."""
    inside = os.fsencode(folder + os.sep)
    if inside not in mappings:
        return set()
    lines = (line for line in mappings.split(b"\n") if inside in line)
    return {int(line.split()[4]) for line in lines if line.endswith(b" (deleted)")}


@contextmanager
def _as_owner_of(pid: int) -> Iterator[None]:
    """In a container, root may look into a jailed worker only in the name of the jail's user.

    Unlike `os.seteuid`, these calls change only the calling thread.
    """
    import ctypes

    libc, owner = ctypes.CDLL(None), os.stat(f"/proc/{pid}")
    group, user = libc.setfsgid(owner.st_gid), libc.setfsuid(owner.st_uid)
    try:
        yield
    finally:
        libc.setfsuid(user)
        libc.setfsgid(group)
