"""What passes between a grading run and the gradebook side."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.exercise.model import Settings
from grader.results import Result
from grader.submissions.model import Submission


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
