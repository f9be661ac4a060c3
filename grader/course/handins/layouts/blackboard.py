"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, with a receipt for each attempt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, takewhile

from grader.course.handins.entries import Entry
from grader.course.handins.layouts.base import Claim, Owner, claim
from grader.course.handins.limits import DATA_BYTES, Unreadable
from grader.course.handins.submission import Wanted

_NAME = re.compile(
    r"(?P<attempt>(?P<who>[^_]+_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d))"
    r"(?:\.txt|_(?P<file>.+))",
    re.S,
)
_PERSON = re.compile(r"[^:]*:(?P<name>.*)\((?P<username>[^()]+)\)\s*")


def claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    matches = {e: found for e in entries if not e.children and (found := _NAME.fullmatch(e.name))}
    title_length = _title_length([found["who"] for found in matches.values()])
    unnamed = {entry.name: entry for entry in entries if entry not in matches}
    owners: dict[str, Owner] = {}
    for entry, found in sorted(matches.items(), key=lambda item: bool(item[1]["file"])):
        receipt = [] if found["file"] else _lines(entry)
        if found["attempt"] not in owners:
            owners[found["attempt"]] = _owner(found, title_length, receipt)
        owner = owners[found["attempt"]]
        yield claim(owner, entry, found["file"]) if found["file"] else Claim(owner, entry, [])
        yield from _mangled(owner, receipt, unnamed)


def _title_length(prefixes: list[str]) -> int:
    """Titles and usernames may both hold underscores. The title is what everyone shares."""
    fields = zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False)
    return sum(len(field[0]) + 1 for field in takewhile(lambda f: len(set(f)) == 1, fields))


def _lines(receipt: Entry) -> list[str]:
    with suppress(Unreadable):
        return receipt.read(DATA_BYTES).decode(errors="replace").splitlines()
    return []


def _owner(found: re.Match[str], title_length: int, receipt: list[str]) -> Owner:
    submitted = f"{found['day']}T{found['time'].replace('-', ':')}"
    if receipt and (person := _PERSON.fullmatch(receipt[0])):
        return Owner(person["username"], person["name"].strip(), submitted=submitted)
    return Owner(found["who"][title_length:], submitted=submitted)


def _mangled(owner: Owner, receipt: list[str], unnamed: dict[str, Entry]) -> Iterator[Claim]:
    """Files stored without the username. A receipt lists each below its original name."""
    values = [line.partition(":")[2].strip() for line in receipt if line.startswith(("\t", " "))]
    for original, stored in pairwise(values):
        if stored in unnamed:
            yield claim(owner, unnamed[stored], re.split(r"[/\\]", original)[-1])
