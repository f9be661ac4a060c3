"""All that was seen of one function that the student wrote."""

from dataclasses import dataclass, field

from grader.grading.findings import Findings
from grader.grading.judge import Judge
from grader.grading.workers import Conditions
from grader.records.suite import Part
from grader.running.worker.protocol import Callee


@dataclass(frozen=True)
class BrokenRules:
    """Each list holds entries of the setting that it is named after."""

    must_call: list[str] = field(default_factory=list)
    must_not_use: list[str] = field(default_factory=list)
    should_call: list[str] = field(default_factory=list)

    @property
    def earn_nothing(self) -> bool:
        return bool(self.must_call or self.must_not_use)


@dataclass
class Evidence:
    judge: Judge
    callee: Callee
    as_submitted: Findings
    conditions: Conditions  # under which its own faults were found
    beside_stand_ins: Findings | None = None  # of the checks that it failed as submitted
    broken_rules: BrokenRules = field(default_factory=BrokenRules)
    faulty_helpers: list[str] = field(default_factory=list)
    changing_helpers: list[str] = field(default_factory=list)  # right, but change their arguments

    @property
    def part(self) -> Part:
        return self.judge.part

    @property
    def own_faults(self) -> Findings:
        """What costs points. A check that passed as submitted is never run again."""
        return self.beside_stand_ins or self.as_submitted
