"""What an export is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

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
    # The ids of each student's rows, for those whom their own LMS's gradebook has told of.
    row_ids: dict[str, list[str]]

    @cached_property
    def rows_taken(self) -> set[str]:
        return {row for rows in self.row_ids.values() for row in rows}
