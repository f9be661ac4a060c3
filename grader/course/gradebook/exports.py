"""Feedback archives for bulk upload, and the survey's answers, as a plugin."""

import io
import json
import re
import zipfile
from collections.abc import Iterator

from grader import hookimpl
from grader.course.gradebook.comments import in_full
from grader.course.gradebook.model import Graded
from grader.course.gradebook.records import remembered
from grader.course.handins.limits import OUR_FEEDBACK
from grader.course.handins.programs import safe_path
from grader.course.handins.submission import Submission
from grader.records.text import csv_bytes

_Members = Iterator[tuple[str, bytes]]


@hookimpl
def grader_export(graded: Graded) -> dict[str, bytes]:
    layouts = {submission.layout for submission in graded.submissions.values()}
    files = {
        f"feedback-{layout}.zip": _zipped(members(graded))
        for layout, members in (("moodle", _moodle), ("canvas", _canvas))
        if layout in layouts
    }
    if graded.settings.survey:
        files["survey.csv"] = _survey(graded)
    return files


def _survey(graded: Graded) -> bytes:
    questions = list(graded.settings.survey)
    rows = (
        [result["student"], result["name"], *(result["survey"].get(q, "") for q in questions)]
        for result in graded.results
    )
    return csv_bytes([["student", "name", *questions], *rows])


def _moodle(graded: Graded) -> _Members:
    """Moodle reads only the participant number, but needs a name without underscores."""
    records = remembered(graded.memory)
    for student, submission in graded.submissions.items():
        if submission.layout == "moodle":
            name = re.sub(r"[\W_]+", " ", submission.name).strip() or "Participant"
            # A number that is shared, or missing, could reach the wrong person.
            own = [student] if student == submission.given_id and student.isdigit() else []
            for number in records.get(student, {}).get("participants", own):
                yield f"{name}_{number}_assignsubmission_file_/feedback.html", graded.page(student)


def _canvas(graded: Graded) -> _Members:
    """Canvas gives feedback the name of the student's file, so it must be that kind of file."""
    for student, submission in graded.submissions.items():
        if submission.layout == "canvas" and submission.main:
            yield safe_path(submission.download_name), _commented(graded, student, submission)


def _commented(graded: Graded, student: str, submission: Submission) -> bytes:
    code = graded.files(student)[submission.main]
    newline = "\r\n" if b"\r\n" in code else "\n"
    # At the end, so that line numbers stay true.
    lines = ["", "", *(f"# {line}".rstrip() for line in in_full(graded.full_result(student))), ""]
    script = code + newline.join(lines).encode()
    kind = submission.download_name.lower().rpartition(".")[2]
    if kind == "zip":
        return _zipped(iter([(submission.main, script), ("feedback.html", graded.page(student))]))
    return _notebook(script) if kind == "ipynb" else script


def _notebook(script: bytes) -> bytes:
    cell = {"cell_type": "code", "source": script.decode(errors="replace")}
    cells: list[object] = [{**cell, "metadata": {}, "outputs": [], "execution_count": None}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def _zipped(members: _Members) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = OUR_FEEDBACK
        for name, data in members:
            member = zipfile.ZipInfo(name)  # undated, so that equal results give an equal file
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return out.getvalue()
