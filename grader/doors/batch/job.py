"""The work that an executor spreads over processes or machines. It needs no shared disk."""

import json
import os
import threading
from dataclasses import dataclass, field
from typing import Any

from grader.authoring.build.cache import grader_digest, require_libraries
from grader.course.gradebook.apply import apply_ruling
from grader.course.gradebook.model import Ruling
from grader.course.handins.submission import Submission
from grader.course.store import Version, pack
from grader.course.submitting import grade_submission, with_identity
from grader.doors.pages.rendering import Pages
from grader.errors import Fault
from grader.grading.engine import Engine
from grader.grading.workers import Disturbed
from grader.records.results import Result, brief
from grader.records.suite import Suite
from grader.running.sandbox.policy import Confinement

# An engine serves one thread. Jobs are pickled on their way to it, so they cannot hold it.
_engines: dict[tuple[str, int, int], Engine] = {}
_pages: dict[str, Pages] = {}


@dataclass(frozen=True)
class Task:
    submission: Submission
    report: str
    ruling: Ruling | None
    memory: dict[str, Any]
    inputs: dict[str, Any]
    cause: str
    graded: Result | None  # where the grade stands, and only what is said about it has changed


# None stands for a task that was disturbed, and has to run again alone.
Done = Version | None


@dataclass(frozen=True)
class Job:
    suite: Suite
    confinement: Confinement
    secrets: list[str]
    jobs: int  # how many tasks may run at once
    alone: bool = False
    grader: str = field(default_factory=grader_digest)
    id: str = field(default_factory=lambda: os.urandom(8).hex())

    def run(self, task: Task) -> Done:
        submission = task.submission
        try:
            graded = task.graded or grade_submission(self.engine(), submission, self.alone)
        except Disturbed:
            return None
        result: Result = {**with_identity(graded, submission), "report": task.report}
        result = apply_ruling(result, task.ruling, submission.digest, task.memory)
        return Version(
            student=submission.student,
            cause=task.cause,
            score=result["score"],
            inputs=task.inputs,
            memory=task.memory,
            brief=json.dumps(brief(result)),
            graded=pack(json.dumps(graded).encode()),
            result=pack(json.dumps(result).encode()),
            page=pack(self.pages().report(result)),
        )

    def pages(self) -> Pages:
        return _pages.get(self.id) or _pages.setdefault(self.id, Pages(self.suite))

    def engine(self) -> Engine:
        """Wherever this runs, it first proves that it will grade safely and alike."""
        key = (self.id, os.getpid(), threading.get_ident())
        if key not in _engines:
            if grader_digest() != self.grader:
                raise Fault(
                    f"One machine has labgrader {grader_digest()}, and another {self.grader}. "
                    "Install the same versions on all of them."
                )
            require_libraries(self.suite.settings.libraries)
            _engines[key] = Engine(self.suite, self.confinement, self.secrets)
        return _engines[key]

    def release(self) -> None:
        """Ends what this process holds for the job. An executor calls it wherever tasks ran."""
        release(self.id)


def release(job_id: str) -> None:
    _pages.pop(job_id, None)
    for key in [key for key in _engines if key[:2] == (job_id, os.getpid())]:
        _engines.pop(key).close()


def working_folders() -> list[str]:
    return [str(engine.folder) for key, engine in _engines.items() if key[1] == os.getpid()]
