"""Chooses the failure to show, and makes it happen again for its details."""

from dataclasses import dataclass

from grader.grading.evidence import Evidence
from grader.grading.feedback.known_mistakes import known_mistake
from grader.grading.findings import is_cut_short, status_of
from grader.grading.runner import Runner
from grader.grading.stops import SHORT_TIME
from grader.records.observations import Observation, Raised
from grader.records.suite import KnownMistake

_EARLIER_CALLS_TRIED = 8


@dataclass(frozen=True)
class Failure:
    calls: list[int]  # the cases that it takes to see it, in order: nearly always just one
    observed: Observation  # of the last
    mistake: KnownMistake | None


def reproduce(evidence: Evidence, runner: Runner) -> Failure:
    """The fewest calls that show a failure of the function's own, in a fresh module."""
    judge, run = evidence.judge, evidence.as_submitted
    mistake = known_mistake(evidence)
    index = _case_to_show(evidence, mistake)
    first_time = run.wrong.get(index)
    if first_time and is_cut_short(first_time):
        return Failure([index], first_time, mistake)

    def examine(calls: list[int], afresh: bool = True) -> Observation:
        if afresh:
            runner.workers.retire()
        return runner.examine(evidence.callee, calls, SHORT_TIME if run.timed_out else 1)

    observed = examine([index], afresh=False)
    if not (first_time and judge.alike(first_time, observed)):  # earlier calls may be to blame
        observed = examine([index])
    if not judge.accepts(index, observed):
        return Failure([index], observed, mistake)
    # It is right on its own, so an earlier call must have left something behind.
    index = min(run.wrong)
    single_calls = [[earlier] for earlier in reversed(range(index))][:_EARLIER_CALLS_TRIED]
    for before in (*single_calls, list(range(index))):
        observed = examine([*before, index])
        if not judge.accepts(index, observed):
            return Failure([*before, index], observed, mistake)
    return Failure([index], run.wrong[index], mistake)


def _case_to_show(evidence: Evidence, mistake: KnownMistake | None) -> int:
    """The smallest that is the function's own fault, and that fits its status and hint."""
    part, run, own = evidence.part, evidence.as_submitted, evidence.own_faults.wrong
    status = evidence.own_faults.status

    def hides_a_missing_return(index: int) -> bool:
        must_raise = isinstance(part.expected(index).ending, Raised)
        return must_raise and index in run.wrong and run.wrong[index].returned_none

    return min(
        {*run.wrong, *run.untried.intersection(own)},
        key=lambda index: (
            index not in own,
            mistake is not None and index not in mistake.wrong,
            index in own and status_of(own[index]) != status,
            hides_a_missing_return(index),
            part.cases[index].case.size,
            index,
        ),
    )
