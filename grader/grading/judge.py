"""Decides whether an observation is right. It runs no student's code."""

from grader.grading.equality import same
from grader.records.observations import Observation, Raised, Returned
from grader.records.suite import Part
from grader.records.values import Value
from grader.running.worker import comparing


class Judge:
    """For one part."""

    def __init__(self, part: Part, support: dict[str, str]) -> None:
        self.part = part
        self.support = support
        self.tolerance = part.settings.tolerance

    def accepts(self, index: int, observed: Observation) -> bool:
        expected = self.part.expected(index)
        if observed is expected:
            return True
        return self.accepts_ending(index, observed) and self._same_changes(expected, observed)

    def accepts_ending(self, index: int, observed: Observation) -> bool:
        """Whether it returned or raised rightly, whatever became of its arguments."""
        match self.part.expected(index).ending, observed.ending:
            case Returned(expected), Returned(actual):
                return self._accepts_value(index, expected, actual)
            case Raised() as wanted, Raised() as raised:
                return wanted.kinds[0] in raised.kinds
        return False

    def alike(self, one: Observation, other: Observation) -> bool:
        """Whether two wrong observations are wrong in the same way."""
        match one.ending, other.ending:
            case Returned(first), Returned(second):
                # Two opaque values are never the same answer, but can be the same mistake.
                is_same = first == second or same(first, second, self.tolerance)
                return is_same and self._same_changes(one, other)
            case Raised() as raised, Raised() as also_raised:
                return raised.kinds == also_raised.kinds
        return False

    def author_accepts(self, index: int, expected: Value, actual: Value) -> bool:
        assert self.part.comparison
        case = self.part.cases[index].case
        return comparing.accepts(self.part.comparison, self.support, case, expected, actual)

    def _accepts_value(self, index: int, expected: Value, actual: Value) -> bool:
        if expected is None and self.part.settings.mutation == "required":
            return True  # the task is the change, so returning the changed value does no harm
        if self.part.comparison:
            return expected == actual or self.author_accepts(index, expected, actual)
        return same(expected, actual, self.tolerance)

    def _same_changes(self, one: Observation, other: Observation) -> bool:
        if self.part.settings.mutation == "note":
            return True
        return one.changed.keys() == other.changed.keys() and all(
            same(value, other.changed[position], self.tolerance)
            for position, value in one.changed.items()
        )
