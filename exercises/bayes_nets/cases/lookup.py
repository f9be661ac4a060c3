"""Cases for simplify_givens and probability_lookup. A query is (shape, givens), about x."""

from collections.abc import Sequence
from random import Random

from grader import check

from .casting import COINS, FROM_ZERO, NOTHING, THREE, TWO, Cases, Caster
from .shapes import orders

Query = tuple[str, str]

# Each kind of non-descendant, under each number of parents, with values that are true and false.
DROPPED: tuple[Query, ...] = (
    *(("x a", "a1"), ("x a", "a0"), ("x>c<a", "a"), ("x a>b", "ba")),
    *(("p>x", "p0"), ("p>x a", "p0a1"), ("p>x a", "a0p1"), ("p>x a", "p1")),
    *(("a>p>x", "ap"), ("a<p>x", "pa"), ("p>x>c<a", "ap"), ("p>x>c p>c a", "pa")),
    *(("p>x<q", "q0p1"), ("a>p>x<q", "p0a1q1"), ("p>x<q p>q a", "qpa"), ("p>x<q p>a<q", "aq0p0")),
    *(("a>p>x p>b c", "abpc"), ("a>b>p>x", "pa"), ("p>x<q r>x a", "paqr")),
    ("p>x a b c d", "abpcd"),
)
PARENT_MISSING: tuple[Query, ...] = (
    *(("p>x a", "a"), ("a>p>x", "a"), ("a<p>x", "a"), ("p>x<q", "p"), ("p>x<q", "q")),
    *(("p>x<q a b", "pab"), ("p>x<q a", "qa"), ("a>p>x<q p>q", "qa")),
)
DESCENDANT_GIVEN: tuple[Query, ...] = (
    *(("x>c", "c"), ("x>c a", "c0a1"), ("x>c a", "a0c1"), ("x>c>d", "d"), ("p>x>c", "pc")),
    *(("p>x>c a", "pc0a"), ("p>x>c<a", "cap"), ("p>x>c>d", "d0p"), ("p>x>c p>c", "cp")),
    *(
        ("x>c>d a", "ad"),
        ("c<x>d a", "cda"),
        ("c<x>d a", "da"),
        ("x>c>d>e a", "ea"),
        ("p>x>c>d a>p", "apd"),
    ),
    *(("x>c>d>e>f>g a", "ag"), ("p>x>c a", "ca")),
)


def simplifications(caster: Caster, queries: Sequence[Query]) -> Cases:
    for shape, givens in queries:
        cast = caster.structure(shape)
        yield cast.net, cast["x"], cast.bind(givens)


def simplifications_in_every_order(caster: Caster, shape: str, givens: str, moving: str) -> Cases:
    """For code that looks at only the first or last parent, child or given."""
    names = caster.names(5)
    for order in orders(moving):
        cast = caster.structure(shape, order + "xa", names)
        yield cast.net, cast["x"], cast.shuffled(givens)


def lookups(caster: Caster, queries: Sequence[Query]) -> Cases:
    for shape, givens in queries:
        cast = caster.numeric(shape)
        yield cast.net, cast.bind("x"), cast.bind(givens)


@check("simplify_givens", "dropping non-descendants", weight=3)
def dropping(rng: Random) -> Cases:
    caster = Caster(rng)
    yield from simplifications(caster, (*DROPPED, ("x", ""), ("x>c a", "")))
    cast = caster.structure("p>x<q a", p=THREE, q=FROM_ZERO, a=COINS)
    yield cast.net, cast["x"], cast.bind("p2a1q0")


@check("simplify_givens", "a parent that is not given", weight=3)
def parent_missing(rng: Random) -> Cases:
    caster = Caster(rng)
    twins = (("p>x a", "p1a"), ("p>x<q a", "p1q1a"))
    yield from simplifications(caster, (*PARENT_MISSING, ("p>x", ""), *twins))
    yield from simplifications_in_every_order(caster, "p>x<q r>x a", "pqa", "pqr")


@check("simplify_givens", "a descendant that is given", weight=3)
def descendant_given(rng: Random) -> Cases:
    caster = Caster(rng)
    twins = (("x>c a", "a"), ("p>x>c>d a", "p1a"))
    yield from simplifications(caster, (*DESCENDANT_GIVEN, *twins))
    yield from simplifications_in_every_order(caster, "c<x>d x>e a", "ca", "cde")


@check("simplify_givens", "names of several letters")
def simplifying_long_names(rng: Random) -> Cases:
    queries = (("x a", "a"), ("a>p>x", "pa"), ("p>x a", "a"), ("x>c>d a", "da"))
    yield from simplifications(Caster(rng, "words"), queries)
    caster = Caster(rng, "nested")
    for order in orders("p x a"):
        cast = caster.structure("p>x a", order)
        yield cast.net, cast["x"], cast.bind("pa")


@check("probability_lookup", "entries of a table", weight=2)
def entries(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("p>x")
    for x, p in ("x0", "p0"), ("x0", "p1"), ("x1", "p0"), ("x1", "p1"):
        yield cast.net, cast.bind(x), cast.bind(p)
    cast = caster.numeric("p>x<q x>c")
    for givens in "p0q1", "q0p1", "p0q0":
        yield cast.net, cast.bind("x"), cast.bind(givens)
    cast = caster.numeric("p>x", p=FROM_ZERO, x=THREE)
    for x, p in ("x0", "p0"), ("x1", "p2"), ("x2", "p1"):
        yield cast.net, cast.bind(x), cast.bind(p)
    cast = caster.numeric("p>x", p=TWO, x=FROM_ZERO)
    for x in "x0", "x2":
        yield cast.net, cast.bind(x), cast.bind("p")


@check("probability_lookup", "givens that can be simplified", weight=2)
def simplified_first(rng: Random) -> Cases:
    return lookups(Caster(rng), [query for query in DROPPED if len(query[0]) < 11])


@check("probability_lookup", "probabilities that are in no table", weight=3)
def not_in_a_table(rng: Random) -> Cases:
    caster = Caster(rng)
    twins = (("p>x>c", "p1"), ("p>x<q", "p1q1"))
    yield from lookups(caster, (*PARENT_MISSING[:6], *DESCENDANT_GIVEN[:9], *twins))
    # Several variables, of which the first, the last or each could be looked up alone.
    for shape, hypothesis, givens in (
        ("p>x>c", "xc", "p"),
        ("p>x>c", "cx", "p"),
        ("a<p>x", "xa", "p"),
    ):
        cast = caster.numeric(shape)
        yield cast.net, cast.bind(hypothesis), cast.bind(givens)


@check("probability_lookup", "nothing given", weight=2)
def nothing_given(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("p>x")
    for nothing in NOTHING:
        for hypothesis in "p", "x", "px":
            yield cast.net, cast.bind(hypothesis), *nothing
    yield cast.net, cast.bind("p0"), None
    yield cast.net, cast.bind("p1"), None
    yield cast.net, cast.bind("xp"), None
    cast = caster.numeric("a b>c")
    yield cast.net, cast.bind("ab"), None


@check("probability_lookup", "names of several letters")
def looking_up_long_names(rng: Random) -> Cases:
    queries = (("x a", "a"), ("p>x", "p"), ("a>p>x", "pa"), ("p>x>c", "pc"))
    yield from lookups(Caster(rng, "words"), queries)
    caster = Caster(rng, "nested")
    for order in "pxa", "xap", "apx":
        cast = caster.numeric("p>x a", order)
        yield cast.net, cast.bind("x"), cast.bind("pa")
