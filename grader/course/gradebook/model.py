"""What passes between a grading run and the gradebook side."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from grader.course.handins.submission import Submission
from grader.records.results import Result
from grader.records.settings import Settings


@dataclass(frozen=True)
class Graded:
    """Everyone in an output folder, after a run. The callables take a student's id."""

    settings: Settings
    folder: Path
    results: list[Result]  # brief ones: no examples or code
    submissions: dict[str, Submission]  # without their files
    full_result: Callable[[str], Result]
    files: Callable[[str], dict[str, bytes]]
    page: Callable[[str], bytes]
    memory: dict[str, Any] = field(default_factory=dict)  # as `rulings` and `fill` left it


class Override(TypedDict):
    score: float
    comment: str


class Penalty(TypedDict):
    amount: float
    percent: bool  # of the maximum score; otherwise points


class Ruling(TypedDict, total=False):
    """What a person, the deadline and the gradebook say about one student. It is JSON."""

    overrides: dict[str, Override]  # by function, or TOTAL
    remarks: list[str]  # for the student
    attention: list[str]
    late: str  # how late, in words
    penalty: Penalty
    section: str
    name: str


TOTAL = "the total"  # no function can have this name
