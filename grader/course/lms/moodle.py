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
    read_maximum,
)
from grader.course.lms.moodle_columns import (
    PARTICIPANT,
    WorksheetColumns,
    as_moodle_wrote,
    find_columns,
    is_students_row,
)
from grader.course.lms.profile import Lms
from grader.course.tables.names import could_be, group_key, name_key, name_keys
from grader.course.tables.sheet import Sheet, text_at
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


def _is_header(headings: set[str]) -> bool:
    return {"identifier", "grade"} <= headings


def _read_export(sheet: Sheet, column: str | None) -> GradebookExport:
    """A worksheet is for one assignment, so there is no column to choose."""
    at = find_columns(sheet)
    rows = [_row(sheet, line, at) for line in sheet.rows]
    most = next(filter(None, (text_at(row.cells, at.maximum) for row in rows)), "")
    return GradebookExport(
        rows,
        at.headings,
        at.grade,
        read_maximum(sheet, most, "the Maximum Grade column"),
        name_columns=[at.name, at.group],
        maximum_column=at.maximum,
        comment_column=at.comments,
        # A spreadsheet drops the zeros at the end of a number, so the longest is the best sign.
        decimals=max(map(_decimals, [most, *(text_at(row.cells, at.grade) for row in rows)])),
    )


def _decimals(text: str) -> int:
    found = re.search(r"[.,](\d+)$", text)
    return len(found[1]) if found else 0


def _row(sheet: Sheet, line: int, at: WorksheetColumns) -> GradebookRow:
    def text(column: int | None) -> str:
        return text_at(sheet.rows[line], column)

    participant = PARTICIPANT.fullmatch(text(at.identifier))
    if not participant:
        raise sheet.fault(line, "the Identifier has no participant number. Remove the row.")
    return GradebookRow(
        sheet.rows[line],
        participant[1],
        text(at.name),
        tuple(map(text, at.other_ids)),
        section=text(at.group),
        group=text(at.group),
        attempt=_attempt(
            text(at.submitted), as_moodle_wrote(text(at.status)), as_moodle_wrote(text(at.due))
        ),
    )


def _attempt(submitted: str, status: str, due: str) -> ListedAttempt:
    """Other languages than English are read by the status's shape.

    A draft has a remark in brackets. Of the later parts, an extension has a date, and lateness
    has a length of time.
    """
    words = re.findall(r"\w+", status.lower())
    state, *remarks = status.split(" - ")
    dated = [remark for remark in remarks if re.search(r"\d{4}", remark)]
    lengths = [remark for remark in remarks if re.search(r"\d", remark) and remark not in dated]
    draft = "draft" in words or bool(re.search("[(\uff08]", state))
    return ListedAttempt(
        submitted,
        late="late" in words or (bool(lengths) and not draft),
        draft=draft,
        extended="extension" in words or bool(dated),
        due="" if due == "-" else due,
    )


def _name_fits(name: str, row: GradebookRow) -> bool:
    """Participant numbers start afresh in each assignment, so the name must agree too."""
    if row.group:
        # The number may be a group's. Only older sites file a copy under each member's.
        is_members_copy = group_key(name).startswith(f"{group_key(row.group)}-")
        return is_members_copy or name_key(name) in name_keys(row.name)
    is_blind = name.casefold() == "participant"
    return is_blind or could_be(name, row.name)


# Sending feedback


def _feedback(submission: Submission, graded: Graded) -> Iterator[ZipMember]:
    """Moodle reads only the number, but needs a name without underscores."""
    name = re.sub(r"[\W_]+", " ", submission.name).strip() or "Participant"
    for number in _numbers(submission, graded):
        path = f"{name}_{number}_assignsubmission_file_/feedback.html"
        yield ZipMember(path, graded.page(submission.student))


def _numbers(submission: Submission, graded: Graded) -> list[str]:
    """Those of its rows, or else the one that it came with, which for a team is the group's."""
    student = submission.student
    if student in graded.row_ids:
        return graded.row_ids[student]
    # A number that is shared, missing or given to other work could reach the wrong person.
    is_own = student == submission.given_id and student not in graded.rows_taken
    return [student] if is_own and student.isdigit() else []


MOODLE = Lms(
    name="moodle",
    title="Moodle",
    claims=_claims,
    gradebook=GradebookFormat(
        "Moodle's grading worksheet (from the assignment, not the course's grade export)",
        _is_header,
        _read_export,
        fits_row=is_students_row,
        skips_blank_grades=True,
        takes_comments=True,
        name_fits=_name_fits,
    ),
    feedback=_feedback,
    ids_are_internal=True,
    advice_on_times="Give a new grading worksheet as --gradebook.",
)
