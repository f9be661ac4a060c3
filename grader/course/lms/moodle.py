"""Moodle.

Download: NAME_NUMBER_assignsubmission_PLUGIN, as a folder or as the start of a file's name.
Gradebook: the assignment's offline grading worksheet.
Feedback: a zip for "Upload multiple feedback files in a zip".
"""

import re
from collections.abc import Iterator

from grader.course.graded import Graded
from grader.course.handins.entries import Entry
from grader.course.handins.layout import Claim, Owner, claim
from grader.course.handins.submission import Submission, Wanted
from grader.course.lms.feedback_zip import ZipMember
from grader.course.lms.gradebook_format import (
    GradebookExport,
    GradebookFormat,
    GradebookRow,
    ListedAttempt,
    columns_among,
    read_maximum,
)
from grader.course.lms.profile import Lms
from grader.course.tables.names import could_be
from grader.course.tables.sheet import Sheet, text_at
from grader.errors import Fault
from grader.records.notices import for_staff

# Reading a download

_ENTRY_NAME = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
_UNGROUPED = for_staff(
    "owner-unknown",
    "Moodle puts all students without a team into this one folder. Whose work is it?",
)


def _claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    matches = [(entry, found) for entry in entries if (found := _ENTRY_NAME.fullmatch(entry.name))]
    names = {found["name"] for _, found in matches}
    # Blind marking calls everyone Participant, in the site's language.
    blind = names == {"Participant"} or (len(names) == 1 and len({f["id"] for _, f in matches}) > 2)
    for entry, found in matches:
        if found["id"]:
            owner = Owner(found["id"], "" if blind else found["name"])
        else:
            owner = Owner(found["name"], found["name"], notices=(_UNGROUPED,))
        yield claim(owner, entry, found["file"])


# Reading the gradebook

_REQUIRED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
_IDS = ("Email address", "ID number", "Username")
_RETURNED = (
    *("Identifier", "Full name", *_IDS, "Status", "Group", "Marker", "Grade", "Maximum Grade"),
    *("Marking workflow state", "Grade can be changed", "Last modified (submission)"),
    *("Last modified (grade)", "Feedback comments"),
)


def _is_header(headings: set[str]) -> bool:
    return {"identifier", "grade"} <= headings


def _read_export(sheet: Sheet, column: str | None) -> GradebookExport:
    """A worksheet is for one assignment, so there is no column to choose."""
    if sheet.column("Scale") is not None:
        raise Fault(f"{sheet.path} is graded on a scale. Set the grade type to Point in Moodle.")
    headings = columns_among(sheet, *_RETURNED)
    at = {name: column for column, name in headings.items()}
    if missing := [name for name in _REQUIRED if name not in at]:
        raise Fault(f"{sheet.path} has no {missing[0]} column. Download the worksheet again.")
    rows = [_row(sheet, line, at) for line in sheet.rows]
    most = next(filter(None, (text_at(row.cells, at["Maximum Grade"]) for row in rows)), "")
    return GradebookExport(
        rows,
        dict(sorted(headings.items())),
        at["Grade"],
        read_maximum(sheet, most, "the Maximum Grade column"),
        name_columns=[at.get("Full name"), at.get("Group")],
        maximum_column=at["Maximum Grade"],
        comment_column=at.get("Feedback comments"),
    )


def _row(sheet: Sheet, line: int, at: dict[str, int]) -> GradebookRow:
    def text(name: str) -> str:
        return text_at(sheet.rows[line], at.get(name))

    participant = re.fullmatch(r"\D*(\d+)", text("Identifier"))
    if not participant:
        raise sheet.fault(line, "the Identifier has no participant number. Remove the row.")
    return GradebookRow(
        sheet.rows[line],
        participant[1],
        text("Full name"),
        tuple(map(text, _IDS)),
        section=text("Group"),
        group=text("Group"),
        attempt=_attempt(text("Last modified (submission)"), text("Status")),
    )


def _attempt(submitted: str, status: str) -> ListedAttempt:
    words = re.findall(r"\w+", status.lower())
    return ListedAttempt(
        submitted, late="late" in words, draft="draft" in words, extended="extension" in words
    )


def _name_fits(name: str, row: GradebookRow) -> bool:
    """Participant numbers start afresh in each assignment, so the name must agree too."""
    is_blind = name.casefold() == "participant"
    return is_blind or could_be(name, row.name)


# Sending feedback


def _feedback(submission: Submission, graded: Graded) -> Iterator[ZipMember]:
    """Moodle reads only the participant number, but needs a name without underscores."""
    name = re.sub(r"[\W_]+", " ", submission.name).strip() or "Participant"
    for number in _participants(submission, graded):
        path = f"{name}_{number}_assignsubmission_file_/feedback.html"
        yield ZipMember(path, graded.page(submission.student))


def _participants(submission: Submission, graded: Graded) -> list[str]:
    student = submission.student
    if student in graded.row_ids:
        return graded.row_ids[student]
    # A number that is shared, or missing, could reach the wrong person.
    return [student] if student == submission.given_id and student.isdigit() else []


MOODLE = Lms(
    name="moodle",
    title="Moodle",
    claims=_claims,
    gradebook=GradebookFormat(
        "Moodle's grading worksheet (from the assignment, not the course's grade export)",
        _is_header,
        _read_export,
        takes_comments=True,
        name_fits=_name_fits,
    ),
    feedback=_feedback,
    ids_are_internal=True,
    advice_on_times="Give a new grading worksheet as --gradebook.",
)
