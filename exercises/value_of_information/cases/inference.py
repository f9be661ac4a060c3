"""Cases for the five functions of Bayesian inference."""

from random import Random

from grader import check

from .drawing import STATES, Cases, distribution, nested, pick, rotated, weights

BAYES = ["getUnnormalizedPosterior", "getPosterior", "getMarginalOfData"]
TOTALS = ["normalize", "getSumOfProbability"]


@check(BAYES, "any number of states", weight=2)
def several_states(rng: Random) -> Cases:
    for size in 1, 2, 3, 4, 7:
        states = pick(rng, STATES, size)
        yield distribution(rng, states), weights(rng, states)
    states = nested(rng, STATES)
    yield distribution(rng, states), weights(rng, states)


@check(BAYES, "zeros, ties and rare evidence", weight=1.5)
def special_likelihoods(rng: Random) -> Cases:
    a, b, c = states = pick(rng, STATES, 3)
    yield distribution(rng, states), weights(rng, states) | {a: 0, c: 1}
    yield {a: 0.0, b: 0.0} | distribution(rng, [a, c]), weights(rng, states)
    p = rng.randint(11, 29) / 100
    yield {a: p, b: p, c: round(1 - 2 * p, 2)}, {a: p, b: p, c: rng.randint(51, 95) / 100}
    yield {a: p, b: round(1 - 2 * p, 2), c: p}, weights(rng, states)
    yield distribution(rng, states), weights(rng, states, 30) | {a: p, c: p}
    yield distribution(rng, [a, b]), {a: rng.randint(11, 49) / 1e9, b: rng.randint(51, 99) / 1e9}


@check(BAYES, "states listed in different orders", weight=1.5)
def different_orders(rng: Random) -> Cases:
    for size, by in (2, 1), (3, 1), (3, 2):
        states = pick(rng, STATES, size)
        yield distribution(rng, states), rotated(weights(rng, states), by)


@check(TOTALS, "totals above and below 1", weight=3)
def any_total(rng: Random) -> Cases:
    for size, low, high in (1, 5, 95), (2, 5, 45), (2, 55, 95), (3, 5, 30), (7, 20, 95):
        yield (weights(rng, pick(rng, STATES, size), low, high),)
    yield (distribution(rng, pick(rng, STATES, 3)),)
    yield (dict(zip(pick(rng, STATES, 3), rng.sample(range(2, 30), 3), strict=True)),)


@check(TOTALS, "zeros, ties and tiny values", weight=2)
def special_totals(rng: Random) -> Cases:
    a, b, c = states = pick(rng, STATES, 3)
    yield (weights(rng, states) | {a: 0},)
    yield (weights(rng, states) | {b: 0.0},)
    p = rng.randint(11, 24) / 100
    yield ({a: p, b: rng.randint(26, 45) / 100, c: p},)
    yield ({a: rng.randrange(11, 49, 2) / 1e8, b: rng.randrange(52, 98, 2) / 1e8},)
    # Nearly normalized is not normalized.
    p = rng.randint(11, 44) / 100
    yield ({a: p, b: round(0.9997 - p, 4)},)
