"""Moodle: NAME_NUMBER_assignsubmission_PLUGIN, as a folder or as the start of a file's name."""

import re
from collections.abc import Iterator

from grader.course.handins.entries import Entry
from grader.course.handins.layouts.base import Claim, Owner, claim
from grader.course.handins.submission import Wanted

_NAME = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
_UNGROUPED = "Moodle puts all students without a team into this one folder. Whose work is it?"


def claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    matches = [(entry, found) for entry in entries if (found := _NAME.fullmatch(entry.name))]
    names = {found["name"] for _, found in matches}
    # Blind marking calls everyone Participant, in the site's language.
    blind = names == {"Participant"} or (len(names) == 1 and len({f["id"] for _, f in matches}) > 2)
    for entry, found in matches:
        if found["id"]:
            owner = Owner(found["id"], "" if blind else found["name"])
        else:
            owner = Owner(found["name"], found["name"], attention=(_UNGROUPED,))
        yield claim(owner, entry, found["file"])
