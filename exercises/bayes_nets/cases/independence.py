"""Cases for is_independent. Every query is about x and y."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from grader import check, solution

from .casting import (
    COINS,
    FOUR,
    FROM_ZERO,
    NOTHING,
    THREE,
    TWO,
    Case,
    Cases,
    Cast,
    Caster,
    Row,
    boolean,
)

# A pair of values is independent to within rounding error or off by more than this, so that every
# sensible tolerance gives the same answer.
CLEAR_GAP = 1.2e-3
NOISE = 1e-13

Tables = Mapping[str, Sequence[Row]]
Plant = Callable[[Caster], Tables]


def gaps(cast: Cast, givens: dict[str, Any]) -> list[float]:
    """|P(x, y) - P(x) P(y)| for each pair of values. The conditional form's gap is never less."""
    net = cast.net
    xs, ys = net.combinations([cast["x"]], givens), net.combinations([cast["y"]])
    weights = [[solution.probability_marginal(net, x | y) for y in ys] for x in xs]
    total = sum(map(sum, weights))
    return [
        abs(weight / total - sum(row) * sum(column) / total**2)
        for row in weights
        for weight, column in zip(row, zip(*weights, strict=True), strict=True)
    ]


def query(
    caster: Caster,
    shape: str,
    givens: str,
    independent: bool,
    plant: Plant = lambda caster: {},
    order: str = "",
    **domains: Sequence[Any],
) -> Case:
    """A case whose numbers are drawn until its answer is the intended one, and clearly so."""
    cast = caster.structure(shape, order, (), **domains)
    binding = cast.bind(givens)
    for _ in range(1000):
        found = gaps(caster.fill(cast, shape, **plant(caster)), binding)
        unclear = any(NOISE < gap < CLEAR_GAP for gap in found)
        # Only the cases that are meant to be faint may be.
        plain = plant is faint or not NOISE < max(found) < 3 * CLEAR_GAP
        if plain and not unclear and independent == (max(found) <= NOISE):
            return cast.net, cast["x"], cast["y"], *([binding] if givens else caster.nothing())
    raise ValueError(f"no numbers give {shape!r}, given {givens!r}, the intended answer")


def swapped(case: Case) -> Case:
    net, x, y, *givens = case
    return net, y, x, *givens


def equal_rows(caster: Caster) -> Tables:
    """x>y, where the edge carries nothing."""
    return {"y": caster.rows(1, 2) * 2}


def faint(caster: Caster) -> Tables:
    """x>y, where the edge carries very little: both rows round to the same hundredth."""
    p = caster.chance(30, 70)
    return {"x": boolean(caster.chance(40, 60)), "y": boolean(p - 0.003, p + 0.003)}


def symmetric(caster: Caster) -> Tables:
    """x>y, where y is a noisy copy of a fair coin, so that the differences cancel in any sum."""
    p = caster.chance(10, 40)
    return {"x": boolean(0.5), "y": boolean(p, 1 - p)}


def dead_link(caster: Caster) -> Tables:
    """x>h>y, where the first edge carries nothing."""
    return {"h": caster.rows(1, 2) * 2}


def cancelling(caster: Caster) -> Tables:
    """x>y<h, where the effect of x is reversed by h, which is as often true as not."""
    p, q = caster.chance(10, 40), caster.chance(60, 90)
    return {"h": boolean(0.5), "y": boolean(p, q, q, p)}


def only_in_one_context(caster: Caster) -> Tables:
    """x>y<g, where x matters to y only while g is False."""
    p = caster.chance()
    return {"y": boolean(caster.chance(10, 40), caster.chance(60, 90), p, p)}


def factorising(caster: Caster) -> Tables:
    """x>g<y, where g being True is separate evidence about each parent."""
    x, y = ([n / 10 for n in caster.rng.sample(range(2, 10), 2)] for _ in "xy")
    return {"g": boolean(*(p * q for p in x for q in y))}


def deviating(pattern: Sequence[Sequence[int]]) -> Plant:
    """x>y, where P(x, y) departs from P(x) P(y) just where the pattern is not 0.

    Its rows and columns each sum to 0.
    """

    def plant(caster: Caster) -> Tables:
        def spread(size: int) -> Row:
            while min(row := caster.rows(1, size)[0]) < 0.16:
                pass
            return row

        prior, base = spread(len(pattern)), spread(len(pattern[0]))
        # Each row moves by the product of the other moving rows' priors: a short decimal.
        moving = [p for p, row in zip(prior, pattern, strict=True) if any(row)]
        scale = 0.1 if len(moving) == 2 else 0.5
        for p in moving:
            scale *= p
        rows = [
            [mean + sign * scale / p for mean, sign in zip(base, signs, strict=True)]
            for p, signs in zip(prior, pattern, strict=True)
        ]
        return {"x": [prior], "y": rows}

    return plant


def one_value_unaffected(position: int) -> list[list[int]]:
    signs = [1, -1]
    signs.insert(position, 0)
    return [signs, [-sign for sign in signs]]


@check("is_independent", "marginal independence", weight=3)
def marginal_independence(rng: Random) -> Cases:
    caster = Caster(rng)
    for _ in NOTHING:
        yield query(caster, "x y", "", True)
    for shape in "x>y", "y>x", "x>h>y", "x<h>y":
        yield query(caster, shape, "", False)
    # Sums of several terms, in which rounding error is all but certain to show.
    for shape in "x>h<y", "h>x y", "h>y x":
        yield query(caster, shape, "", True)
    yield query(caster, "x>y", "", False, faint)
    yield query(caster, "x>y", "", False, symmetric)


@check("is_independent", "conditional independence", weight=3)
def conditional_independence(rng: Random) -> Cases:
    caster = Caster(rng)
    yield query(caster, "x>g>y", "g0", True)
    yield query(caster, "x<g>y", "g1", True)
    yield query(caster, "x>g<y", "g0", False)
    yield query(caster, "x>g<y", "g1", False)
    yield query(caster, "x>y g", "g", False)
    yield query(caster, "x>h<y h>g", "g", False)
    yield query(caster, "x<g>y x<h>y", "g1h0", True)
    yield query(caster, "x>g<y x>h", "h1g0", False)
    yield query(caster, "x>g<y x>h", "g1h0", False)
    yield query(caster, "x>y g", "g", False, faint)
    yield query(caster, "x>y<g", "g1", False)


@check("is_independent", "independent by the numbers alone", weight=2)
def coincidences(rng: Random) -> Cases:
    caster = Caster(rng)
    yield query(caster, "x>y", "", True, equal_rows)
    yield swapped(query(caster, "x>y", "", True, equal_rows))
    yield query(caster, "x>y<h", "", True, cancelling)
    yield query(caster, "x>h>y", "", True, dead_link)
    yield query(caster, "x>y<g", "g1", True, only_in_one_context)
    yield query(caster, "x>y<g", "g0", False, only_in_one_context)
    yield query(caster, "x>g<y", "g1", True, factorising)


@check("is_independent", "variables that are not boolean", weight=3)
def larger_domains(rng: Random) -> Cases:
    caster = Caster(rng)
    yield query(caster, "x y", "", True, x=THREE, y=TWO)
    yield query(caster, "x>g>y", "g2", True, y=COINS, g=THREE)
    yield query(caster, "x<g>y", "g", True, x=FROM_ZERO, y=THREE)
    yield query(caster, "x>y", "", False, x=TWO, y=TWO)
    # Code often has one branch for no givens and one for the rest, so both get each trap.
    for position in range(3):
        pattern = one_value_unaffected(position)
        for shape, givens in ("x>y", ""), ("x>y g", "g"):
            case = query(caster, shape, givens, False, deviating(pattern), y=FROM_ZERO)
            yield from (case if givens else (*case[:3], None), swapped(case))
    # The pairs of equal position fit, and no others do.
    pattern = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]]
    yield query(caster, "x>y", "", False, deviating(pattern), x=THREE, y=THREE)
    # Only the first two values of each, or only the last two, are linked.
    for pattern in [[1, -1, 0], [-1, 1, 0], [0, 0, 0]], [[0, 0, 0], [0, 1, -1], [0, -1, 1]]:
        yield query(caster, "x>y", "", False, deviating(pattern), x=COINS, y=THREE)
    # Checking two values settles a third, but not a third and a fourth.
    for signs in (0, 0, 1, -1), (1, -1, 0, 0), (0, 1, -1, 0):
        pattern = [list(signs), [-sign for sign in signs]]
        case = query(caster, "x>y", "", False, deviating(pattern), y=FOUR)
        yield from (case, swapped(case))


@check("is_independent", "names of several letters")
def independence_of_long_names(rng: Random) -> Cases:
    caster = Caster(rng, "words")
    yield query(caster, "x y", "", True)
    yield query(caster, "x>y", "", False)
    yield query(caster, "x<g>y", "g", True)
    # A name read as its letters is then a list of other variables, and raises no error.
    caster = Caster(rng, "nested")
    yield query(caster, "x>y g", "g", False, order="xyg")
    yield query(caster, "x>g>y", "g", True, order="xgy")
