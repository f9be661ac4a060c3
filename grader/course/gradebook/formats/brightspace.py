"""Brightspace's grade export."""

import re

from grader.course.gradebook.formats.base import Export, Row, maximum, pick, present
from grader.course.gradebook.sheet import Sheet, text_at
from grader.errors import Fault

_END = "End-of-Line Indicator"
_ASSIGNMENT = re.compile(
    r"(?P<title>.*) Points Grade(?: <.*?MaxPoints:(?P<points>[\d.,]+).*>)?", re.I | re.S
)


def fits(headings: set[str]) -> bool:
    return "orgdefinedid" in headings or {"username", _END.lower()} <= headings


def read(sheet: Sheet, column: str | None) -> Export:
    end = present(sheet, _END)
    if not end:
        raise Fault(f"{sheet.path} has no {_END} column. Export the grades again.")
    found = {i: m for i, cell in enumerate(sheet.header) if (m := _ASSIGNMENT.fullmatch(cell))}
    grade = pick(sheet, {index: match["title"] for index, match in found.items()}, column)
    ids = present(sheet, "OrgDefinedId", "Username")
    names = present(sheet, "First Name", "Last Name")
    email, section = sheet.column("Email"), sheet.column("Sections", "Section")
    rows = []
    for cells in sheet.rows.values():
        if not any(text_at(cells, index) for index in end):
            continue  # a total or a note that somebody added
        keys = [text_at(cells, index).lstrip("#") for index in ids]
        name = " ".join(text_at(cells, index) for index in names)
        others = (*keys, text_at(cells, email))
        rows.append(Row(cells, keys[0] or keys[-1], name, others, text_at(cells, section)))
    return Export(
        "brightspace",
        rows,
        {**ids, grade: sheet.header[grade], **end},  # its importer asks for no names
        grade,
        maximum(sheet, found[grade]["points"] or "", "the column's heading"),
        encoding="utf-8",
    )
