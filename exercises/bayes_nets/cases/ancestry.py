"""Cases for get_ancestors, get_descendants and get_nondescendants."""

from collections.abc import Sequence
from random import Random

from grader import check

from .casting import Cases, Caster
from .shapes import orders, roles_of

DOWNWARD = ["get_descendants", "get_nondescendants"]

# Each shape is asked about x, and is written for descendants. Ancestors get its mirror image.
TREES = (
    *("x", "x a", "x>a", "a>x", "x a>b", "a>x>b", "a>b>x", "a<x>b", "x>a<b", "x<a>b", "x>a>b c"),
    *("a<x>b x>c", "x>a>b a>c", "x>a>b<c", "x>a<b>c", "a>x>b a>c", "c<a<x>b>d", "x>a>b>c"),
    *("x>a>b>c>d>e>f>g>h", "e<c<a<x>b>d>f a>g b>h"),
    *("x>a>e x>b>f x>c>g x>d>h", "a>b>c>d>x>e b>f>g h>i>j"),
)
LOOPS = (
    *("a>x>b a>b", "a>b>x a>x", "x>a>c x>b>c", "x>a>c>d x>b>c", "x>a>b>c x>c>d"),
    *("x>a>c x>b>c a>d b>e", "x>a>b>c x>b x>c a>c", "a>x>c a>b>c>d"),
    # Far more routes than variables.
    "x>a>b>c>d>e>f x>b x>c a>c a>d b>d",
)


def mirrored(shape: str) -> str:
    return shape.translate(str.maketrans("<>", "><"))


def ask(caster: Caster, shapes: Sequence[str], upward: bool) -> Cases:
    for shape in shapes:
        cast = caster.structure(mirrored(shape) if upward else shape)
        yield cast.net, cast["x"]


def ask_in_every_order(caster: Caster, shape: str, upward: bool) -> Cases:
    """Which relative a search meets first depends on the names. In larger shapes x keeps its."""
    size = len(roles_of(shape))
    names = caster.names(size)
    for order in orders(shape):
        if size <= 3 or order[0] == "x":
            cast = caster.structure(mirrored(shape) if upward else shape, order, names)
            yield cast.net, cast["x"]


def trees(rng: Random, upward: bool) -> Cases:
    caster = Caster(rng)
    yield from ask(caster, TREES, upward)
    yield from ask_in_every_order(caster, "x>a>b", upward)
    # A fixed number of passes over the variables gets furthest, or least far, in these orders.
    for order in "xabcd", "dcbax":
        cast = caster.structure(mirrored("x>a>b>c>d") if upward else "x>a>b>c>d", order)
        yield cast.net, cast["x"]
    # A search that stops at its first dead end.
    yield from ask_in_every_order(caster, "a<x>b>c", upward)


def loops(rng: Random, upward: bool) -> Cases:
    caster = Caster(rng)
    yield from ask(caster, LOOPS, upward)
    # A search that stops at the first variable that it meets again.
    yield from ask_in_every_order(caster, "x>a>b x>b a>c", upward)
    yield from ask_in_every_order(caster, "x>a>b>c x>b", upward)


def long_names(rng: Random, upward: bool) -> Cases:
    yield from ask(Caster(rng, "words"), ("x", "x>a", "c>x>a>b"), upward)
    yield from ask_in_every_order(Caster(rng, "nested"), "x>a b", upward)
    yield from ask(Caster(rng, "nested"), ("x>a>b", "x>a>b>c", "x>a b>c"), upward)


@check("get_ancestors", "chains and branches", weight=2)
def trees_upward(rng: Random) -> Cases:
    return trees(rng, upward=True)


@check("get_ancestors", "several routes to one variable", weight=2)
def loops_upward(rng: Random) -> Cases:
    return loops(rng, upward=True)


@check("get_ancestors", "names of several letters")
def long_names_upward(rng: Random) -> Cases:
    return long_names(rng, upward=True)


@check(DOWNWARD, "chains and branches", weight=2)
def trees_downward(rng: Random) -> Cases:
    return trees(rng, upward=False)


@check(DOWNWARD, "several routes to one variable", weight=2)
def loops_downward(rng: Random) -> Cases:
    return loops(rng, upward=False)


@check(DOWNWARD, "names of several letters")
def long_names_downward(rng: Random) -> Cases:
    return long_names(rng, upward=False)
