"""Moodle's offline grading worksheet."""

import re

from grader.course.gradebook.formats.base import Export, Row, maximum, present
from grader.course.gradebook.sheet import Sheet, text_at
from grader.errors import Fault

_REQUIRED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
_IDS = ("Email address", "ID number", "Username")
_RETURNED = (
    *("Identifier", "Full name", *_IDS, "Status", "Group", "Marker", "Grade", "Maximum Grade"),
    *("Marking workflow state", "Grade can be changed", "Last modified (submission)"),
    *("Last modified (grade)", "Feedback comments"),
)


def fits(headings: set[str]) -> bool:
    return {"identifier", "grade"} <= headings


def read(sheet: Sheet, column: str | None) -> Export:
    """A worksheet is for one assignment, so there is no column to choose."""
    if sheet.column("Scale") is not None:
        raise Fault(f"{sheet.path} is graded on a scale. Set the grade type to Point in Moodle.")
    headings = present(sheet, *_RETURNED)
    at = {name: column for column, name in headings.items()}
    if missing := [name for name in _REQUIRED if name not in at]:
        raise Fault(f"{sheet.path} has no {missing[0]} column. Download the worksheet again.")
    rows = [_row(sheet, line, at) for line in sheet.rows]
    most = next(filter(None, (text_at(row.cells, at["Maximum Grade"]) for row in rows)), "")
    return Export(
        "moodle",
        rows,
        dict(sorted(headings.items())),
        at["Grade"],
        maximum(sheet, most, "the Maximum Grade column"),
        name_columns=[at.get("Full name"), at.get("Group")],
        maximum_column=at["Maximum Grade"],
        comment=at.get("Feedback comments"),
    )


def _row(sheet: Sheet, line: int, at: dict[str, int]) -> Row:
    def text(name: str) -> str:
        return text_at(sheet.rows[line], at.get(name))

    participant = re.fullmatch(r"\D*(\d+)", text("Identifier"))
    if not participant:
        raise sheet.fault(line, "the Identifier has no participant number. Remove the row.")
    return Row(
        sheet.rows[line],
        participant[1],
        text("Full name"),
        tuple(map(text, _IDS)),
        section=text("Group"),
        group=text("Group"),
        status=text("Status"),
        submitted=text("Last modified (submission)"),
    )
