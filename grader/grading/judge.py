"""Decides whether an observation is right. It runs no code of a student's or an author's."""

import pickle
from collections.abc import Mapping

from grader.grading.comparer import Comparer, Decision
from grader.grading.equality import same
from grader.grading.stops import SHORT_TIME
from grader.records.observations import Observation, Raised, Returned, Stopped
from grader.records.suite import Part
from grader.records.values import Value
from grader.running.worker.protocol import Question
from grader.running.worker.refusals import GraderRefusal

# No one means these as the answer, although they are subclasses of some that may be.
_ACCIDENTS = ("MemoryError", "NameError", "RecursionError", GraderRefusal.__name__)


class Judge:
    """For one part of one piece of work."""

    def __init__(self, part: Part, comparer: Comparer) -> None:
        self.part = part
        self.comparer = comparer
        self.tolerance = part.settings.tolerance
        self.decisions: dict[
            tuple[int, bytes], Decision
        ] = {}  # the comparison's, by case and value

    @property
    def comparison_stops(self) -> list[Stopped]:
        return [each for each in self.decisions.values() if isinstance(each, Stopped)]

    def wrong_among(self, observations: Mapping[int, Observation]) -> dict[int, Observation]:
        """Those that are wrong, by their case's index."""
        cases = self.part.cases
        differing = {i: each for i, each in observations.items() if each is not cases[i].expected}
        if self.part.comparison:
            self.consult(_returned_values(self.part, differing))
        return {i: each for i, each in differing.items() if not self.accepts(i, each)}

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
                return self._accepts_exception(wanted, raised)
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

    def consult(self, values: Mapping[int, Value]) -> dict[int, Decision]:
        """What the author's comparison says of these values. Each is asked about only once.

        As for a student's own hang, a stop loses its check at once, and later checks get less time.
        """
        keys = {index: (index, _exactly(value)) for index, value in values.items()}
        waiting = [index for index in values if keys[index] not in self.decisions]
        while waiting:
            questions = [self._question(index, values[index]) for index in waiting]
            time_factor = SHORT_TIME if self.comparison_stops else 1
            decisions = self.comparer.decide(self.part, questions, time_factor)
            self.decisions.update(zip(map(keys.__getitem__, waiting), decisions, strict=False))
            last_check = self.part.check_names[waiting[len(decisions) - 1]]
            for index in waiting[len(decisions) :]:
                if self.part.check_names[index] == last_check:
                    self.decisions[keys[index]] = decisions[-1]
            waiting = [index for index in waiting if keys[index] not in self.decisions]
        return {index: self.decisions[key] for index, key in keys.items()}

    def _question(self, index: int, actual: Value) -> Question:
        answered = self.part.cases[index]
        assert isinstance(answered.expected.ending, Returned)
        return Question(index, answered.case, answered.expected.ending.value, actual)

    def _accepts_value(self, index: int, expected: Value, actual: Value) -> bool:
        if self.part.comparison:
            return self.consult({index: actual})[index] is True
        if expected is None and self.part.settings.mutation == "required":
            return True  # the task is the change, so returning the changed value does no harm
        return same(expected, actual, self.tolerance)

    def _accepts_exception(self, wanted: Raised, raised: Raised) -> bool:
        """As `except` would: the same class or a subclass, unless that subclass is ruled out."""
        ruled_out = {*_ACCIDENTS, *self.part.settings.refuse_raises}.difference(wanted.kinds)
        return wanted.kinds[0] in raised.kinds and ruled_out.isdisjoint(raised.kinds)

    def _same_changes(self, one: Observation, other: Observation) -> bool:
        if self.part.settings.mutation == "note":
            return True
        if (
            self.part.settings.mutation == "forbidden"
            and one.changed.keys() != other.changed.keys()
        ):
            return False
        # It is how an argument ends up that counts: 5.0 in place of 5 may be a change, or none.
        for position, change in (other.changed | one.changed).items():
            first, second = (
                each.changed[position].after if position in each.changed else change.before
                for each in (one, other)
            )
            if not same(first, second, self.tolerance):
                return False
        return True


def _returned_values(part: Part, observations: Mapping[int, Observation]) -> dict[int, Value]:
    """For the cases on which both this code and the solution returned."""
    return {
        index: observed.ending.value
        for index, observed in observations.items()
        if isinstance(observed.ending, Returned)
        and isinstance(part.expected(index).ending, Returned)
    }


def _exactly(value: Value) -> bytes:
    """Unlike `==`, this tells 1 from 1.0 and True, as a comparison may."""
    return pickle.dumps(value)
