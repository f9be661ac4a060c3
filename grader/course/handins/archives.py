"""Which files are archives, and what they hold."""

import io
import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from grader.course.handins import limits
from grader.course.handins.entries import Entry, disk_file
from grader.course.handins.limits import RefusedFile
from grader.course.handins.members import COMPRESSIONS
from grader.course.handins.python_files import stem_of
from grader.course.handins.zips import check_entry_count, is_zip, open_zip

# Browsers and Canvas number a second copy before its last suffix, as in lab.tar-1.gz.
_READABLE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar[^./]{0,40}\.(gz|bz2|xz))$", re.I)
_UNREADABLE = re.compile(
    r"\.(7z|rar|zipx|sitx?|tzst|tar\.(zst|lz|lz4|lzma|z)|(py|ipynb)\.(gz|bz2|xz)|(7z|zip)\.001)$",
    re.I,
)
_ZIP_START = b"PK\x03\x04"
_UNREADABLE_STARTS = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07")
_START_BYTES = 512


def is_readable_archive(name: str) -> bool:
    return bool(_READABLE.search(name))


def is_unreadable_archive(name: str) -> bool:
    return bool(_UNREADABLE.search(name))


def is_archive(entry: Entry) -> bool:
    """Of any kind. Looking inside one that cannot be opened says what to do about it."""
    is_named_so = is_readable_archive(entry.name) or is_unreadable_archive(entry.name)
    return entry.children is None and is_named_so


def holds_entries(entry: Entry) -> bool:
    return entry.children is not None or is_archive(entry)


def plain_name(entry: Entry) -> str:
    """A folder's name, or a file's without its suffixes."""
    if entry.children:
        return entry.name
    suffix = _READABLE.search(entry.name) or _UNREADABLE.search(entry.name)
    return entry.name[: suffix.start()] if suffix else stem_of(entry.name)


def _uncounted(size: int) -> None:
    """For an archive that is not part of one submission's total."""


def inside(entry: Entry, count: Callable[[int], None] = _uncounted) -> list[Entry]:
    """What a folder or an archive holds. `count` is told of the bytes unpacked to list it."""
    if entry.children:
        return entry.children()
    if is_unreadable_archive(entry.name):
        raise _cannot_open(entry.name)
    data = entry.read(limits.ARCHIVE_BYTES)
    file = io.BytesIO(data)
    if _holds_a_zip(file, entry):
        check_entry_count(data, entry.name)
        return open_zip(file, entry.name, entry.place)
    from grader.course.handins.tars import Room, open_tar  # slow, and seldom needed

    return open_tar(file, entry.name, entry.place, Room(io.BytesIO(), limits.READ_BYTES, count))


def open_source(path: Path, place: str, stack: ExitStack) -> list[Entry]:
    """An archive that may hold a whole class, and so need not fit in memory."""
    file = stack.enter_context(path.open("rb"))
    if _holds_a_zip(file, disk_file(place)):
        return open_zip(file, path.name, place)
    from tempfile import TemporaryFile

    from grader.course.handins.tars import Room, open_tar

    limit = max(limits.READ_BYTES, limits.SOURCE_GROWTH * path.stat().st_size)
    room = Room(stack.enter_context(TemporaryFile()), limit, _uncounted)  # noqa: SIM115
    return open_tar(file, path.name, place, room)


def _holds_a_zip(file: IO[bytes], entry: Entry) -> bool:
    """The content decides, since students rename an archive to the suffix that is asked for."""
    start = file.read(_START_BYTES)
    file.seek(0)
    if start.startswith(_UNREADABLE_STARTS):
        raise _cannot_open(entry.name)
    is_tar = start.startswith(tuple(COMPRESSIONS)) or start[257:262] == b"ustar"
    return start.startswith(_ZIP_START) or (is_zip(entry) and not is_tar)


def _cannot_open(name: str) -> RefusedFile:
    return RefusedFile(
        f"{name} is a kind of archive that labgrader cannot open. Hand the work in as a .zip, "
        "or have staff unpack it in its place and grade again."
    )
