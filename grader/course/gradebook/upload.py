"""The TA's own gradebook export, filled in and ready to upload."""

from __future__ import annotations

import csv
import hashlib
import html
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

from grader.course.gradebook import comments
from grader.course.gradebook.formats import blackboard, brightspace, canvas, moodle
from grader.course.gradebook.formats.base import Export, Row
from grader.course.gradebook.matching import Matches, match
from grader.course.gradebook.model import Graded
from grader.course.gradebook.names import id_key
from grader.course.gradebook.sheet import heading, number, read_sheet, text_at
from grader.course.handins.submission import Submission
from grader.records.results import Result
from grader.records.settings import Settings
from grader.records.text import cell, one_line

_FORMATS = (moodle, canvas, blackboard, brightspace)
_EXPECTED = (
    "Give Moodle's grading worksheet (from the assignment, not the course's grade export), "
    "Canvas's gradebook export, Blackboard's Work Offline file or Brightspace's grade export, "
    "downloaded with the site's language set to English."
)
_NOT_GRADES = ("", "-", "needs grading", "in progress")


@dataclass(frozen=True)
class Gradebook:
    export: Export

    @classmethod
    def read(cls, path: Path, column: str | None = None) -> Gradebook:
        sheet = read_sheet(path, lambda found: any(f.fits(found) for f in _FORMATS), _EXPECTED)
        headings = set(map(heading, sheet.header))
        return cls(next(f for f in _FORMATS if f.fits(headings)).read(sheet, column))

    def match(
        self, settings: Settings, submissions: Mapping[str, Submission], memory: dict[str, Any]
    ) -> Matches:
        return match(self.export, submissions, memory.get("links", {}), Path(settings.file).stem)


def fill(gradebook: Gradebook, graded: Graded, memory: dict[str, Any]) -> tuple[bytes, list[str]]:
    """The file to upload, and what to tell the TA. `memory` keeps what we wrote before."""
    export = gradebook.export
    matches = gradebook.match(graded.settings, graded.submissions, memory)
    results = {row: r for r in graded.results for row in matches.rows.get(r["student"], [])}
    column = f"{export.lms} {heading(export.headings[export.grade])}"
    filler = _Filler(export, memory.setdefault("written", {}).setdefault(column, {}))
    rows = [filler.row(row, results.get(row)) for row in export.rows]
    lines = [
        f"Filled in {filler.filled} of {len(rows)} rows, out of {export.maximum:g} points.",
        *filler.lines,
        *(f"{_label(graded.submissions[s])}: {doubt}" for s, doubt in matches.doubts.items()),
    ]
    if export.comment is None and export.lms in ("moodle", "blackboard"):
        lines.append("The export has no feedback column. For comments too, export one that has.")
    if not matches.rows:
        lines.insert(1, "No row was matched. Is it the export of this course and assignment?")
    return _written_out(export, rows), list(map(one_line, lines))


def _label(submission: Submission) -> str:
    return f"{submission.name} ({submission.student})" if submission.name else submission.student


class _Filler:
    def __init__(self, export: Export, written: dict[str, dict[str, list[str]]]) -> None:
        self._export = export
        self._written = written
        self.filled = 0
        self.lines: list[str] = []

    def row(self, row: Row, result: Result | None) -> list[str]:
        cells = list(row.cells)
        ours = self._written.get(id_key(row.id), {"grades": [], "comments": []})
        found = _grade_text(cells[self._export.grade])
        score = result["score"] if result else None
        grade = self._scaled(score, result["max_score"]) if result and score is not None else ""
        if found and not _is_ours(found, ours["grades"]) and found != grade:
            instead = f", in place of {grade}" if grade else ""
            self.lines.append(f"{row.label}: kept {found}, which we did not write{instead}.")
        elif result and grade:
            self._written[id_key(row.id)] = ours
            if found != grade:
                _add(grade, ours["grades"])
            cells[self._export.grade] = grade
            self._comment(row, cells, result, ours["comments"])
            self.filled += 1
            return cells
        elif result:
            left = f"at {found}" if found else "blank"
            self.lines.append(f"{row.label}: left {left}, as the work could not be graded.")
        self._is_comment_kept(row, ours["comments"])
        return cells

    def _scaled(self, score: float, out_of: float) -> str:
        exact = Decimal(str(score)) * Decimal(str(self._export.maximum)) / Decimal(str(out_of))
        return str(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))

    def _comment(self, row: Row, cells: list[str], result: Result, ours: list[str]) -> None:
        if self._export.comment is None:
            return
        text = comments.as_html(comments.summary(result))
        key = _comment_key(text)
        if key == _comment_key(cells[self._export.comment]) or not self._is_comment_kept(row, ours):
            _add(key, ours)
            for column, value in {
                self._export.comment: text,
                **self._export.beside_comment,
            }.items():
                cells[column] = value

    def _is_comment_kept(self, row: Row, ours: list[str]) -> bool:
        found = text_at(row.cells, self._export.comment)
        kept = bool(found) and _comment_key(found) not in ours
        if kept:
            self.lines.append(f"{row.label}: kept a comment that we did not write.")
        return kept


def _grade_text(found: str) -> str:
    """A cell as we would write it, so that 87,5 is known for our 87.50."""
    if (value := number(found)) is not None:
        return f"{value:.2f}" if round(value, 2) == value else str(value)
    return "" if heading(found) in _NOT_GRADES else found.strip()


def _is_ours(found: str, written: list[str]) -> bool:
    """Once a grade has reached the LMS, an older one of ours there is a person's choice."""
    if found in written:
        del written[: written.index(found)]
    return found in written


def _add(value: str, written: list[str]) -> None:
    if value not in written:
        written.append(value)


def _comment_key(text: str) -> str:
    """An LMS may give a comment back with other markup and spacing."""
    words = re.sub(r"\s", "", re.sub(r"<[^<>]*>", "", html.unescape(text))).casefold()
    return hashlib.sha256(words.encode()).hexdigest()[:16]


def _written_out(export: Export, rows: list[list[str]]) -> bytes:
    """With commas and decimal points, which every importer takes."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(export.headings.values())
    for cells in [*map(list, export.preamble), *rows]:
        for column in (export.grade, export.maximum_column):
            if column is not None and number(cells[column]) is not None:
                cells[column] = _grade_text(cells[column])
        for column in export.name_columns:
            if column is not None:
                cells[column] = cell(cells[column])
        writer.writerow(cells[column] for column in export.headings)
    return out.getvalue().encode(export.encoding)
