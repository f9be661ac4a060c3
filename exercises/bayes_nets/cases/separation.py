"""Cases for is_structurally_independent. A query is (shape, givens), about x and y."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations, product
from random import Random

from grader import check

from .casting import FROM_ZERO, NOTHING, THREE, Cases, Caster
from .independence import dead_link, equal_rows, factorising, only_in_one_context, query
from .shapes import (
    all_shapes,
    edges_of,
    fingerprint,
    is_connected,
    orders,
    parents_of,
    roles_of,
    subsets,
)

SEPARATION = "is_structurally_independent"
Query = tuple[str, str]


def ask(caster: Caster, queries: Iterable[Query]) -> Cases:
    for shape, givens in queries:
        cast = caster.structure(shape)
        ending = [cast.shuffled(givens)] if givens else caster.nothing()
        yield cast.net, cast["x"], cast["y"], *ending


def ask_as_written(caster: Caster, shape: str, bindings: Iterable[str]) -> Cases:
    """For queries in which the order or the values of the givens are the point."""
    for givens in bindings:
        cast = caster.structure(shape)
        yield cast.net, cast["x"], cast["y"], cast.bind(givens)


def ask_in_every_order(caster: Caster, shape: str, givens: str, moving: str) -> Cases:
    """The same query with every assignment of one set of names to the `moving` roles."""
    fixed = "".join(role for role in roles_of(shape) if role not in moving)
    names = caster.names(len(roles_of(shape)))
    for order in orders(moving):
        cast = caster.structure(shape, order + fixed, names)
        yield cast.net, cast["x"], cast["y"], cast.shuffled(givens)


def trails(length: int) -> Iterator[tuple[str, str, str]]:
    """Each way to direct a trail from x to y, as (shape, its colliders, its other inner roles)."""
    inner = "abcd"[: length - 1]
    seen = set()
    for arrows in product("><", repeat=length):
        shape = "x" + "".join(map(str.__add__, arrows, inner + "y"))
        # Shorter trails already show whether the two ends are treated alike.
        mark = fingerprint(shape, "xy")
        if length > 3 and mark in seen:
            continue
        seen.add(mark)
        colliders = "".join(role for role in inner if len(parents_of(shape, role)) == 2)
        yield shape, colliders, "".join(role for role in inner if role not in colliders)


@cache
def small_loops() -> list[Query]:
    """Every different query on four connected variables with two routes between some pair."""
    found: dict[object, Query] = {}
    for shape in all_shapes(4):
        edges = edges_of(shape)
        if len(edges) < 4 or not is_connected(shape):
            continue
        for x, y in permutations("abcd", 2):
            if x < y and (x, y) not in edges:
                renamed = shape.translate(str.maketrans(x + y, "xy"))
                for givens in subsets("".join(r for r in "abcd" if r not in (x, y))):
                    found.setdefault(fingerprint(renamed, "xy", givens), (renamed, givens))
    return list(found.values())


def crowded(shape: str) -> bool:
    return any(len(parents_of(shape, role)) > 2 for role in roles_of(shape))


@check(SEPARATION, "marginal independence", weight=2)
def nothing_observed(rng: Random) -> Cases:
    caster = Caster(rng)
    for shape in "x<a>y", "x>a<y":
        cast = caster.structure(shape)
        for nothing in NOTHING:
            yield cast.net, cast["x"], cast["y"], *nothing
    shapes = [shape for length in (1, 2, 3) for shape, _, _ in trails(length)]
    shapes += ["x y", "x>a<y a>b", "a>x b>y", "x<a<b>c>y", "x>a>b>c>y", "x<a<b<c<y", "x<a>b<c>y"]
    shapes += ["x<a<b<c>d>e>f>y", "a>x<b a>y", "a>x<b c>y<b", "x>a<y a>b>c>d"]
    yield from ask(caster, ((shape, "") for shape in shapes))
    yield from ask(caster, (loop for loop in small_loops() if not loop[1]))


@check(SEPARATION, "chains and forks", weight=2)
def chains_and_forks(rng: Random) -> Cases:
    caster = Caster(rng)
    for length in 1, 2, 3, 4:
        for shape, colliders, others in trails(length):
            if not colliders:
                yield from ask(caster, ((shape, role) for role in others))
                if length < 4:
                    yield from ask(caster, [(f"{shape} g", "g")])
    # Givens beside the trail or beyond its ends block nothing.
    beside = ["g>x>y", "x>y>g", "g<x>y", "x>a>y a>g", "x<a>y a>g", "x<a>y g>a", "x>a>b>c>d>e>y g"]
    yield from ask(caster, ((shape, "g") for shape in beside))
    yield from ask(caster, [("x y g", "g"), ("g>x y", "g"), ("x>g y", "g"), ("x>a>b>y", "ab")])
    yield from ask_as_written(caster, "x>a>y g", ["a0g1", "g0a0", "g1a1"])
    cast = caster.structure("x<a>y", a=FROM_ZERO, y=THREE)
    yield cast.net, cast["x"], cast["y"], cast.bind("a0")


@check(SEPARATION, "colliders and their descendants", weight=2)
def observed_colliders(rng: Random) -> Cases:
    caster = Caster(rng)
    for length in 2, 3, 4:
        for shape, colliders, others in trails(length):
            if colliders:
                # The open trail, and each trail that differs from it in one observation.
                flipped = [colliders + role for role in others]
                flipped += [colliders.replace(role, "") or "g" for role in colliders]
                for givens in colliders, *flipped:
                    yield from ask(caster, [(shape + " g" * (givens == "g"), givens)])
    yield from ask(
        caster,
        (
            *(("x>a<y a>g", "g"), ("x>a<y a>b>g", "g"), ("x>a<y a>b>c>d>g", "g")),
            *(("x>a<y a>g", "ag"), ("x>a<y g>a", "g"), ("x>a<y a>b<g", "g"), ("x>a<y x>g", "g")),
            *(("x>a<b<y a>g", "g"), ("x<b>a<y a>g", "g"), ("x>b>a<y a>g", "bg")),
            *(("x>a<b>c<y a>g c>h", "gh"), ("x>a<b>c<y a>g c>h", "g"), ("x>a<b>c<y a>g", "gc")),
            *(("x>a<b>c>d<y", "ad"), ("x>a<b<c>d>e<y", "ae"), ("x>a<b>c<d>e<y", "ace")),
            *(
                ("x>a<b>c<d>e<y", "ae"),
                ("x>a<y a>b a>g", "g"),
                ("x>a<y a>b>c>d g>x", "g"),
                ("x>a>b>c<d<e<y", "c"),
            ),
        ),
    )
    yield from ask_as_written(caster, "x>a<y g", ["a0g1", "g0a1"])
    # The one given of three that matters comes first, in the middle or last.
    yield from ask_as_written(caster, "x>a<y a>g h i", ["ghi", "hgi", "hig"])
    # The marriage that matters is through neither parent's only child.
    yield from ask_in_every_order(caster, "a<x>g<y>b", "abg", "abg")
    # Marrying b and y must not make y a parent of b, and so the spouse of x.
    yield from ask_in_every_order(caster, "x>b>g<y", "bg", "xbgy")


@check(SEPARATION, "three or more parents", weight=2)
def many_parents(rng: Random) -> Cases:
    caster = Caster(rng)
    yield from ask_in_every_order(caster, "x>g<y a>g", "g", "xya")
    # With the other parent given, x and y are joined by their own marriage or not at all.
    yield from ask_in_every_order(caster, "x>g<y a>g", "ga", "xya")
    yield from ask_in_every_order(caster, "x>g<y a>g<b", "gab", "xyab")
    # Two of the parents are linked already.
    yield from ask_in_every_order(caster, "x>g<y x<a>g", "ga", "xya")
    yield from ask(caster, (loop for loop in small_loops() if loop[1] and crowded(loop[0])))
    yield from ask(caster, [("x>c<y a>c<b", "ab"), ("x>b>g<y a>g", "gb"), ("x>c<y a>c>g", "ga")])


@check(SEPARATION, "several trails", weight=2)
def several_trails(rng: Random) -> Cases:
    caster = Caster(rng)
    yield from ask(caster, (loop for loop in small_loops() if loop[1] and not crowded(loop[0])))
    yield from ask(
        caster,
        (
            # The only open trail is not the shortest one.
            *(("x>a>y x>b>c>y", "a"), ("x>a<y x<b>c>y g", "g"), ("x<a>y x>b<c>y", "ab")),
            *(("x>a>y x>b>c>y", "ac"), ("x>a>y x>b>y x>c>y", "ab"), ("x>a>y x>b>y x>c>y", "abc")),
            ("x>a>y x>b>y x>c>y x>d>y", "abcd"),
            *(("x>a>y x>b>y x>c>y x>d>e>y", "abc"), ("x>a<y x>b<y x>c<y x>d>e<y", "e")),
            # A collider whose given descendant is also on another trail.
            *(("x>a<y a>g<b x>b", "g"), ("x>a<b>c<y a>g<c", "g"), ("x>a<b>c<y a>g<c", "gb")),
        ),
    )
    yield from ask(caster, [("x>y x>g>y", "g"), ("x>y x<g>y", "g"), ("y>x x>g<y", "g")])
    # A path between two parents is no substitute for their marriage.
    yield from ask_in_every_order(caster, "x>a>y x>g<y", "ag", "xy")
    # One collider is a parent of another, and either may be handled first.
    yield from ask_in_every_order(caster, "x<a>g>x y>g", "g", "xga")
    # c is a dead end when it is reached from above, and the way to y when reached from below.
    yield from ask_in_every_order(caster, "x<a>c>b>x y>c g", "g", "abc")
    yield from ask_in_every_order(caster, "x<a>c>x y>c g", "g", "ac")


@check(SEPARATION, "structure, not numbers", weight=2)
def ignoring_numbers(rng: Random) -> Cases:
    caster = Caster(rng)
    yield query(caster, "x>y", "", True, equal_rows)
    yield query(caster, "x>h>y", "", True, dead_link)
    yield query(caster, "x>y<g", "g1", True, only_in_one_context)
    yield query(caster, "x>g<y", "g1", True, factorising)
    yield query(caster, "x>g>y", "g1", True)
    yield query(caster, "x>g>y", "", False)


@check(SEPARATION, "names of several letters")
def separation_of_long_names(rng: Random) -> Cases:
    queries = [("x y", ""), ("x<a>y", ""), ("x<a>y", "a"), ("x>a<y", "a"), ("x>a<y a>g", "g")]
    yield from ask(Caster(rng, "words"), [*queries, ("x>a<b>c<y", "ac"), ("x>a>b>y g", "g")])
    caster = Caster(rng, "nested")
    for shape in "x>g>y", "x>g<y", "x>y g":
        for order in "xyg", "ygx", "gxy":
            cast = caster.structure(shape, order)
            yield cast.net, cast["x"], cast["y"], cast.bind("g")
    yield from ask(caster, [("x>a<y g", "g"), ("x<a>y g", "g")])
