"""Which column of a Moodle grading worksheet is which, in any language.

English headings are read by name. Any others are told by their place, since Moodle always writes:

    identifier, [name, other ids], status, [three dates], [group], [marker], grade, maximum,
    [workflow], can be changed, [submitted, online text], graded, [comments]

The maximum is the same number all the way down, with a column of times soon after it. All the
rest is counted from there.
"""

import re
from dataclasses import dataclass

from grader.course.lms.gradebook_format import columns_among
from grader.course.tables.sheet import Sheet, heading, number
from grader.errors import Fault

PARTICIPANT = re.compile(r"\D*(\d+)")

_REQUIRED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
_IDS = ("Email address", "ID number", "Username")
_RETURNED = (
    *("Identifier", "Full name", *_IDS, "Status", "Group", "Marker", "Grade", "Maximum Grade"),
    *("Marking workflow state", "Grade can be changed", "Last modified (submission)"),
    *("Last modified (grade)", "Feedback comments"),
)
_TIME = re.compile(r"-|(?=.*\d{4}|.*\d/\d).*\d[:.h]\d\d.*")
# A few teams' names look much like a few statuses, and then the heading is the best sign.
_STATUS_STARTS = ("stat", "estad", "estat", "stav", "стат", "状态", "狀態", "ステータス", "상태")


@dataclass(frozen=True)
class WorksheetColumns:
    headings: dict[int, str]  # of those that go back
    identifier: int
    name: int | None
    other_ids: list[int]
    status: int | None
    due: int | None
    group: int | None
    grade: int
    maximum: int
    submitted: int | None
    comments: int | None


def as_moodle_wrote(cell: str) -> str:
    """Editors turn hyphens into dashes, and some languages put other spaces around them."""
    return " ".join(re.sub("[\u2013\u2014]", "-", cell).split())


def is_students_row(cells: list[str]) -> bool:
    """Whether it starts as "Participant 7" does, and has a number and a time further on."""
    texts = list(map(as_moodle_wrote, cells))
    if not texts or not re.fullmatch(r"\D+\d+", texts[0]):
        return False
    return any(_TIME.fullmatch(text) for text in texts[4:]) and any(map(number, texts[3:]))


def find_columns(sheet: Sheet) -> WorksheetColumns:
    if sheet.column("Scale") is not None:
        raise Fault(f"{sheet.path} is graded on a scale. Set the grade type to Point in Moodle.")
    missing = [name for name in _REQUIRED if sheet.column(name) is None]
    if not missing:
        return _by_heading(sheet)
    if len(missing) == 1:
        raise Fault(f"{sheet.path} has no {missing[0]} column. Download the worksheet again.")
    return _by_place(sheet)


def _by_heading(sheet: Sheet) -> WorksheetColumns:
    headings = columns_among(sheet, *_RETURNED)
    at = {name: column for column, name in headings.items()}
    return WorksheetColumns(
        headings=dict(sorted(headings.items())),
        identifier=at["Identifier"],
        name=at.get("Full name"),
        other_ids=list(columns_among(sheet, *_IDS)),
        status=at.get("Status"),
        due=sheet.column("Due date"),
        group=at.get("Group"),
        grade=at["Grade"],
        maximum=at["Maximum Grade"],
        submitted=at.get("Last modified (submission)"),
        comments=at.get("Feedback comments"),
    )


def _by_place(sheet: Sheet) -> WorksheetColumns:
    columns = [
        list(map(as_moodle_wrote, cells)) for cells in zip(*sheet.rows.values(), strict=True)
    ]
    times = [index for index, cells in enumerate(columns) if _holds_times(cells)]
    maxima = [index for index in range(3, len(columns)) if _is_maximum(index, columns, times)]
    if len(maxima) != 1:
        raise Fault(
            f"{sheet.path} seems to be a Moodle worksheet, but its grade column cannot be told. "
            "Download it again, with the grade type set to Point, and leave its columns in place."
        )
    maximum, grade = maxima[0], maxima[0] - 1
    first, *later = (index for index in times if index > maximum)
    submitted, graded = (first, later[0]) if later else (None, first)
    status = _status(sheet, columns, grade, submitted)
    between = list(range(status + 1, grade))
    due = None
    if len(between) >= 3:
        due, between = between[1], between[3:]
    # Every student has a group, if only the default one. Not every student has a marker.
    group = between[0] if between and all(columns[between[0]]) else None
    name = 1 if status > 1 else None
    # Where markers have columns of their own, it cannot be told which one the student sees.
    comments = graded + 1 if graded + 2 == len(columns) else None
    returned = (0, name, group, grade, maximum, graded, comments)
    return WorksheetColumns(
        headings={index: sheet.header[index] for index in returned if index is not None},
        identifier=0,
        name=name,
        other_ids=[index for index in range(2, status) if _tells_people_apart(columns[index])],
        status=status,
        due=due,
        group=group,
        grade=grade,
        maximum=maximum,
        submitted=submitted,
        comments=comments,
    )


def _holds_times(cells: list[str]) -> bool:
    return any(cells) and all(_TIME.fullmatch(cell) for cell in cells if cell)


def _is_maximum(index: int, columns: list[list[str]], times: list[int]) -> bool:
    if len(set(columns[index])) > 1 or not number(columns[index][0]):
        return False
    if index + 2 not in times and index + 3 not in times:
        return False
    has_grades_before = all(number(cell) is not None for cell in columns[index - 1] if cell)
    has_words_after = all(cell and number(cell) is None for cell in columns[index + 1])
    return has_grades_before and has_words_after


def _tells_people_apart(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(set(filled)) == len(filled)


def _status(sheet: Sheet, columns: list[list[str]], grade: int, submitted: int | None) -> int:
    """It starts with one of a few phrases, and with another where nothing was handed in."""

    def likeness(index: int) -> tuple[bool, bool, bool, bool, int, int]:
        starts = [cell.partition(" - ")[0] for cell in columns[index]]
        times = ["-"] * len(starts) if submitted is None else columns[submitted]
        with_work = {start for start, time in zip(starts, times, strict=True) if time != "-"}
        without = {start for start, time in zip(starts, times, strict=True) if time == "-"}
        return (
            all(start and not re.search(r"[\d@]", start) for start in starts),
            heading(sheet.header[index]).startswith(_STATUS_STARTS),
            not with_work & without,
            starts != columns[index],
            -len(set(starts)),
            index,
        )

    nearby = range(max(1, grade - 6), grade)
    # The three dates, where there are any, come after it.
    end = next((index for index in nearby[1:] if _holds_times(columns[index])), grade)
    return max(range(nearby.start, end), key=likeness)
