"""What one run of one part got wrong."""

from collections.abc import Container
from dataclasses import dataclass, field

from grader.records.observations import Observation, Raised, Stopped, Withheld
from grader.records.results import Status
from grader.records.suite import Part

_WORST_FIRST: tuple[Status, ...] = ("timeout", "crashed", "failed")


def status_of(wrong: Observation) -> Status:
    if wrong.timed_out:
        return "timeout"
    if is_cut_short(wrong) or wrong.raised("SystemExit"):
        return "crashed"
    return "failed"


def is_cut_short(observed: Observation) -> bool:
    """Whether it reached a limit of time or memory, or lost its process."""
    return isinstance(observed.ending, Stopped) or observed.raised("MemoryError")


@dataclass
class Findings:
    part: Part
    wrong: dict[int, Observation] = field(default_factory=dict)  # by the case's index
    untried: set[int] = field(default_factory=set)  # cases of a check that was cut short
    changed: set[int] = field(default_factory=set)  # the positions of arguments that it changed

    @property
    def failed(self) -> set[str]:
        """The names of the checks that it failed."""
        names = self.part.check_names
        return {names[index] for index in self.wrong}

    @property
    def status(self) -> Status:
        seen = set(map(status_of, self.wrong.values()))
        return next((status for status in _WORST_FIRST if status in seen), "passed")

    @property
    def timed_out(self) -> bool:
        return any(observed.timed_out for observed in self.wrong.values())

    def always_raises(self, exception: str) -> bool:
        raising = sum(observed.raised(exception) for observed in self.wrong.values())
        return raising == len(self.part.cases)

    def endless_checks(self) -> set[str]:
        """The checks in which it was stopped, or recursed without end."""
        names = self.part.check_names
        return {names[index] for index, observed in self.wrong.items() if _is_endless(observed)}

    def with_checks_from(self, other: "Findings", checks: Container[str]) -> "Findings":
        """These findings, and how those checks went in another run."""
        names = self.part.check_names
        wrong = {index: each for index, each in other.wrong.items() if names[index] in checks}
        untried = {index for index in other.untried if names[index] in checks}
        return Findings(self.part, self.wrong | wrong, self.untried | untried, self.changed)

    def withheld(self) -> "Findings":
        """Only which cases failed, and whether endlessly. Nothing that the code chose is kept."""
        wrong = {}
        for index, observed in self.wrong.items():
            if isinstance(observed.ending, Stopped):
                wrong[index] = Observation(Stopped(observed.ending.reason))
            elif observed.raised("RecursionError"):
                wrong[index] = Observation(Raised("RecursionError"))
            else:
                wrong[index] = Observation(Withheld())
        return Findings(self.part, wrong, self.untried)


def _is_endless(observed: Observation) -> bool:
    return isinstance(observed.ending, Stopped) or observed.raised("RecursionError")
