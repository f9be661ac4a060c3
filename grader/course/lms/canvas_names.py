"""Takes apart the names in a Canvas download: NAME_[LATE_]USER_ATTACHMENT_FILE.

A group's name can end in a number, and a file's name can start with one, so a name may have
several readings. One assignment's attachments are numbered close together, which tells them apart.
"""

import re
from statistics import median_low
from typing import NamedTuple

from grader.course.handins.entries import Entry

_OWNER = re.compile(r"[^\sA-Z.]*")
_AFTER_OWNER = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?P<user>\d{2,}|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>\d{3,})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.S,
)


class Upload(NamedTuple):
    owner: str  # the student's or the group's name, run together
    late: bool
    user: str
    attachment: int  # larger for a later one, and 0 for text that was typed in
    file: str
    entry: Entry


def uploads_among(entries: list[Entry]) -> list[Upload]:
    readings = [found for entry in entries if not entry.children and (found := _readings(entry))]
    sure = [found[0].attachment for found in readings if len(found) == 1 and found[0].attachment]
    usual = median_low(sure) if sure else None
    return [_likeliest(found, usual) for found in readings]


def _readings(entry: Entry) -> list[Upload]:
    """From the shortest owner's name to the longest."""
    readings: list[Upload] = []
    for start in (0, *(cut.end() for cut in re.finditer("_", entry.name))):
        owner = entry.name[:start].removesuffix("_")
        found = _AFTER_OWNER.fullmatch(entry.name, start)
        if not found or not _OWNER.fullmatch(owner):
            continue
        if owner.rpartition("_")[2] == "late":
            continue  # that is the marker, which the reading before this one has
        late, file = bool(found["late"]), found["file"] or found["typed"]
        readings.append(
            Upload(owner, late, found["user"], int(found["attachment"] or 0), file, entry)
        )
    return readings


def _likeliest(readings: list[Upload], usual: int | None) -> Upload:
    # Only anonymous work has no name before its id.
    named = [r for r in readings if r.owner or r.late or not r.user.isdigit()] or readings
    if not named[-1].attachment:
        return named[-1]
    if usual is not None:
        return min(named, key=lambda each: max(each.attachment / usual, usual / each.attachment))
    # With nothing to compare: a group's number is small, and an attachment's is large.
    return next((r for r in named if len(r.user) >= 3 and r.attachment >= 10_000), named[0])
