"""The TA's own CSV of overrides, comments and extensions. It is read and never written."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path

from grader.course.gradebook.late import Extension
from grader.course.gradebook.ruling import TOTAL, Override
from grader.course.handins.submission import Submission
from grader.course.tables.names import id_key
from grader.course.tables.sheet import Sheet, heading, number, read_sheet, text_at
from grader.course.tables.times import counted, parse_time
from grader.errors import Fault, suggest
from grader.records.results import tidy, total
from grader.records.settings import Settings

_COLUMNS = ("student", "function", "score", "comment", "extension", "gradebook id")
_PRIVATE_COLUMNS = ("name", "note")
_EXPECTED = f"It needs a student column and any of: {', '.join(_COLUMNS[1:])}."


@dataclass(frozen=True)
class _Line:
    """One line of the file, as text. The fields are in the order of `_COLUMNS`."""

    student: str
    function: str
    score: str
    comment: str
    extension: str
    gradebook_id: str


@dataclass
class Adjustment:
    """All that the file's lines say about one student."""

    overrides: dict[str, Override] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    extension: Extension | None = None
    gradebook_ids: list[str] = field(default_factory=list)

    @property
    def remarks(self) -> list[str]:
        """What the student is told, apart from the overrides."""
        if self.extension is None:
            return self.comments
        return [_in_words(self.extension), *self.comments]

    def add(self, line: _Line, settings: Settings) -> None:
        target = _target(line.function, settings)
        if line.score:
            score = _score(line.score, target, settings)
            if target in self.overrides:
                raise Fault(f"{line.student} already has a score for {target}. Keep only one.")
            self.overrides[target] = Override(score, line.comment)
        elif line.comment:
            about = "" if target == TOTAL else f" on {target}"
            self.comments.append(f"Comment from staff{about}: {line.comment}")
        if line.extension:
            extension = _extension(line.extension)
            if self.extension not in (None, extension):
                raise Fault(f"{line.student} already has another extension. Keep only one.")
            self.extension = extension
        if line.gradebook_id:
            self.gradebook_ids.append(line.gradebook_id)


def read_adjustments(
    path: Path, settings: Settings, submissions: Mapping[str, Submission]
) -> dict[str, Adjustment]:
    sheet = read_sheet(
        path, lambda headings: "student" in headings and len(headings) > 1, _EXPECTED
    )
    columns = _columns(sheet)
    students = _Students(submissions)
    adjustments: dict[str, Adjustment] = defaultdict(Adjustment)
    for line_number, cells in sheet.rows.items():
        texts = [text_at(cells, columns.get(name)) for name in _COLUMNS]
        if not any(texts):
            continue
        line = _Line(*texts)
        try:
            adjustments[students.find(line.student)].add(line, settings)
        except Fault as fault:
            raise sheet.fault(line_number, str(fault)) from None
    return dict(adjustments)


def _columns(sheet: Sheet) -> dict[str, int]:
    """A misspelt or repeated heading would lose its whole column, so it is refused."""
    known = (*_COLUMNS, *_PRIVATE_COLUMNS)
    found: dict[str, int] = {}
    for column, cell in enumerate(sheet.header):
        name = heading(cell).removesuffix("s")
        if not name and not any(cells[column].strip() for cells in sheet.rows.values()):
            continue
        if name not in known:
            raise Fault(f"{sheet.path} has an unknown column, {cell!r}. {suggest(name, known)}")
        if found.setdefault(name, column) != column:
            raise Fault(f"{sheet.path} has two {name} columns. Remove one.")
    return found


class _Students:
    def __init__(self, submissions: Mapping[str, Submission]) -> None:
        self._submissions = submissions
        self._by_key: dict[str, set[str]] = defaultdict(set)
        for student, submission in submissions.items():
            for text in filter(None, (student, submission.name, submission.email)):
                self._by_key[id_key(text)].add(student)

    def find(self, text: str) -> str:
        if not text:
            raise Fault("the student is missing. Give the id from grades.csv.")
        if text in self._submissions:
            return text
        matches = sorted(self._by_key.get(id_key(text), ()))
        if len(matches) > 1:
            raise Fault(f"{text} could be {' or '.join(matches)}. Give one of those ids.")
        if not matches:
            fix = "Give the id from grades.csv. Work sent another way must be graded first."
            if nearest := get_close_matches(id_key(text), self._by_key, n=1):
                fix = f"Did you mean {nearest[0]}?"
            raise Fault(f"no submission is from the student {text}. {fix}")
        return matches[0]


def _target(text: str, settings: Settings) -> str:
    """The function that the text names, in any letter case, or else TOTAL."""
    accepted = settings.accepted_names
    if text in accepted:
        return accepted[text]
    for spelling, name in accepted.items():
        if spelling.casefold() == text.casefold():
            return name
    if text.casefold() in ("", "total"):
        return TOTAL
    raise Fault(f"the exercise has no function {text}. {suggest(text, settings.functions)}")


def _score(text: str, target: str, settings: Settings) -> float:
    points = {name: function.points for name, function in settings.functions.items()}
    most = points.get(target, total(list(points.values())))
    score = number(text)
    if score is None or score > most:
        raise Fault(f"the score {text} is not a number from 0 to {most:g}. Give the new score.")
    return tidy(round(score, 2))


def _extension(text: str) -> Extension:
    if text.casefold() == "waived":
        return "waived"
    length = re.fullmatch(r"([\d.,]{1,6}) ?(day|hour)s?", text.casefold())
    if length and (count := number(length[1])):
        return timedelta(**{f"{length[2]}s": count})
    if time := parse_time(text):
        return time
    raise Fault(
        f"cannot tell what the extension {text} means. Write 2027-03-22 23:59, 3 days or waived."
    )


def _in_words(extension: Extension) -> str:
    if extension == "waived":
        return "Staff waived the deadline."
    if isinstance(extension, timedelta):
        hours = extension / timedelta(hours=1)
        count, unit = (hours, "hour") if hours % 24 else (hours / 24, "day")
        return f"Staff granted an extension of {counted(count, unit)}."
    return f"Staff granted an extension until {extension.isoformat(' ', 'minutes')}."
