"""Refuses a store that is empty or damaged, since going on would lose what it held."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import Fault

_HEADER = b"SQLite format 3\0"


def damaged(path: Path, how: str = "is damaged") -> Fault:
    return Fault(
        f"{path} {how}. It holds the grades, adjustments and history. "
        "Restore it from a backup, or grade into another --out folder."
    )


def check_header(path: Path) -> None:
    """Before SQLite sees it, which would make a new database of an empty file."""
    with path.open("rb") as file:
        start = file.read(len(_HEADER))
    if start != _HEADER:
        raise damaged(path, "is damaged" if start else "is empty")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Around the decoding of what is stored, which SQLite's own check does not look into."""
    try:
        yield
    except (ValueError, TypeError, zlib.error, sqlite3.DatabaseError):
        raise damaged(path) from None
