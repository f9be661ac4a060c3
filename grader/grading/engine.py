"""The one engine behind `grade`, `check`, the kit and the pytest plugin."""

from collections.abc import Collection, Sequence
from typing import Any

from grader.grading import scoring
from grader.grading.carrying import Helpers
from grader.grading.evidence import Evidence
from grader.grading.feedback import summary
from grader.grading.findings import Tally
from grader.grading.judge import Key
from grader.grading.runner import REDUCED, Disturbed, Runner, Unrunnable
from grader.grading.student_code import Program
from grader.records.results import FunctionResult, Result
from grader.records.suite import Suite
from grader.records.work import Work
from grader.running.sandbox.launcher import Launcher
from grader.running.sandbox.policy import UNCONFINED, Confinement
from grader.running.sandbox.proof import prove

_EARLIER_CALLS_TRIED = 8
_RESTARTS = 3


class Engine(Launcher):
    def __init__(self, suite: Suite, confinement: Confinement, secrets: Sequence[str] = ()) -> None:
        """Refuses to exist where confinement does not hold. `secrets` are files to try it on."""
        self.keys = {
            name: Key(function, suite.support) for name, function in suite.functions.items()
        }
        super().__init__(suite, confinement)
        try:
            if confinement != UNCONFINED:
                prove(self, secrets)
        except BaseException:
            self.close()
            raise

    def ungraded(self, file: str, problem: str) -> Result:
        return summary.unreadable(self.suite, file, problem)

    def grade(self, submission: Work, alone: bool, only: Collection[str] = ()) -> Result:
        """Unless `alone`, raises Disturbed where other work on the machine may be to blame."""
        for _ in range(_RESTARTS):
            try:
                return _Grading(self, submission, alone).result(only or self.keys)
            except Unrunnable as problem:
                return self.ungraded(submission.main, str(problem))
            except (
                ConnectionError
            ):  # a worker could not even start, so it is not the student's doing
                continue
            finally:
                self.end_worker()
        raise Disturbed("Workers keep being killed as they start. Free some memory, and retry.")


class _Grading:
    def __init__(self, engine: Engine, submission: Work, alone: bool) -> None:
        self.suite, self.keys, self.submission = engine.suite, engine.keys, submission
        self.runner = Runner(engine, submission, alone)
        self.program: Program = self.runner.read()
        self.helpers = Helpers(self.suite, self.program)
        self.seen: dict[str, Evidence] = {}
        self.failing: set[str] = set()

    def result(self, wanted: Collection[str]) -> Result:
        needed = {*wanted, *(helper for name in wanted for helper in self.helpers.used_by[name])}
        for name in self.helpers.in_order():
            if name in needed:
                self._run(name)
        reliant = [name for name in self.seen if name in self.failing and self._faulty(name)]
        # These come first, while the worker that they can be examined in is still there.
        results = {name: self._judge(name) for name in wanted if name not in reliant}
        for name in reliant:
            evidence, outside = self.seen[name], self.failing - self.helpers.circle(name)
            evidence.rerun = self._rerun(name, outside, evidence.run.failed)
        self._settle_circles()
        charged = self._charged()
        for name in reliant:
            self.seen[name].helpers = self.helpers.to_blame(name, charged) or self._faulty(name)
        functions = [results.get(n) or self._judge(n) for n in self.suite.functions if n in wanted]
        return summary.graded(self.suite, self.submission, self.program, functions)

    def _faulty(self, function: str) -> list[str]:
        return self.helpers.in_lab_order(self.helpers.used_by[function] & self.failing)

    def _run(self, function: str) -> None:
        name = self.program.name_of(self.suite.functions[function])
        if name is None:
            self.failing.add(function)
            return
        faulty = self._faulty(function)
        hangs = any(helper in self.seen and self.seen[helper].run.timed_out() for helper in faulty)
        if hangs or (faulty and self.program.outline["may_leave_state"]):
            self.runner.discard_worker()  # it will probably fail, and then need a new one anyway
        tally = self.runner.run(self.keys[function], name, REDUCED if hangs else 1)
        self.seen[function] = Evidence(name, tally)
        if tally.failed:
            self.failing.add(function)

    def _charged(self) -> set[str]:
        return {
            name for name in self.failing if name not in self.seen or self.seen[name].best.failed
        }

    def _rerun(self, function: str, faulty: set[str], checks: set[str]) -> Tally | None:
        stand_ins = self.helpers.stand_ins(function, faulty)
        if not (stand_ins and checks):
            return None
        return self.runner.rerun(self.keys[function], self.seen[function].name, checks, stand_ins)

    def _settle_circles(self) -> None:
        """Functions that call each other stand in for each other only if one is then at fault."""
        charged, reruns = self._charged(), {}
        for name in self.helpers.in_lab_order(charged):
            if self.helpers.circle(name) & charged:
                so_far = self.seen[name].best
                endless = so_far.endless_checks()  # there they only hand the work back and forth
                if rerun := self._rerun(name, self.failing, so_far.failed - endless):
                    reruns[name] = rerun, so_far, endless
        at_fault = {name for name in charged if name not in reruns or reruns[name][0].failed}
        for name, (rerun, so_far, endless) in reruns.items():
            if self.helpers.circle(name) & at_fault:
                rerun.take_over(so_far, endless)
                self.seen[name].rerun = rerun

    def _judge(self, function: str) -> FunctionResult:
        evidence = self.seen.get(function)
        if evidence is None:
            return scoring.unwritten(self.suite.functions[function], self.program, self.suite)
        mistake = None
        if evidence.best.failed:
            used = (self.seen.get(name) for name in sorted(self.helpers.used_by[function]))
            evidence.meddlers = [x.name for x in used if x and x.run.changed and not x.run.failed]
            mistake = evidence.mistake()
            evidence.shown = self._reproduce(evidence, evidence.case_to_show(mistake))
        return scoring.written(evidence, mistake, self.program, self.suite)

    def _reproduce(self, evidence: Evidence, index: int) -> tuple[list[int], dict[str, Any]]:
        """The fewest calls that show the failure in a fresh module, and the last one's details."""
        run = evidence.run
        key, first_time = run.key, run.wrong.get(index)
        if first_time and ("stopped" in first_time or first_time.get("raised") == ["MemoryError"]):
            return [index], first_time

        def examine(indexes: list[int]) -> dict[str, Any]:
            return self.runner.examine(
                key, evidence.name, indexes, REDUCED if run.timed_out() else 1
            )

        outcome = examine([index])
        if first_time and not key.alike(first_time, outcome):
            self.runner.discard_worker()  # other functions' leftovers may be to blame
            outcome = examine([index])
        if not key.accepts(index, outcome):
            return [index], outcome
        index = min(run.wrong)
        earlier = [[each] for each in reversed(range(index))][:_EARLIER_CALLS_TRIED]
        for before in (*earlier, list(range(index))):
            if not key.accepts(index, outcome := examine([*before, index])):
                return [*before, index], outcome
        return [index], run.wrong[index]
