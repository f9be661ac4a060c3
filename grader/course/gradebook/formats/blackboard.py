"""Blackboard's Work Offline file."""

import re
from itertools import takewhile

from grader.course.gradebook.formats.base import Export, Row, maximum, pick, present
from grader.course.gradebook.sheet import Sheet, heading, text_at
from grader.errors import Fault

# A calculated column says "up to" before its points, and so does not match.
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?)\s*\[[^\]:]*: ?(?P<points>[\d.,]+) ?(?P<kind>[^\]]*)\] ?\|\d+", re.S
)
_FEEDBACK = {
    heading(name): name
    for name in ("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format")
}


def fits(headings: set[str]) -> bool:
    return "username" in headings and any(re.search(r"\|\d+$", cell) for cell in headings)


def read(sheet: Sheet, column: str | None) -> Export:
    found = {i: m for i, cell in enumerate(sheet.header) if (m := _ASSIGNMENT.fullmatch(cell))}
    grade = pick(sheet, {index: match["title"] for index, match in found.items()}, column)
    if found[grade]["kind"].lower() not in ("", "score"):
        raise Fault(
            f"{sheet.path} shows {found[grade]['title']} as {found[grade]['kind']}. "
            "Set the column's primary display to Score, then download it again."
        )
    feedback = _feedback_columns(sheet, grade)
    at = {name: index for index, name in feedback.items()}
    names = present(sheet, "First Name", "Last Name")
    user, number = sheet.column("Username"), sheet.column("Student ID")
    section = sheet.column("Section", "Child Course ID")
    rows = [
        Row(
            cells,
            text_at(cells, user),
            " ".join(text_at(cells, name) for name in names),
            (text_at(cells, user), text_at(cells, number)),
            text_at(cells, section),
        )
        for cells in sheet.rows.values()
        if text_at(cells, user)
    ]
    identity = present(sheet, "Last Name", "First Name", "Username", "Student ID")
    return Export(
        "blackboard",
        rows,
        {**identity, grade: sheet.header[grade], **feedback},
        grade,
        maximum(sheet, found[grade]["points"], "the column's heading"),
        name_columns=list(names),
        comment=at.get("Feedback to Learner"),
        beside_comment={at["Feedback Format"]: "SMART_TEXT"} if "Feedback Format" in at else {},
    )


def _feedback_columns(sheet: Sheet, grade: int) -> dict[int, str]:
    """They belong to the grade column that they follow."""
    following = takewhile(_FEEDBACK.__contains__, map(heading, sheet.header[grade + 1 :]))
    return {index: _FEEDBACK[name] for index, name in enumerate(following, grade + 1)}
