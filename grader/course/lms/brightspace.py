"""Brightspace.

Download: USER-ASSIGNMENT - NAME - TIME, as a folder or as the start of a file's name.
Gradebook: the grade export.
"""

import re
from collections.abc import Iterator

from grader.course.handins.entries import Entry
from grader.course.handins.layout import Claim, Owner, claim
from grader.course.handins.submission import Wanted
from grader.course.lms.gradebook_format import (
    GradebookExport,
    GradebookFormat,
    GradebookRow,
    choose_column,
    columns_among,
    read_maximum,
)
from grader.course.lms.profile import Lms
from grader.course.tables.sheet import Sheet, text_at
from grader.errors import Fault
from grader.records.notices import for_student

# Reading a download

_ENTRY_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?", re.S
)
_TIME = re.compile(r"(?P<day>.*\d{4})\s+(?P<hour>\d{1,2})[_:]?(?P<minute>\d\d)\s*(?P<half>[AP]M)?")


def _claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    for entry in entries:
        if found := _ENTRY_NAME.fullmatch(entry.name):
            yield claim(_owner(found), entry, found["file"])


def _owner(found: re.Match[str]) -> Owner:
    if submitted := _time(found["time"]):
        return Owner(found["id"], found["name"], submitted=submitted)
    # The notice keeps two attempts apart when their dates are in another language.
    dated = for_student("attempt-date", f"Brightspace dates this attempt {found['time']}.")
    return Owner(found["id"], found["name"], notices=(dated,))


def _time(text: str) -> str | None:
    from dateutil.parser import parse

    found = _TIME.fullmatch(text)
    if not found or not re.search("[A-Za-z]{3}", found["day"]):  # 03-04 could be either month
        return None
    try:
        return parse(found.expand(r"\g<day> \g<hour>:\g<minute> \g<half>")).isoformat()
    except (ValueError, OverflowError):
        return None


# Reading the gradebook

_END = "End-of-Line Indicator"
_ASSIGNMENT = re.compile(
    r"(?P<title>.*) Points Grade(?: <.*?MaxPoints:(?P<points>[\d.,]+).*>)?", re.I | re.S
)


def _is_header(headings: set[str]) -> bool:
    return "orgdefinedid" in headings or {"username", _END.lower()} <= headings


def _read_export(sheet: Sheet, column: str | None) -> GradebookExport:
    end = columns_among(sheet, _END)
    if not end:
        raise Fault(f"{sheet.path} has no {_END} column. Export the grades again.")
    found = {i: m for i, cell in enumerate(sheet.header) if (m := _ASSIGNMENT.fullmatch(cell))}
    grade = choose_column(sheet, {index: match["title"] for index, match in found.items()}, column)
    ids = columns_among(sheet, "OrgDefinedId", "Username")
    names = columns_among(sheet, "First Name", "Last Name")
    email, section = sheet.column("Email"), sheet.column("Sections", "Section")
    rows = []
    for cells in sheet.rows.values():
        if not any(text_at(cells, index) for index in end):
            continue  # a total or a note that somebody added
        keys = [text_at(cells, index).lstrip("#") for index in ids]
        name = " ".join(text_at(cells, index) for index in names)
        others = (*keys, text_at(cells, email))
        rows.append(GradebookRow(cells, keys[0] or keys[-1], name, others, text_at(cells, section)))
    return GradebookExport(
        rows,
        {**ids, grade: sheet.header[grade], **end},  # its importer asks for no names
        grade,
        read_maximum(sheet, found[grade]["points"] or "", "the column's heading"),
        encoding="utf-8",
    )


BRIGHTSPACE = Lms(
    name="brightspace",
    title="Brightspace",
    claims=_claims,
    gradebook=GradebookFormat("Brightspace's grade export", _is_header, _read_export),
    ids_are_internal=True,
    ids_missing_from_gradebook=True,
)
