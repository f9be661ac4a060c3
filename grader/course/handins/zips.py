"""A zip as a folder of entries. Nothing is extracted."""

import stat
import zipfile
import zlib
from contextlib import suppress
from functools import partial
from typing import IO

from grader.course.handins import limits
from grader.course.handins.entries import Entry
from grader.course.handins.limits import OUR_FEEDBACK, RefusedFile, check_size
from grader.course.handins.members import Member, parts_of, tree_of

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DIRECTORY_RECORD = b"PK\x01\x02"


def is_zip(entry: Entry) -> bool:
    return entry.children is None and entry.name.lower().endswith(".zip")


def check_entry_count(data: bytes, name: str) -> None:
    """Before parsing, which would take gigabytes for millions of entries."""
    if data.count(_DIRECTORY_RECORD) > limits.ARCHIVE_ENTRIES:
        raise RefusedFile(f"{name} holds more than {limits.ARCHIVE_ENTRIES:,} files.")


def open_zip(file: IO[bytes], name: str, place: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        raise RefusedFile(f"{name} is damaged, or is not a zip file.") from None
    if archive.comment == OUR_FEEDBACK:
        raise RefusedFile(f"{name} is feedback that labgrader wrote, and not students' work.")
    members = (_member(archive, info) for info in archive.infolist())
    return tree_of([member for member in members if member.parts], place)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    path = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without setting the flag
            path = path.encode("cp437").decode()
    is_link = stat.S_ISLNK(info.external_attr >> 16)
    return Member(parts_of(path), None if is_link else partial(_read, archive, info))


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
