"""The students in the gradebook who handed in nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.course.gradebook.cells import read_cell
from grader.course.gradebook.row_matching import MatchedGradebook
from grader.course.handins.submission import Submission
from grader.course.tables.names import id_key, name_key, name_keys


@dataclass(frozen=True)
class Absentee:
    id: str  # of their row
    name: str
    section: str
    group: str
    grade: str  # what the gradebook has for them, if anything
    has_work: bool  # the gradebook dates an attempt, which no download has held


def absent_from(matched: MatchedGradebook) -> list[Absentee]:
    return [
        Absentee(
            id=row.id,
            name=row.name,
            section=row.section,
            group=row.group,
            grade=read_cell(matched.gradebook, row, {}).text,
            has_work=bool(row.attempt and row.attempt.submitted not in ("", "-")),
        )
        for row in matched.unclaimed
    ]


def still_absent(absent: list[Absentee], arrivals: Iterable[Submission]) -> list[Absentee]:
    """For a late batch with no gradebook, where only ids and names show who has now come."""
    ids, names = set(), set()
    for submission in arrivals:
        ids.add(id_key(submission.given_id))
        names.add(name_key(submission.name or submission.given_id))
    names.discard("")

    def has_come(absentee: Absentee) -> bool:
        own = {*name_keys(absentee.name), name_key(absentee.group)}
        return id_key(absentee.id) in ids or bool(own & names)

    return [absentee for absentee in absent if not has_come(absentee)]
