"""A zip as a folder of entries. Nothing is extracted."""

import io
import stat
import zipfile
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import IO

from grader.course.handins import limits
from grader.course.handins.entries import Entry, folder, is_litter, link, normal_name
from grader.course.handins.limits import OUR_FEEDBACK, RefusedFile, check_size

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LONGEST_NAME = 500
_DIRECTORY_RECORD = b"PK\x01\x02"

_Member = tuple[list[str], zipfile.ZipInfo]


def is_zip(entry: Entry) -> bool:
    return entry.children is None and entry.name.lower().endswith(".zip")


def holds_entries(entry: Entry) -> bool:
    return entry.children is not None or is_zip(entry)


def inside(entry: Entry) -> list[Entry]:
    """What a folder or a zip holds."""
    if entry.children:
        return entry.children()
    data = entry.read(limits.ARCHIVE_BYTES)
    # Counted before parsing, which would take gigabytes for millions of entries.
    if data.count(_DIRECTORY_RECORD) > limits.ARCHIVE_ENTRIES:
        raise RefusedFile(f"{entry.name} holds more than {limits.ARCHIVE_ENTRIES:,} files.")
    return open_zip(io.BytesIO(data), entry.name, entry.place)


def open_zip(file: IO[bytes], name: str, place: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        raise RefusedFile(f"{name} is damaged, or is not a zip file.") from None
    if archive.comment == OUR_FEEDBACK:
        raise RefusedFile(f"{name} is feedback that labgrader wrote, and not students' work.")
    members = [(parts, info) for info in archive.infolist() if (parts := _parts(info))]
    return _list(archive, members, 0, place)


def _parts(info: zipfile.ZipInfo) -> list[str]:
    """A member's path, ending in "" for a folder. Litter has none."""
    path = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without setting the flag
            path = path.encode("cp437").decode()
    *folders, last = normal_name(path).replace("\\", "/").split("/")
    parts = [*(part for part in folders if part not in ("", ".", "..")), last]
    return [] if any(map(is_litter, parts)) else [part[:_LONGEST_NAME] for part in parts]


def _list(archive: zipfile.ZipFile, members: list[_Member], depth: int, place: str) -> list[Entry]:
    entries = []
    folders: dict[str, list[_Member]] = defaultdict(list)
    for parts, info in members:
        name = parts[depth]
        if len(parts) > depth + 1:
            folders[name].append((parts, info))
        elif name and stat.S_ISLNK(info.external_attr >> 16):
            entries.append(link(name, f"{place}/{name}"))
        elif name:
            entries.append(Entry(name, f"{place}/{name}", partial(_read, archive, info, name)))
    for name, below in folders.items():
        path = f"{place}/{name}"
        entries.append(folder(name, path, partial(_list, archive, below, depth + 1, path)))
    return sorted(entries, key=lambda entry: entry.name)


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, limit: int) -> bytes:
    check_size(name, info.file_size, limit)
    if info.flag_bits & _ENCRYPTED:
        raise RefusedFile(f"{name} is locked with a password.")
    # zipfile cannot bound what its other methods expand to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RefusedFile(f"{name} is not compressed in the usual way (Deflate).")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE:
        raise RefusedFile(f"{name} is damaged inside its zip file.") from None
