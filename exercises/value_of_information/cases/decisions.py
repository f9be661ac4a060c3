"""Cases for expected utility and the value of information."""

from collections.abc import Sequence
from itertools import permutations
from random import Random
from typing import Any

from grader import Lookup, check, solution

from .drawing import (
    ACTIONS,
    STATES,
    Cases,
    Distribution,
    Rewards,
    distribution,
    likelihoods,
    nested,
    pick,
    rewards,
    rotated,
)

Tests = dict[str, Distribution]


def problem(
    rng: Random, size: int, choices: int, low: int = 1, high: int = 99
) -> tuple[Distribution, Rewards, list[str]]:
    states, actions = pick(rng, STATES, size), pick(rng, ACTIONS, choices)
    return distribution(rng, states), rewards(rng, states, actions, low, high), actions


def jumbled(table: Rewards) -> Rewards:
    """The same rewards, with the states and each state's actions in other orders."""
    return rotated({state: rotated(row, n + 1) for n, (state, row) in enumerate(table.items())})


def best(belief: Distribution, table: Rewards, actions: Sequence[str]) -> str | None:
    """The action that beats every other by a clear margin, if one does."""
    utility = {action: solution.getEU(action, belief, table) for action in actions}
    leaders = [action for action in actions if utility[action] > max(utility.values()) - 0.123456]
    return leaders[0] if len(leaders) == 1 else None


def decision(
    rng: Random,
    size: int,
    choices: int,
    winner: int,
    seen: int | None,
    low: int = 1,
    high: int = 99,
) -> tuple[Any, ...]:
    """A case for getMaxEUFull. The action at `winner` is best, and only after what was `seen`.

    It is not the best in every state, so that choosing before averaging gives another answer.
    """
    while True:
        prior, table, actions = problem(rng, size, choices, low, high)
        test = likelihoods(rng, list(prior), 2 if seen is None else max(2, seen + 1))
        evidence = None if seen is None else list(test)[seen]
        belief = prior if evidence is None else solution.getPosterior(prior, test[evidence])
        chosen = actions[winner]
        dominant = all(row[chosen] == max(row.values()) for row in table.values())
        unmoved = evidence is not None and best(prior, table, actions) in (chosen, None)
        trivial = size == 1 or choices == 1
        if best(belief, table, actions) == chosen and (trivial or not (dominant or unmoved)):
            return evidence, prior, test, table, actions


def every_ranking(rng: Random, seen: int | None) -> Cases:
    """One decision, with the best, middle and worst of its actions listed in every order."""
    evidence, prior, test, table, actions = decision(rng, 2, 3, 0, seen)
    for order in permutations(actions):
        listed = {state: {a: row[a] for a in order} for state, row in table.items()}
        yield evidence, prior, test, listed, list(order)


@check("getEU", "any number of states and actions", weight=2)
def any_table(rng: Random) -> Cases:
    for size, choices, at in (1, 1, 0), (2, 2, 0), (2, 3, 2), (3, 2, 1), (4, 4, 3), (6, 1, 0):
        belief, table, actions = problem(rng, size, choices)
        yield actions[at], belief, table
    # With actions named after states, as the wells are, reading the table sideways raises no error.
    states = pick(rng, STATES, 3)
    yield states[1], distribution(rng, states), rewards(rng, states, states)
    states, actions = nested(rng, STATES), nested(rng, ACTIONS)
    for action in actions[:2]:
        yield action, distribution(rng, states), rewards(rng, states, actions)


@check("getEU", "negative, zero and fractional rewards", weight=2)
def any_reward(rng: Random) -> Cases:
    belief, table, (action, _) = problem(rng, 2, 2, -99, -1)
    yield action, belief, table
    for column in (-7, 3, 5), (0, 4, 0), (0.0137, -0.25, 1.5):
        belief, table, (_, action) = problem(rng, 3, 2)
        for row, factor in zip(table.values(), column, strict=True):
            row[action] = round(row[action] * factor, 4)
        yield action, belief, table
    # Equal terms, after a state that is ruled out.
    belief, table, (action, _) = problem(rng, 3, 2)
    a, b, c = belief
    yield action, {a: 0, b: 0.5, c: 0.5}, table | {c: dict(table[b])}


@check("getEU", "states and actions listed in different orders")
def utility_in_any_order(rng: Random) -> Cases:
    for size, choices in (2, 2), (3, 3), (3, 2):
        belief, table, actions = problem(rng, size, choices)
        yield actions[0], belief, jumbled(table)


@check("getMaxEUFull", "the best action after evidence", weight=3)
def after_evidence(rng: Random) -> Cases:
    for size, choices, winner, seen in (
        *((2, 2, 0, 1), (2, 2, 1, 0), (2, 3, 1, 2), (3, 5, 4, 1), (5, 2, 0, 0)),
        *((2, 1, 0, 0), (1, 2, 1, 1)),
    ):
        yield decision(rng, size, choices, winner, seen)
    yield from every_ranking(rng, 0)
    # Two actions tie for best.
    evidence, prior, test, table, (first, second, third) = decision(rng, 2, 3, 0, 0)
    tie = {state: row | {third: row[first]} for state, row in table.items()}
    yield evidence, prior, test, tie, [first, second, third]
    # The last action wins by a hair.
    close = {state: row | {third: row[first] + 0.0001} for state, row in table.items()}
    yield evidence, prior, test, close, [first, second, third]
    # The evidence rules a state out.
    evidence, prior, test, table, actions = decision(rng, 3, 2, 0, 0)
    for kind, row in test.items():
        row[next(iter(prior))] = 0 if kind == evidence else 1
    yield evidence, prior, test, table, actions


@check("getMaxEUFull", "no evidence", weight=3)
def before_evidence(rng: Random) -> Cases:
    for size, choices, winner in (2, 2, 0), (3, 4, 3):
        yield decision(rng, size, choices, winner, None)
    yield from every_ranking(rng, None)
    # Code often has a separate loop for this case, which can have the other checks' faults.
    yield decision(rng, 2, 2, 1, None, -99, -1)
    evidence, prior, test, table, actions = decision(rng, 3, 2, 0, None)
    yield evidence, prior, test, jumbled(table), actions


@check("getMaxEUFull", "negative rewards", weight=2)
def losses(rng: Random) -> Cases:
    yield decision(rng, 2, 2, 0, 0, -99, -1)
    yield decision(rng, 2, 3, 2, 1, -99, 40)
    # Far below a large negative number that stands in for minus infinity.
    yield decision(rng, 2, 2, 1, 1, -90_000_000, -20_000_000)
    # Doing nothing, for exactly 0, is best.
    evidence, prior, test, table, actions = decision(rng, 2, 3, 0, 0, -99, -1)
    free = {state: row | {actions[1]: 0} for state, row in table.items()}
    yield evidence, prior, test, free, actions


@check("getMaxEUFull", "states and actions listed in different orders", weight=2)
def maximum_in_any_order(rng: Random) -> Cases:
    for size, choices in (2, 2), (3, 3):
        evidence, prior, test, table, actions = decision(rng, size, choices, 0, 1)
        turned = {kind: rotated(row) for kind, row in test.items()}
        yield evidence, prior, turned, table, actions
        yield evidence, prior, test, jumbled(table), actions


def pricing(prior: Distribution, test: Tests, table: Rewards) -> tuple[Any, ...]:
    """A case for getValueOfInformationFull, whose two functions come from one model."""
    actions = list(next(iter(table.values())))
    # Rounding keeps the shown values short, and the same whichever way Python sums floats.
    marginals = {e: round(solution.getMarginalOfData(prior, test[e]), 12) for e in test}
    utilities = {
        e: round(solution.getMaxEUFull(e, prior, test, table, actions), 11) for e in [None, *test]
    }
    return prior, list(test), Lookup(marginals), Lookup(utilities)


def worthwhile(rng: Random, size: int, kinds: int, low: int = 1, high: int = 99) -> tuple[Any, ...]:
    """A test that is worth something, with results that are not equally likely."""
    while True:
        prior, table, _ = problem(rng, size, 3, low, high)
        case = pricing(prior, likelihoods(rng, list(prior), kinds), table)
        _, evidence, marginal, utility = case
        changes = [utility(e) - utility(None) for e in evidence]
        unequal = len({marginal(e) for e in evidence}) == kinds
        if unequal and min(changes) < -0.1 and solution.getValueOfInformationFull(*case) > 0.1234:
            return case


@check("getValueOfInformationFull", "two kinds of evidence", weight=2)
def two_results(rng: Random) -> Cases:
    for size in 2, 3, 4:
        yield worthwhile(rng, size, 2)


@check("getValueOfInformationFull", "more kinds of evidence", weight=1.5)
def many_results(rng: Random) -> Cases:
    for size, kinds in (2, 3), (3, 3), (2, 5):
        yield worthwhile(rng, size, kinds)


@check("getValueOfInformationFull", "losses, ties and tests worth little", weight=1.5)
def special_tests(rng: Random) -> Cases:
    yield worthwhile(rng, 2, 2, -99, -1)
    prior, table, _ = problem(rng, 2, 2)
    a, b = prior
    (yes, no), accuracy = likelihoods(rng, [a, b], 2), rng.randint(61, 95) / 100
    test = {yes: {a: accuracy, b: 1 - accuracy}, no: {a: 1 - accuracy, b: accuracy}}
    # A test that says nothing.
    yield pricing(prior, {e: dict.fromkeys(prior, row[a]) for e, row in test.items()}, table)
    # A rare result that changes everything.
    rare = rng.randint(11, 99) / 1e5
    warning = {yes: {a: rare, b: 0}, no: {a: 1 - rare, b: 1}}
    gamble: Rewards = {a: {"go": -2, "stay": 3}, b: {"go": 90, "stay": 3}}
    yield pricing(prior, warning, gamble)
    # Guessing the state: both results are equally likely and equally good.
    for prize, penalty in (rng.randint(11, 99), 0), (rng.randint(11, 99) / 100_000, 0), (7, -7):
        guessing = {a: {a: prize, b: penalty}, b: {a: penalty, b: prize}}
        yield pricing({a: 0.5, b: 0.5}, test, guessing)
