"""Which rows of a gradebook belong to which submission. A doubtful match is no match."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from grader.course.gradebook.formats.base import Export, Row
from grader.course.gradebook.names import could_be, id_key, name_key, name_keys
from grader.course.handins.submission import Submission
from grader.errors import Fault

# These number their users for themselves, so an equal number elsewhere is a coincidence.
_OWN_NUMBERS = ("moodle", "canvas", "brightspace")
_SEPARATOR = re.compile(r"[-_ ]")
LINK_ADVICE = 'Give the row in the adjustments, under "gradebook id".'


@dataclass
class Matches:
    rows: dict[str, list[Row]] = field(default_factory=dict)  # several for a team
    doubts: dict[str, str] = field(default_factory=dict)


def match(
    export: Export, submissions: Mapping[str, Submission], links: Mapping[str, list[str]], stem: str
) -> Matches:
    """`links` are rows that the TA chose, and `stem` starts the names of students' files."""
    index = _Index(export, submissions.values(), stem)
    matches = Matches()
    linked = {student: [index.linked(student, i) for i in ids] for student, ids in links.items()}
    spoken_for = {row for rows in linked.values() for row in rows}
    for student, submission in submissions.items():
        team = index.team(submission)
        rows = [row for row in team or index.candidates(submission) if row not in spoken_for]
        if student in linked:
            matches.rows[student] = list(dict.fromkeys(linked[student]))
        elif len(rows) == 1 or (team and rows):
            matches.rows[student] = rows
            if doubt := _maybe_group(export, submission, rows[0]):
                matches.doubts[student] = doubt
        else:
            matches.doubts[student] = _unmatched(export, submission, rows)
    _drop_shared_rows(matches)
    return matches


def _maybe_group(export: Export, submission: Submission, row: Row) -> str | None:
    if submission.layout == export.lms == "canvas" and not could_be(submission.name, row.name):
        return (
            f"This may be a group's work, but only the row of {row.label} is filled. "
            'Give every member\'s row in the adjustments, under "gradebook id".'
        )
    return None


def _unmatched(export: Export, submission: Submission, rows: list[Row]) -> str:
    if rows:
        return f"It fits the gradebook rows {' and '.join(r.label for r in rows)}. {LINK_ADVICE}"
    if submission.layout == "brightspace" and not any(row.name for row in export.rows[:1]):
        return "It has no row in the gradebook. Export the grades with first and last names."
    return f"It has no row in the gradebook. {LINK_ADVICE}"


def _drop_shared_rows(matches: Matches) -> None:
    claimants: dict[Row, list[str]] = defaultdict(list)
    for student, rows in matches.rows.items():
        for row in rows:
            claimants[row].append(student)
    for row, students in claimants.items():
        for student in students if len(students) > 1 else []:
            matches.rows[student].remove(row)
            matches.doubts[student] = (
                f"{len(students)} submissions fit the gradebook row of {row.label}, "
                f"so it was not filled. {LINK_ADVICE}"
            )


class _Index:
    def __init__(self, export: Export, submissions: Iterable[Submission], stem: str) -> None:
        self._lms = export.lms
        self._by_id = _grouped((id_key(row.id), row) for row in export.rows)
        self._by_other_id = _grouped((k, row) for row in export.rows for k in _other_keys(row))
        self._by_name = _grouped((k, row) for row in export.rows for k in name_keys(row.name))
        self._by_group = _grouped((name_key(row.group), row) for row in export.rows)
        self._prefixes = {stem.casefold(), *_common_prefixes(submissions)}

    def linked(self, student: str, row_id: str) -> Row:
        rows = self._by_any_id(row_id)
        if len(rows) != 1:
            raise Fault(
                f"The adjustments give {student} the gradebook id {row_id}, which fits "
                f"{len(rows)} rows of the gradebook. Give an id that only one row has."
            )
        return rows[0]

    def team(self, submission: Submission) -> list[Row]:
        """Moodle names a team's folder with the group's number, which is no participant's."""
        is_moodle = submission.layout == self._lms == "moodle"
        return self._by_group.get(name_key(submission.name), []) if is_moodle else []

    def candidates(self, submission: Submission) -> list[Row]:
        if not submission.from_lms:
            return self._for_file_name(submission.given_id)
        if submission.layout == self._lms != "brightspace":
            rows = self._by_id.get(id_key(submission.given_id), [])
            if self._lms == "moodle":  # its numbers start afresh in each assignment
                is_blind = submission.name.casefold() == "participant"
                return [row for row in rows if is_blind or could_be(submission.name, row.name)]
            return [row for row in rows if not row.group or could_be(submission.name, row.name)]
        # Some sites put the student number into the name.
        ids = [submission.email, *re.findall(r"\d{5,}", submission.name)]
        if submission.layout not in _OWN_NUMBERS:
            ids.insert(0, submission.given_id)
        for key in map(id_key, ids):
            rows = self._by_other_id.get(key, [])
            if rows and ("@" in key or could_be(submission.name, rows[0].name)):
                return rows
        return self._by_name.get(name_key(submission.name), [])

    def _by_any_id(self, text: str) -> list[Row]:
        key = id_key(text)
        return list(dict.fromkeys(self._by_id.get(key, []) + self._by_other_id.get(key, [])))

    def _for_file_name(self, name: str) -> list[Row]:
        cuts = [
            cut
            for cut in _SEPARATOR.finditer(name)
            if name[: cut.start()].casefold() in self._prefixes
        ]
        for rest in [name, *(name[cut.end() :] for cut in cuts)]:
            if rows := self._by_any_id(rest) or self._by_name.get(name_key(rest)):
                return rows
        return []


def _other_keys(row: Row) -> set[str]:
    return {id_key(key) for other in row.other_ids for key in (other, other.partition("@")[0])}


def _grouped(pairs: Iterable[tuple[str, Row]]) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for key, row in pairs:
        if key:
            rows[key].append(row)
    return dict(rows)


def _common_prefixes(submissions: Iterable[Submission]) -> list[str]:
    """What most names start with, as cloned repositories do with the assignment's name."""
    names = [s.given_id.casefold() for s in submissions if not s.from_lms]
    counts = Counter(name[: cut.start()] for name in names for cut in _SEPARATOR.finditer(name))
    return [prefix for prefix, count in counts.items() if count > max(1, len(names) / 2)]
