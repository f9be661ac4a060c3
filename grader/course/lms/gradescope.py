"""Gradescope.

Download: a submission_NUMBER folder each, and one file that says whose they are.
It imports no grades, so they go back through another LMS's gradebook.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import TypedDict

from grader.course.handins.entries import Entry
from grader.course.handins.layout import Claim, Owner, claim
from grader.course.handins.limits import MB, RefusedFile
from grader.course.handins.submission import Wanted
from grader.course.lms.profile import Lms
from grader.errors import Fault
from grader.records.notices import Notice, for_staff, for_student

_METADATA = "submission_metadata.yml"
_METADATA_BYTES = 1000 * MB  # it repeats every autograder result
_RECORD = re.compile(rb"\n(?=submission_\d+:)")
_FIELD = re.compile(rb"\n  :(?:submitters|created_at):.*(?:\n(?:  [- ].*|\r?$))*", re.M)
_NOBODY = for_staff("owner-unknown", f"{_METADATA} does not say whose work this is.")

# The fields that are read, under the names that Ruby gives them.
_Submitter = TypedDict(
    "_Submitter", {":name": str, ":name!binary": str, ":sid": str, ":email": str}, total=False
)
_Metadata = TypedDict(
    "_Metadata", {":submitters": list[_Submitter], ":created_at": str}, total=False
)


def _claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    metadata = next((entry for entry in entries if entry.name == _METADATA), None)
    if not metadata:
        return
    owners = _owners_by_folder(metadata)
    for entry in entries:
        if entry.children and re.fullmatch(r"submission_\d+", entry.name):
            for owner in owners.get(entry.name) or [Owner(entry.name, notices=(_NOBODY,))]:
                yield claim(owner, entry)


def _owners_by_folder(metadata: Entry) -> dict[str, list[Owner]]:
    """Only the fields that we need are parsed: the rest is large, and not always valid YAML."""
    import yaml

    # The base loader keeps every value as text, so an id such as 00123 stays as it is.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    owners = {}
    try:
        for record in _RECORD.split(b"\n" + metadata.read(_METADATA_BYTES))[1:]:
            fields = b"".join(_FIELD.findall(record)).replace(b": !binary", b"!binary:")
            owners[record.partition(b":")[0].decode()] = _owners(yaml.load(fields, loader) or {})
    except (RefusedFile, yaml.YAMLError, ValueError, AttributeError) as error:
        raise Fault(f"Cannot read {metadata.place}: {error}\nExport it again.") from None
    return owners


def _owners(record: _Metadata) -> list[Owner]:
    """Each member of a group gets a result of their own."""
    people = record.get(":submitters") or []
    names = [_name(person) for person in people]
    notices: tuple[Notice, ...] = ()
    if len(people) > 1:
        notices = (for_student("group-work", f"Handed in as a group: {', '.join(names)}."),)
    submitted = _time(record.get(":created_at", ""))
    owners = []
    for person, name in zip(people, names, strict=True):
        email = person.get(":email", "")
        if student := person.get(":sid") or email or name:
            owners.append(Owner(student, name, email, submitted, notices=notices))
    return owners


def _name(person: _Submitter) -> str:
    encoded = person.get(":name!binary")
    return b64decode(encoded).decode(errors="replace") if encoded else person.get(":name", "")


def _time(text: str) -> str | None:
    from dateutil.parser import isoparse

    try:
        return isoparse(text.replace(" ", "T", 1).replace(" ", "")).isoformat(timespec="seconds")
    except ValueError:
        return None


GRADESCOPE = Lms(name="gradescope", title="Gradescope", claims=_claims)
