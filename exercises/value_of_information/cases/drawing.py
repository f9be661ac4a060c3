"""Names, distributions and reward tables for the cases."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from random import Random
from typing import Any, TypeVar

Cases = Iterator[tuple[Any, ...]]
Distribution = dict[str, float]
Rewards = dict[str, dict[str, float]]
Value = TypeVar("Value")

STATES = ("basalt", "chalk", "clay", "coal", "gas", "granite", "oil", "salt", "sand", "shale")
ACTIONS = ("bid", "buy", "drill", "lease", "leave", "sell", "share", "survey", "wait")
EVIDENCE = ("bright", "cloudy", "dark", "echo", "faint", "murky", "quiet", "strong")


def pick(rng: Random, pool: Sequence[str], size: int) -> list[str]:
    """Names in an order that is the same for every seed, and for three or more is not sorted."""
    names = sorted(rng.sample(pool, size))
    return names[1:] + names[:1]


def nested(rng: Random, pool: Sequence[str]) -> list[str]:
    """Three names, of which the second is part of the others, as "Well 1" is of "Well 10"."""
    stem = rng.choice(pool)
    return [f"{stem} 10", f"{stem} 1", f"{stem} 12"]


def distribution(rng: Random, keys: Sequence[str]) -> Distribution:
    """Unequal hundredths that sum to 1."""
    while True:
        cuts = [0, *sorted(rng.sample(range(1, 100), len(keys) - 1)), 100]
        parts = [high - low for low, high in pairwise(cuts)]
        if min(parts) >= 3 and len(set(parts)) == len(parts):
            return {key: part / 100 for key, part in zip(keys, parts, strict=True)}


def weights(rng: Random, keys: Sequence[str], low: int = 5, high: int = 95) -> Distribution:
    """Unequal hundredths that do not sum to 1."""
    while sum(parts := rng.sample(range(low, high), len(keys))) == 100:
        pass
    return {key: part / 100 for key, part in zip(keys, parts, strict=True)}


def rewards(
    rng: Random, states: Sequence[str], actions: Sequence[str], low: int = 1, high: int = 99
) -> Rewards:
    """Whole rewards that all differ."""
    drawn = iter(rng.sample(range(low, high), len(states) * len(actions)))
    return {state: {action: next(drawn) for action in actions} for state in states}


def likelihoods(rng: Random, states: Sequence[str], kinds: int) -> dict[str, Distribution]:
    """One test's table, {e: {s: P(e|s)}}. In each state the kinds of evidence sum to 1."""
    evidence = pick(rng, EVIDENCE, kinds)
    while True:
        columns = {state: distribution(rng, evidence) for state in states}
        table = {e: {state: columns[state][e] for state in states} for e in evidence}
        if kinds == 1 or all(len(set(row.values())) == len(states) for row in table.values()):
            return table


def rotated(table: Mapping[str, Value], by: int = 1) -> dict[str, Value]:
    """The same dict with its keys in another order."""
    keys = list(table)
    by %= len(keys)
    return {key: table[key] for key in keys[by:] + keys[:by]}
