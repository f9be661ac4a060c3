"""The TA's own gradebook export, filled in and ready to upload.

A cell is replaced only if it is empty or holds what an earlier upload of ours put there.
"""

import csv
import hashlib
import html
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal

from grader.course import result_text
from grader.course.gradebook.row_matching import MatchedGradebook
from grader.course.graded import Graded
from grader.course.lms.gradebook_format import GradebookExport, GradebookRow
from grader.course.tables.names import id_key
from grader.course.tables.sheet import heading, number, text_at
from grader.records.notices import Notice, for_staff
from grader.records.results import Result
from grader.records.text import cell

_NOT_GRADES = ("", "-", "needs grading", "in progress")


@dataclass(frozen=True)
class WrittenCells:
    """What our uploads have put in one row, oldest first."""

    grades: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # each as its `_comment_key`


Written = dict[str, dict[str, WrittenCells]]  # by the LMS and its column, then by the row's id


@dataclass(frozen=True)
class Upload:
    content: bytes
    summary: str
    notices: list[Notice]
    written: Written  # with this upload; to keep, and to pass in next time


def fill(matched: MatchedGradebook, graded: Graded, written: Written) -> Upload:
    export = matched.gradebook.export
    results = {row: r for r in graded.results for row in matched.rows.get(r["student"], [])}
    column = f"{matched.gradebook.lms.name} {heading(export.headings[export.grade_column])}"
    filler = _Filler(export, written.get(column, {}))
    rows = [filler.cells_for(row, results.get(row)) for row in export.rows]
    return Upload(
        content=_as_csv(export, rows),
        summary=f"Filled in {filler.filled} of {len(rows)} rows, out of {export.maximum:g} points.",
        notices=list(_notices(matched, graded, filler.notices)),
        written=written | {column: filler.written},
    )


def _notices(matched: MatchedGradebook, graded: Graded, on_rows: list[Notice]) -> Iterator[Notice]:
    if not matched.rows:
        text = "No row was matched. Is it the export of this course and assignment?"
        yield for_staff("no-row-matched", text)
    yield from on_rows
    for student, doubt in matched.doubts.items():
        name = graded.submissions[student].name
        who = f"{name} ({student})" if name else student
        yield for_staff(doubt.kind, f"{who}: {doubt.text}")
    if matched.gradebook.format.takes_comments and matched.gradebook.export.comment_column is None:
        text = "The export has no feedback column. For comments too, export one that has."
        yield for_staff("no-feedback-column", text)


class _Filler:
    """Fills one row after another, and keeps an account of what it wrote and left."""

    def __init__(self, export: GradebookExport, written: dict[str, WrittenCells]) -> None:
        self._export = export
        self.written = dict(written)
        self.filled = 0
        self.notices: list[Notice] = []

    def cells_for(self, row: GradebookRow, result: Result | None) -> list[str]:
        key = id_key(row.id)
        found = _grade_text(row.cells[self._export.grade_column])
        grade = self._scaled(result) if result else ""
        ours = self.written.get(key, WrittenCells())
        if found in ours.grades:
            # This grade has reached the LMS, so an older one of ours there would be a person's.
            ours = replace(ours, grades=ours.grades[ours.grades.index(found) :])
            self.written[key] = ours
        if found and found != grade and found not in ours.grades:
            instead = f", in place of {grade}" if grade else ""
            text = f"{row.label}: kept {found}, which we did not write{instead}."
            self.notices.append(for_staff("grade-kept", text))
        elif result and grade:
            if found != grade:
                ours = replace(ours, grades=_including(grade, ours.grades))
            return self._fill(row, result, grade, ours)
        elif result:
            left = f"at {found}" if found else "blank"
            text = f"{row.label}: left {left}, as the work could not be graded."
            self.notices.append(for_staff("row-not-filled", text))
        if self._has_other_comment(row, ours.comments):
            self.notices.append(_comment_kept(row))
        return list(row.cells)

    def _fill(self, row: GradebookRow, result: Result, grade: str, ours: WrittenCells) -> list[str]:
        export = self._export
        changes = {export.grade_column: grade}
        if export.comment_column is not None:
            comment = result_text.as_html(result_text.summary(result))
            comments = _including(_comment_key(comment), ours.comments)
            if self._has_other_comment(row, comments):
                self.notices.append(_comment_kept(row))
            else:
                changes |= {export.comment_column: comment, **export.beside_comment}
                ours = replace(ours, comments=comments)
        self.written[id_key(row.id)] = ours
        self.filled += 1
        return [changes.get(column, text) for column, text in enumerate(row.cells)]

    def _scaled(self, result: Result) -> str:
        """The score out of the gradebook's maximum. Empty for work that has none."""
        if result["score"] is None:
            return ""
        score, out_of = Decimal(str(result["score"])), Decimal(str(result["max_score"]))
        exact = score * Decimal(str(self._export.maximum)) / out_of
        return str(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))

    def _has_other_comment(self, row: GradebookRow, ours: list[str]) -> bool:
        found = text_at(row.cells, self._export.comment_column)
        return bool(found) and _comment_key(found) not in ours


def _comment_kept(row: GradebookRow) -> Notice:
    return for_staff("comment-kept", f"{row.label}: kept a comment that we did not write.")


def _grade_text(found: str) -> str:
    """A cell as we would write it, so that 87,5 is known for our 87.50."""
    if (value := number(found)) is not None:
        return f"{value:.2f}" if round(value, 2) == value else str(value)
    return "" if heading(found) in _NOT_GRADES else found.strip()


def _including(value: str, values: list[str]) -> list[str]:
    return values if value in values else [*values, value]


def _comment_key(text: str) -> str:
    """An LMS may give a comment back with other markup and spacing."""
    words = re.sub(r"\s", "", re.sub(r"<[^<>]*>", "", html.unescape(text))).casefold()
    return hashlib.sha256(words.encode()).hexdigest()[:16]


def _as_csv(export: GradebookExport, rows: list[list[str]]) -> bytes:
    """With commas and decimal points, which every importer takes."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(export.headings.values())
    for cells in [*map(list, export.preamble), *rows]:
        for column in (export.grade_column, export.maximum_column):
            if column is not None and number(cells[column]) is not None:
                cells[column] = _grade_text(cells[column])
        for column in export.name_columns:
            if column is not None:
                cells[column] = cell(cells[column])
        writer.writerow(cells[column] for column in export.headings)
    return out.getvalue().encode(export.encoding)
