"""Canvas.

Download: NAME_[LATE_]USER_ATTACHMENT_FILE, all in one folder.
Gradebook: the gradebook export.
Feedback: a zip for "Re-upload submissions".
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.course.graded import Graded
from grader.course.handins.entries import Entry
from grader.course.handins.layout import Claim, Owner, claim
from grader.course.handins.python_files import safe_path
from grader.course.handins.submission import Submission, Wanted
from grader.course.lms.feedback_zip import ZipMember, feedback_zip
from grader.course.lms.gradebook_format import (
    GradebookExport,
    GradebookFormat,
    GradebookRow,
    choose_column,
    columns_among,
    read_maximum,
)
from grader.course.lms.profile import Lms
from grader.course.result_text import in_full
from grader.course.tables.sheet import Sheet, heading, text_at
from grader.errors import Fault

# Reading a download

_ENTRY_NAME = re.compile(
    r"(?:(?P<name>(?!late_)[^\sA-Z.]+?)_)??(?P<late>(?:LATE|late)_)?"
    r"(?P<id>\d{2,}|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>\d{3,})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.S,
)
# What Canvas adds to a name that the student has used before.
_REPEAT = re.compile(r"-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


class _Attachment(NamedTuple):
    number: int  # larger for a later one, and 0 for text that was typed in
    file: str  # as the student named it
    entry: Entry


def _claims(entries: list[Entry], wanted: Wanted) -> Iterator[Claim]:
    matches = [
        (e, found) for e in entries if not e.children and (found := _ENTRY_NAME.fullmatch(e.name))
    ]
    if 2 * len({found.group("id", "attachment") for _, found in matches}) <= len(matches):
        return  # the numbers repeat, so they are dates or course codes
    uploads: dict[tuple[str, str, bool], list[_Attachment]] = defaultdict(list)
    for entry, found in matches:
        file = _REPEAT.sub("", found["file"] or found["typed"])
        student = found["id"], found["name"] or "", bool(found["late"])
        uploads[student].append(_Attachment(int(found["attachment"] or 0), file, entry))
    for (user, name, late), files in uploads.items():
        for attempt in _attempts(files):
            owner = Owner(user, name, late=late, order=attempt[0].number or None)
            yield from (claim(owner, upload.entry, upload.file) for upload in attempt)


def _attempts(uploads: list[_Attachment]) -> list[list[_Attachment]]:
    """Newest first. A file name that comes twice was handed in again."""
    attempts: dict[int, list[_Attachment]] = defaultdict(list)
    seen: dict[str, int] = defaultdict(int)
    for upload in sorted(uploads, key=lambda upload: -upload.number):
        attempts[seen[upload.file]].append(upload)
        seen[upload.file] += 1
    return list(attempts.values())


# Reading the gradebook

_NAMES = ("Student", "LastName", "FirstName")
_IDS = ("SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)", re.S)
_POINTS = "    Points Possible"


def _is_header(headings: set[str]) -> bool:
    return {"id", "section"} <= headings and bool(headings & {"student", "lastname"})


def _read_export(sheet: Sheet, column: str | None) -> GradebookExport:
    names = columns_among(sheet, *_NAMES)
    identity = {**names, **columns_among(sheet, "ID", *_IDS, "Root Account", "Section")}
    first = next(iter(names))
    points = next((c for c in sheet.rows.values() if heading(c[first]) == heading(_POINTS)), None)
    if not points:
        raise Fault(f"{sheet.path} has no Points Possible row. Export the gradebook again.")
    titles = {
        index: found[1]
        for index, cell in enumerate(sheet.header)
        if (found := _ASSIGNMENT.fullmatch(cell)) and "read only" not in points[index].lower()
    }
    grade = choose_column(sheet, titles, column)
    user, section, ids = sheet.column("ID"), sheet.column("Section"), columns_among(sheet, *_IDS)
    rows = [
        GradebookRow(
            cells,
            text_at(cells, user),
            ", ".join(text_at(cells, name) for name in names),
            tuple(text_at(cells, other) for other in ids),
            text_at(cells, section),
        )
        for cells in sheet.rows.values()
        if text_at(cells, user)
    ]
    return GradebookExport(
        rows,
        {**identity, grade: sheet.header[grade]},
        grade,
        read_maximum(sheet, points[grade], "the Points Possible row"),
        name_columns=list(names),
        preamble=[[_POINTS if index == first else cell for index, cell in enumerate(points)]],
    )


# Sending feedback


def _feedback(submission: Submission, graded: Graded) -> Iterator[ZipMember]:
    """Canvas gives feedback the name of the student's file, so it must be that kind of file."""
    if not submission.main:
        return
    content = _commented_script(submission, graded)
    suffix = submission.download_name.lower().rpartition(".")[2]
    if suffix == "zip":
        page = ZipMember("feedback.html", graded.page(submission.student))
        content = feedback_zip([ZipMember(submission.main, content), page])
    elif suffix == "ipynb":
        content = _notebook(content)
    yield ZipMember(safe_path(submission.download_name), content)


def _commented_script(submission: Submission, graded: Graded) -> bytes:
    """The feedback goes at the end, so that line numbers stay true."""
    code = graded.files(submission.student)[submission.main]
    comments = [f"# {line}".rstrip() for line in in_full(graded.full_result(submission.student))]
    newline = "\r\n" if b"\r\n" in code else "\n"
    return code + newline.join(["", "", *comments, ""]).encode()


def _notebook(script: bytes) -> bytes:
    cell = {"cell_type": "code", "source": script.decode(errors="replace")}
    cells: list[object] = [{**cell, "metadata": {}, "outputs": [], "execution_count": None}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


CANVAS = Lms(
    name="canvas",
    title="Canvas",
    claims=_claims,
    gradebook=GradebookFormat("Canvas's gradebook export", _is_header, _read_export),
    feedback=_feedback,
    ids_are_internal=True,
    runs_names_together=True,
    names_one_group_member=True,
    marks_all_late_work=True,
)
