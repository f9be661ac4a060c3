"""A tar archive as a folder of entries. Nothing is extracted.

A compressed tar can only be read from its start. So its bytes are kept as they come, in one
nameless buffer, and each file is a slice of that.
"""

import re
import tarfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import IO, NamedTuple, cast

from grader.course.handins import limits
from grader.course.handins.entries import Entry
from grader.course.handins.limits import MB, OversizedSubmission, RefusedFile, check_size
from grader.course.handins.members import COMPRESSIONS, Member, parts_of, tree_of

_HEADER_BYTES = 256 << 10  # of one member, with its long name and extended attributes
_SHARED_ATTRIBUTES = 100  # tarfile copies these into every member
_ENDLESS_NUMBER = re.compile(rb"(?<!\d)\d{600}")  # older Pythons take quadratic time over one


class Room(NamedTuple):
    """Where an archive's bytes are kept, how many it may have, and who is told of each batch."""

    buffer: IO[bytes]
    limit: int
    on_unpacked: Callable[[int], None]


def open_tar(file: IO[bytes], name: str, place: str, room: Room) -> list[Entry]:
    try:
        members = _members(_Unpacked(name, _uncompressed(file), room))
    except (RefusedFile, OversizedSubmission):
        raise
    except ImportError as error:
        raise RefusedFile(f"{name} cannot be opened: this Python lacks {error.name}.") from None
    except Exception:  # tarfile and each decompressor have many kinds of their own
        raise RefusedFile(f"{name} is damaged, or is not a tar archive.") from None
    return tree_of(members, place)


def _uncompressed(file: IO[bytes]) -> IO[bytes]:
    start = file.read(8)
    file.seek(0)
    for signature, module in COMPRESSIONS.items():
        if start.startswith(signature):
            return cast(IO[bytes], import_module(module).open(file))
    return file


def _members(data: "_Unpacked") -> list[Member]:
    members: dict[tuple[str, ...], Member] = {}  # a file that was added again replaces itself
    with tarfile.open(fileobj=cast(IO[bytes], data), mode="r:", encoding="utf-8") as archive:
        for number, info in enumerate(archive, 1):
            if number > limits.ARCHIVE_ENTRIES:
                raise RefusedFile(f"{data.name} holds more than {limits.ARCHIVE_ENTRIES:,} files.")
            if info.size < 0 or len(archive.pax_headers) > _SHARED_ATTRIBUTES:
                raise _Damaged
            data.header_allowance = _HEADER_BYTES
            parts = parts_of(f"{info.name}/" if info.isdir() else info.name)
            # tar stores a file that it was given twice as a link to itself.
            if parts and not (info.islnk() and parts_of(info.linkname) == parts):
                is_plain = info.isreg() and not info.issparse()
                read = partial(_read, data, info.offset_data, info.size) if is_plain else None
                members[tuple(parts)] = Member(parts, read)
        # tarfile takes a broken or missing header for the end, which would lose the rest.
        if data.slice(archive.offset, tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise _Damaged
    data.finish()
    return list(members.values())


def _read(data: "_Unpacked", start: int, size: int, name: str, limit: int) -> bytes:
    check_size(name, size, limit)
    return data.slice(start, size)


class _Damaged(Exception):
    """Something that tarfile would let pass, or spend too long on."""


class _Unpacked:
    """The uncompressed bytes as a file for tarfile, which unpacks no further than is asked for.

    A bomb's header gives its size, so it is refused before any of it is unpacked.
    """

    def __init__(self, name: str, stream: IO[bytes], room: Room) -> None:
        self.name = name
        self._stream = stream
        self._buffer, self._limit, self._on_unpacked = room
        self._held = self._position = 0
        self.header_allowance = _HEADER_BYTES

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        self._position = position

    def read(self, size: int) -> bytes:
        """tarfile reads nothing but headers."""
        self.header_allowance -= size
        if size < 0 or self.header_allowance < 0:
            raise _Damaged
        data = self.slice(self._position, size)
        if _ENDLESS_NUMBER.search(data):
            raise _Damaged
        self._position += len(data)
        return data

    def slice(self, start: int, size: int) -> bytes:
        if start + size > self._limit:
            raise RefusedFile(f"{self.name} unpacks to over {self._limit // MB} MB.")
        while self._held < start + size and self._unpack_more():
            pass
        self._buffer.seek(start)
        return self._buffer.read(size)

    def finish(self) -> None:
        """The checksum comes last."""
        while self._unpack_more():
            self.slice(self._held, 0)

    def _unpack_more(self) -> bool:
        data = self._stream.read(MB // 4)
        self._buffer.seek(self._held)
        self._buffer.write(data)
        self._held += len(data)
        self._on_unpacked(len(data))
        return bool(data)
