"""The one engine behind `grade`, `check`, the kit and the pytest plugin."""

from collections.abc import Collection, Sequence
from pathlib import Path

from grader.grading.feedback import summary
from grader.grading.judge import Judge
from grader.grading.work_grader import WorkGrader
from grader.grading.workers import Disturbed, Unrunnable, Workers
from grader.records.results import Result
from grader.records.suite import Suite
from grader.records.work import Work
from grader.running.sandbox.launcher import Launcher
from grader.running.sandbox.policy import UNCONFINED, Confinement
from grader.running.sandbox.proof import prove

_RESTARTS = 3


class Engine:
    def __init__(self, suite: Suite, confinement: Confinement, secrets: Sequence[str] = ()) -> None:
        """Refuses to exist where confinement does not hold. `secrets` are files to try it on."""
        self.suite = suite
        self.launcher = Launcher(suite, confinement)
        try:
            if confinement != UNCONFINED:
                prove(self.launcher, secrets)
        except BaseException:
            self.launcher.close()
            raise

    @property
    def folder(self) -> Path:
        """Private to this engine, and removed when it closes."""
        return self.launcher.folder

    def close(self) -> None:
        self.launcher.close()

    def judge(self, part: str) -> Judge:
        return Judge(self.suite.parts[part], self.suite.support)

    def grade(self, work: Work, alone: bool, only: Collection[str] = ()) -> Result:
        """Unless `alone`, raises Disturbed where other work on the machine may be to blame."""
        for _ in range(_RESTARTS):
            try:
                judges = {name: self.judge(name) for name in self.suite.parts}
                grader = WorkGrader(self.suite, judges, Workers(self.launcher, work, alone))
                return grader.result(only or self.suite.parts)
            except Unrunnable as problem:
                return self.ungraded(work.main, str(problem))
            except ConnectionError:
                continue  # a worker could not even start, so it is not the student's doing
            finally:
                self.launcher.end_worker()
        raise Disturbed("Workers keep being killed as they start. Free some memory, and retry.")

    def ungraded(self, file: str, problem: str) -> Result:
        return summary.ungraded(self.suite, file, problem)
