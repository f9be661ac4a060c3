"""What one run of one function got wrong."""

from dataclasses import dataclass, field
from typing import Any

from grader.grading.judge import Key
from grader.grading.replies import is_outcome
from grader.records.results import Status
from grader.records.suite import CheckCases
from grader.running.worker.interpreter import as_dict

_TIMEOUTS = ("call", "total", "asleep")
_CRASHES = (["MemoryError"], ["SystemExit"])
_WORST_FIRST: tuple[Status, ...] = ("timeout", "crashed", "failed")


def status_of(outcome: dict[str, Any]) -> Status:
    if outcome.get("stopped") in _TIMEOUTS:
        return "timeout"
    return "crashed" if "stopped" in outcome or outcome.get("raised") in _CRASHES else "failed"


@dataclass
class Tally:
    """`wrong` holds outcomes by case. One that ended the worker is {"stopped": reason, ...}."""

    key: Key
    wrong: dict[int, dict[str, Any]] = field(default_factory=dict)
    unknown: set[int] = field(default_factory=set)  # their check was cut short
    failed: set[str] = field(default_factory=set)
    changed: set[int] = field(default_factory=set)  # the positions of arguments that it changed

    def add(self, check: CheckCases, reply: Any) -> bool:
        """Takes a worker's reply for one check. False if that is not a list of outcomes."""
        expected = self.key.function.expected[check.start : check.stop]
        if reply == expected:
            return True
        if type(reply) is not list or len(reply) > len(expected):
            return False
        wrong = {}
        for index, right, outcome in zip(check.indexes, expected, reply, strict=False):
            if outcome != right:
                if not is_outcome(outcome):
                    return False
                outcome = as_dict(outcome)
                self.changed.update(position for position, _ in outcome.get("changed", ()))
                if not self.key.accepts(index, outcome):
                    wrong[index] = outcome
        if len(reply) < len(expected) and not wrong:
            return False
        if wrong:
            self.wrong.update(wrong)
            self.unknown.update(check.indexes[len(reply) :])
            self.failed.add(check.name)
        return True

    def stop(self, check: CheckCases, index: int, outcome: dict[str, Any]) -> None:
        index = index if index in check.indexes else check.start
        self.wrong[index] = outcome
        self.unknown.update(set(check.indexes) - {index})
        self.failed.add(check.name)

    def status(self) -> Status:
        seen = set(map(status_of, self.wrong.values()))
        return next((status for status in _WORST_FIRST if status in seen), "passed")

    def timed_out(self) -> bool:
        return self.status() == "timeout"

    def endless_checks(self) -> set[str]:
        endless = (index for index, outcome in self.wrong.items() if _is_endless(outcome))
        return {self.key.function.check_of(index).name for index in endless}

    def take_over(self, other: "Tally", checks: set[str]) -> None:
        """Counts these checks as they went in another run."""
        for check in self.key.function.checks:
            if check.name in checks:
                self.failed.add(check.name)
                self.wrong.update({i: other.wrong[i] for i in check.indexes if i in other.wrong})
                self.unknown.update(other.unknown.intersection(check.indexes))

    def forget_values(self) -> None:
        """A run beside stand-ins could return or raise their code, so only pass or fail is kept."""
        self.changed.clear()
        for index, outcome in self.wrong.items():
            kept = ("stopped", "raised") if _is_endless(outcome) else ()
            self.wrong[index] = {part: outcome[part] for part in kept if part in outcome}


def _is_endless(outcome: dict[str, Any]) -> bool:
    return "stopped" in outcome or outcome.get("raised") == ["RecursionError"]
