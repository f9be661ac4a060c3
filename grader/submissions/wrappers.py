"""Whether a folder or zip holds a class, or one student's work."""

import re
from collections.abc import Sequence
from contextlib import suppress

from grader.submissions.choose import BACKUP
from grader.submissions.entries import Entry
from grader.submissions.gather import Gatherer, TooMuch
from grader.submissions.layouts.base import Layout
from grader.submissions.limits import ARCHIVE_DEPTH, Unreadable
from grader.submissions.model import Wanted
from grader.submissions.programs import is_program, load, stem_of
from grader.submissions.zips import holds_entries, inside

_CLASS_NAME = re.compile(
    r"(?<![a-z])(submissions|students|class|late|batch|download)(?![a-z])", re.I
)
_IMPERSONAL = re.compile(
    r"(src|code|main|final|starter|solution|tests?|tester|lab|hw|homework|assignment|v)[\W_\d]*",
    re.I,
)


def holds_class(entry: Entry, alone: bool, wanted: Wanted, layouts: Sequence[Layout]) -> bool:
    """`alone` is whether there is no other work beside the entry."""
    try:
        children = inside(entry)
        if _is_download(children, wanted, layouts):
            return True
    except Unreadable:
        return False
    named_as_class = bool(_CLASS_NAME.search(entry.name))
    if not (alone or named_as_class):
        return False
    personal = []
    has_impersonal = False
    for child in children:
        if not _holds_lab(child, wanted):
            continue
        if _is_impersonal(child, wanted):
            has_impersonal = True
        else:
            personal.append(child)
        if len(personal) > 1:
            return True
    if not alone or has_impersonal or not personal:
        return False
    return named_as_class or holds_entries(personal[0])


def _is_download(entries: list[Entry], wanted: Wanted, layouts: Sequence[Layout]) -> bool:
    for _ in range(ARCHIVE_DEPTH):
        if any(any(layout.claims(entries, wanted)) for layout in layouts if layout.lms):
            return True
        if len(entries) != 1 or not holds_entries(entries[0]):
            break
        entries = inside(entries[0])
    return False


def _is_impersonal(entry: Entry, wanted: Wanted) -> bool:
    """Whether the name is one that any student might give to a part of their own work."""
    name = stem_of(entry.name).lower()
    return bool(
        name == stem_of(wanted.file).lower() or _IMPERSONAL.fullmatch(name) or BACKUP.search(name)
    )


def _holds_lab(entry: Entry, wanted: Wanted) -> bool:
    try:
        for file in Gatherer().files([entry]):
            with suppress(Unreadable):
                if is_program(file.name) and load(file, wanted).defined:
                    return True
    except TooMuch:
        return holds_entries(entry)  # too much for one student
    return False
