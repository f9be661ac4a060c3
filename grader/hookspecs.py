"""Every hook. The docstrings are the contract."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from grader.authoring.decorators import Check, Function, Mistake
    from grader.course.graded import Graded
    from grader.course.handins.layout import Layout
    from grader.doors.batch.job import Done, Job, Task
    from grader.records.settings import Exercise
    from grader.running.sandbox.policy import Confinement

hookspec = pluggy.HookspecMarker("labgrader")
hookimpl = pluggy.HookimplMarker("labgrader")

BUILD_HOOKS = ("reference", "checks", "mistakes", "compare", "explain")


@hookspec
def grader_exercises() -> Iterable[Path]:
    """Folders, each with an exercise.toml, that commands accept by name."""


@hookspec(firstresult=True)
def grader_reference(exercise: Exercise, function: str) -> Function | None:
    """The right version of a graded function: a `def` at the top level of a file."""


@hookspec
def grader_checks(exercise: Exercise, function: str) -> Iterable[Check] | None:
    """Named sources of cases. With none from any plugin, cases come from the type hints."""


@hookspec
def grader_mistakes(exercise: Exercise, function: str) -> Iterable[Mistake] | None:
    """Known wrong versions of a function, with their hints."""


@hookspec(firstresult=True)
def grader_compare(exercise: Exercise, function: str) -> Callable[..., bool] | None:
    """`accept(actual, expected, *arguments)`, in place of equality. Its source is public."""


@hookspec(firstresult=True)
def grader_explain(exercise: Exercise, function: str) -> Function | None:
    """`explain(expected, *arguments)`, which yields text and drawings for one case."""


@hookspec
def grader_layouts() -> Iterable[Layout]:
    """Ways in which a folder or zip says whose each file is. The first to claim a file has it."""


@hookspec
def grader_export(graded: Graded) -> dict[str, bytes] | None:
    """Files to write into the output folder after a run, by name."""


@hookspec(firstresult=True)
def grader_confine() -> Confinement | None:
    """How workers are confined on this machine. The probe must still find that it holds."""


@hookspec(firstresult=True)
def grader_execute(job: Job, tasks: Iterable[Task]) -> Iterator[Done] | None:
    """Yield `job.run(task)` for each task, in any order and from any process or machine.

    Afterwards, call `job.release()` wherever tasks ran.
    """
