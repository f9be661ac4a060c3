"""Grades one piece of work so that one mistake is charged once.

1. Each function runs as it was handed in, helpers before their callers.
2. A function that fails and uses a failing helper runs its failed checks again, with the
   solution's version of that helper standing in. What it passes there is carried.
3. What is still wrong is charged: it costs points, and one such failure is shown.
"""

from collections.abc import Collection

from grader.grading import rules
from grader.grading.evidence import Evidence
from grader.grading.feedback import describing, summary
from grader.grading.feedback.describing import Described
from grader.grading.feedback.reproducing import reproduce
from grader.grading.findings import Findings
from grader.grading.helper_graph import HelperGraph
from grader.grading.judge import Judge
from grader.grading.runner import SHORT_TIME, Runner
from grader.grading.scoring import score
from grader.grading.workers import Workers
from grader.records.results import Result
from grader.records.suite import Suite


class WorkGrader:
    def __init__(self, suite: Suite, judges: dict[str, Judge], workers: Workers) -> None:
        self.suite = suite
        self.judges = judges
        self.workers = workers
        self.runner = Runner(workers)
        self.code = workers.read()
        self.graph = HelperGraph(suite, self.code)
        self.evidence: dict[str, Evidence] = {}  # of the functions that are written
        self.failing: set[str] = set()  # as submitted, whether written or not

    def result(self, wanted: Collection[str]) -> Result:
        needed = {*wanted, *(helper for name in wanted for helper in self.graph.helpers[name])}
        for name in self.graph.helpers_first():
            if name in needed:
                self._run_as_submitted(name)
        reliant = [n for n in self.evidence if n in self.failing and self._failing_helpers(n)]
        # These come first, while the worker that they can be examined in is still there.
        described = {name: self._describe(name) for name in wanted if name not in reliant}
        for name in reliant:
            self._carry(name)
        self._settle_circles()
        charged = self._charged()
        for name in reliant:
            blamed = self.graph.to_blame(name, charged)
            self.evidence[name].faulty_helpers = blamed or self._failing_helpers(name)
        described |= {name: self._describe(name) for name in reliant if name in wanted}
        parts = [described[name] for name in self.graph.in_lab_order(wanted)]
        return summary.graded(self.suite, self.workers.work, self.code, parts)

    def _run_as_submitted(self, name: str) -> None:
        part = self.suite.parts[name]
        callee = self.code.callee(part)
        if callee is None:
            self.failing.add(name)
            return
        helpers = self._failing_helpers(name)
        written = [self.evidence[helper] for helper in helpers if helper in self.evidence]
        will_hang = any(helper.as_submitted.timed_out for helper in written)
        if will_hang or (helpers and self.code.outline.may_leave_state):
            self.workers.retire()  # it will probably fail, and then need a new worker anyway
        findings = self.runner.run(self.judges[name], callee, SHORT_TIME if will_hang else 1)
        broken = rules.broken_rules(part.settings, callee.name, self.code)
        self.evidence[name] = Evidence(self.judges[name], callee, findings, broken)
        if findings.wrong:
            self.failing.add(name)

    def _carry(self, name: str) -> None:
        evidence, outside = self.evidence[name], self.failing - self.graph.circle(name)
        evidence.beside_stand_ins = self._rerun(name, outside, evidence.as_submitted.failed)

    def _settle_circles(self) -> None:
        """Functions that call each other stand in for each other only if one is then at fault.

        Otherwise two that only hand the work back and forth would each be carried by the other.
        """
        charged = self._charged()
        reruns: dict[str, Findings] = {}
        for name in self.graph.in_lab_order(charged):
            if self.graph.circle(name) & charged:
                so_far = self.evidence[name].own_faults
                if rerun := self._rerun(
                    name, self.failing, so_far.failed - so_far.endless_checks()
                ):
                    reruns[name] = rerun
        at_fault = {name for name in charged if name not in reruns or reruns[name].wrong}
        for name, rerun in reruns.items():
            if self.graph.circle(name) & at_fault:
                evidence = self.evidence[name]
                so_far = evidence.own_faults
                evidence.beside_stand_ins = rerun.with_checks_from(so_far, so_far.endless_checks())

    def _rerun(self, name: str, replaced: set[str], checks: set[str]) -> Findings | None:
        """None if there is nothing to run, or none of those helpers can be replaced."""
        stand_ins = self.graph.stand_ins(name, replaced)
        if not (stand_ins and checks):
            return None
        evidence = self.evidence[name]
        return self.runner.run_beside(stand_ins, evidence.judge, evidence.callee, checks)

    def _failing_helpers(self, name: str) -> list[str]:
        return self.graph.in_lab_order(self.graph.helpers[name] & self.failing)

    def _charged(self) -> set[str]:
        """The functions that are unwritten, or wrong by their own fault as far as is known."""
        return {
            name
            for name in self.failing
            if name not in self.evidence or self.evidence[name].own_faults.wrong
        }

    def _describe(self, name: str) -> Described:
        evidence = self.evidence.get(name)
        if evidence is None:
            return describing.unwritten(self.suite.parts[name], self.code, self.suite)
        failure = None
        if evidence.own_faults.wrong:
            evidence.changing_helpers = self._changing_helpers(name)
            failure = reproduce(evidence, self.runner)
        points = score(evidence, self.suite.settings.carried_credit)
        return describing.written(evidence, points, failure, self.code, self.suite)

    def _changing_helpers(self, name: str) -> list[str]:
        passing = sorted(self.graph.helpers[name] - self.failing)
        used = [self.evidence[helper] for helper in passing if helper in self.evidence]
        return [helper.callee.name for helper in used if helper.as_submitted.changed]
