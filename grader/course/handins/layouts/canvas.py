"""Canvas: NAME_[LATE_]USER_ATTACHMENT_FILE, all in one folder."""

import re
from collections import defaultdict
from collections.abc import Iterator

from grader.course.handins.entries import Entry
from grader.course.handins.layouts.base import Claim, Owner, claim
from grader.course.handins.submission import Wanted

_NAME = re.compile(
    r"(?:(?P<name>(?!late_)[^\sA-Z.]+?)_)??(?P<late>(?:LATE|late)_)?"
    r"(?P<id>\d{2,}|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>\d{3,})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.S,
)
# What Canvas adds to a name that the student has used before.
_REPEAT = re.compile(r"-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")

_Upload = tuple[int, str, Entry]


def claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    matches = [(e, found) for e in entries if not e.children and (found := _NAME.fullmatch(e.name))]
    if 2 * len({found.group("id", "attachment") for _, found in matches}) <= len(matches):
        return  # the numbers repeat, so they are dates or course codes
    uploads: dict[tuple[str, str, bool], list[_Upload]] = defaultdict(list)
    for entry, found in matches:
        file = _REPEAT.sub("", found["file"] or found["typed"])
        student = found["id"], found["name"] or "", bool(found["late"])
        uploads[student].append((int(found["attachment"] or 0), file, entry))
    for (user, name, late), files in uploads.items():
        for attempt in _attempts(files):
            owner = Owner(user, name, late=late, order=attempt[0][0] or None)
            yield from (claim(owner, entry, file) for _, file, entry in attempt)


def _attempts(uploads: list[_Upload]) -> list[list[_Upload]]:
    """Newest first. A file name that comes twice was handed in again."""
    attempts: dict[int, list[_Upload]] = defaultdict(list)
    seen: dict[str, int] = defaultdict(int)
    for upload in sorted(uploads, key=lambda upload: -upload[0]):
        attempts[seen[upload[1]]].append(upload)
        seen[upload[1]] += 1
    return list(attempts.values())
