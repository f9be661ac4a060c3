"""Brightspace: USER-ASSIGNMENT - NAME - TIME, as a folder or as the start of a file's name."""

import re
from collections.abc import Iterator

from grader.course.handins.entries import Entry
from grader.course.handins.layouts.base import Claim, Owner, claim
from grader.course.handins.submission import Wanted

_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?", re.S
)
_TIME = re.compile(r"(?P<day>.*\d{4})\s+(?P<hour>\d{1,2})[_:]?(?P<minute>\d\d)\s*(?P<half>[AP]M)?")


def claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    for entry in entries:
        if found := _NAME.fullmatch(entry.name):
            submitted = _time(found["time"])
            # The note keeps two attempts apart when their dates are in another language.
            notes = () if submitted else (f"Brightspace dates this attempt {found['time']}.",)
            owner = Owner(found["id"], found["name"], submitted=submitted, notes=notes)
            yield claim(owner, entry, found["file"])


def _time(text: str) -> str | None:
    from dateutil.parser import parse

    found = _TIME.fullmatch(text)
    if not found or not re.search("[A-Za-z]{3}", found["day"]):  # 03-04 could be either month
        return None
    try:
        return parse(found.expand(r"\g<day> \g<hour>:\g<minute> \g<half>")).isoformat()
    except (ValueError, OverflowError):
        return None
