"""Canvas's gradebook export."""

import re

from grader.course.gradebook.formats.base import Export, Row, maximum, pick, present
from grader.course.gradebook.sheet import Sheet, heading, text_at
from grader.errors import Fault

_NAMES = ("Student", "LastName", "FirstName")
_IDS = ("SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)", re.S)
_POINTS = "    Points Possible"


def fits(headings: set[str]) -> bool:
    return {"id", "section"} <= headings and bool(headings & {"student", "lastname"})


def read(sheet: Sheet, column: str | None) -> Export:
    names = present(sheet, *_NAMES)
    identity = {**names, **present(sheet, "ID", *_IDS, "Root Account", "Section")}
    first = next(iter(names))
    points = next((c for c in sheet.rows.values() if heading(c[first]) == heading(_POINTS)), None)
    if not points:
        raise Fault(f"{sheet.path} has no Points Possible row. Export the gradebook again.")
    titles = {
        index: found[1]
        for index, cell in enumerate(sheet.header)
        if (found := _ASSIGNMENT.fullmatch(cell)) and "read only" not in points[index].lower()
    }
    grade = pick(sheet, titles, column)
    user, section, ids = sheet.column("ID"), sheet.column("Section"), present(sheet, *_IDS)
    rows = [
        Row(
            cells,
            text_at(cells, user),
            ", ".join(text_at(cells, name) for name in names),
            tuple(text_at(cells, other) for other in ids),
            text_at(cells, section),
        )
        for cells in sheet.rows.values()
        if text_at(cells, user)
    ]
    return Export(
        "canvas",
        rows,
        {**identity, grade: sheet.header[grade]},
        grade,
        maximum(sheet, points[grade], "the Points Possible row"),
        name_columns=list(names),
        preamble=[[_POINTS if index == first else cell for index, cell in enumerate(points)]],
    )
