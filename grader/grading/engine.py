"""The one engine behind `grade`, `check`, the kit and the pytest plugin."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from grader.grading.comparer import Comparer
from grader.grading.feedback import summary
from grader.grading.judge import Judge
from grader.grading.stops import Disturbed, require_own_doing
from grader.grading.work_grader import WorkGrader
from grader.grading.workers import Unrunnable, Workers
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
        self.comparer = Comparer(suite, confinement, inside=self.folder)
        try:
            if confinement != UNCONFINED:
                prove(self.launcher, secrets)
        except BaseException:
            self.close()
            raise

    @property
    def folder(self) -> Path:
        """Private to this engine, and removed when it closes."""
        return self.launcher.folder

    def close(self) -> None:
        self.comparer.close()
        self.launcher.close()

    def judge(self, part: str) -> Judge:
        return Judge(self.suite.parts[part], self.comparer)

    def grade(self, work: Work, alone: bool, only: Collection[str] = ()) -> Result:
        """Unless `alone`, raises Disturbed where other work on the machine may be to blame."""

        def read_as(work: Work) -> Result:
            return self._result(work, alone, lambda grader: grader.result(only or self.suite.parts))

        result = read_as(work)
        if work.python2 and not _has_full_marks(result):
            # Much code is valid in both, and no reading of it tells which its author ran.
            return max(result, read_as(replace(work, python2=False)), key=_points)
        return result

    def grade_by_itself(self, work: Work, part: str) -> Result:
        """One part, in a process where no other has run, and with no helper replaced."""
        return self._result(work, True, lambda grader: grader.result_by_itself(part))

    def ungraded(self, file: str, problem: str) -> Result:
        return summary.ungraded(self.suite, file, problem)

    def _result(self, work: Work, alone: bool, grade: Callable[[WorkGrader], Result]) -> Result:
        for _ in range(_RESTARTS):
            judges = {name: self.judge(name) for name in self.suite.parts}
            try:
                result = grade(WorkGrader(self.suite, judges, Workers(self.launcher, work, alone)))
            except Unrunnable as problem:
                return self.ungraded(work.main, str(problem))
            except ConnectionError:
                continue  # a worker could not even start, so it is not the student's doing
            finally:
                self.launcher.end_worker()
                self.comparer.retire()
            for judge in judges.values():
                for stopped in judge.comparison_stops:
                    require_own_doing(stopped, alone)
            return result
        raise Disturbed("Workers keep being killed as they start. Free some memory, and retry.")


def _has_full_marks(result: Result) -> bool:
    statuses = {function["status"] for function in result["functions"]}
    return statuses == {"passed"}


def _points(result: Result) -> float:
    return -1 if result["score"] is None else result["score"]
