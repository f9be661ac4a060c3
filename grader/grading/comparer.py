"""Has authors' comparisons run on students' values, confined and under the students' limits."""

from dataclasses import replace
from pathlib import Path

from grader.errors import Fault
from grader.records.observations import Stopped
from grader.records.plain import Json, Malformed
from grader.records.suite import Part, Suite
from grader.running.sandbox.connection import Worker, WorkerGone
from grader.running.sandbox.launcher import Launcher
from grader.running.sandbox.policy import Confinement
from grader.running.worker.protocol import Compare, Question

Decision = bool | Stopped


class Comparer:
    """It has a launcher of its own, so that its worker can run beside a student's."""

    def __init__(self, suite: Suite, confinement: Confinement, inside: Path | None = None) -> None:
        self.suite = replace(suite, parts={})
        self.confinement = confinement
        self.inside = inside
        self.launcher: Launcher | None = None  # most exercises never need one
        self.worker: Worker | None = None

    def decide(self, part: Part, questions: list[Question], time_factor: float) -> list[Decision]:
        """In order, up to and with the first on which the comparison had to be stopped."""
        assert part.comparison
        worker = self._worker()
        worker.ask(Compare(part.comparison, questions), time_factor)
        decisions: list[Decision] = []
        try:
            for _ in questions:
                reply = worker.receive(_decision_or_error)
                if isinstance(reply, str):
                    self.retire()
                    raise Fault(f"The comparison of {part.name} failed: {reply}. Mend it.")
                decisions.append(reply)
        except WorkerGone as gone:
            return [*decisions, gone.stopped]
        worker.rest()
        return decisions

    def retire(self) -> None:
        """Ends the worker, so that one student's values leave nothing behind for the next."""
        if self.worker:
            self.worker.close()

    def close(self) -> None:
        if self.launcher:
            self.launcher.close()

    def _worker(self) -> Worker:
        if self.launcher is None:
            self.launcher = Launcher(self.suite, self.confinement, self.inside)
        if self.worker is None or self.worker.exit_status is not None:
            # A student's machine may lack a listed library that the comparison does not need.
            listed = self.suite.settings.libraries
            libraries = [name for name in listed if name in self.launcher.libraries]
            self.worker = self.launcher.start(("grader.running.worker.comparing", *libraries))
        return self.worker


def _decision_or_error(reply: Json) -> bool | str:
    if not isinstance(reply, bool | str):
        raise Malformed("this is no decision")
    return reply
