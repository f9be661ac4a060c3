"""Whether a folder or zip holds a class, or one student's work."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.course.handins.choose import BACKUP
from grader.course.handins.entries import Entry
from grader.course.handins.gather import functions_in
from grader.course.handins.layout import Layout
from grader.course.handins.limits import ARCHIVE_DEPTH, RefusedFile
from grader.course.handins.python_files import stem_of
from grader.course.handins.submission import Wanted
from grader.course.handins.zips import holds_entries, inside

_CLASS_NAME = re.compile(
    r"(?<![a-z])(submissions|students|class|late|batch|download)(?![a-z])", re.I
)
_IMPERSONAL = re.compile(
    r"(src|code|main|final|starter|solution|tests?|tester|lab|hw|homework|assignment|v)[\W_\d]*",
    re.I,
)
_COMPARED = 10


class _LabWork(NamedTuple):
    """A file, folder or zip in which some of the lab's functions are defined."""

    entry: Entry
    name: str
    functions: set[str]
    is_personal: bool  # not named as any student might name a part of their own work


def holds_class(entry: Entry, alone: bool, wanted: Wanted, layouts: Sequence[Layout]) -> bool:
    """`alone` is whether there is no other work beside the entry."""
    try:
        children = inside(entry)
        if _is_download(children, wanted, layouts):
            return True
    except RefusedFile:
        return False
    named_as_class = bool(_CLASS_NAME.search(entry.name))
    if not (alone or named_as_class):
        return False
    works: list[_LabWork] = []
    for work in _works(children, wanted):
        if any(_different_people(work, other) for other in works[-_COMPARED:]):
            return True
        works.append(work)
    if not alone or not works or not all(work.is_personal for work in works):
        return False
    return named_as_class or all(holds_entries(work.entry) for work in works)


def names_nobody(entry: Entry, wanted: Wanted) -> bool:
    """Whether it holds work, but only under names that any student might use."""
    try:
        works = list(islice(_works(inside(entry), wanted), _COMPARED))
    except RefusedFile:
        return False
    is_class = _CLASS_NAME.search(entry.name) or any(work.is_personal for work in works)
    return bool(works) and not is_class


def is_claimed(entries: list[Entry], wanted: Wanted, layouts: Sequence[Layout]) -> bool:
    """Whether an LMS's layout recognises any of the entries."""
    return any(any(layout.claims(entries, wanted)) for layout in layouts if layout.lms)


def _is_download(entries: list[Entry], wanted: Wanted, layouts: Sequence[Layout]) -> bool:
    for _ in range(ARCHIVE_DEPTH):
        if is_claimed(entries, wanted, layouts):
            return True
        if len(entries) != 1 or not holds_entries(entries[0]):
            break
        entries = inside(entries[0])
    return False


def _works(entries: list[Entry], wanted: Wanted) -> Iterator[_LabWork]:
    for entry in entries:
        if functions := functions_in(entry, wanted):
            name = stem_of(entry.name).lower()
            is_common = name == stem_of(wanted.file).lower() or _IMPERSONAL.fullmatch(name)
            yield _LabWork(entry, name, functions, not (is_common or BACKUP.search(name)))


def _different_people(one: _LabWork, other: _LabWork) -> bool:
    """As opposed to one person's versions (lee and lee2), or the parts of one person's lab."""
    versions = one.name.startswith(other.name) or other.name.startswith(one.name)
    overlap = bool(one.functions & other.functions)
    return one.is_personal and other.is_personal and overlap and not versions
