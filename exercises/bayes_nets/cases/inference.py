"""Cases for the joint, marginal and conditional probabilities."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from grader import check

from .casting import COINS, FOUR, FROM_ZERO, NOTHING, THREE, TWO, Cases, Cast, Caster, boolean
from .shapes import fingerprint, orders, roles_of, subsets

CONDITIONAL = ["probability_conditional", "probability"]


def tied(caster: Caster) -> Cast:
    """A net whose factors and terms repeat, so that a set or a dict of them loses some."""
    p = caster.chance(11, 39)
    tables = {"a": boolean(0.5), "b": boolean(p, p), "c": boolean(p, p)}
    return caster.fill(caster.structure("a>b>c"), "a>b>c", **tables)


def rare(caster: Caster) -> Cast:
    """A net in which all three being True is so unlikely that rounding or smoothing shows."""
    a, b, c, d, e = (caster.rng.choice(range(101, 400, 2)) / 100_000 for _ in range(5))
    tables = {"a": boolean(a), "b": boolean(b, c + 0.01), "c": boolean(d, e + 0.01)}
    return caster.fill(caster.structure("a>b>c"), "a>b>c", **tables)


def joints(caster: Caster, shapes: Sequence[str]) -> Cases:
    for shape in shapes:
        cast = caster.numeric(shape)
        yield cast.net, cast.shuffled("".join(roles_of(shape)))


def marginals(caster: Caster, queries: Sequence[tuple[str, str]]) -> Cases:
    for shape, hypothesis in queries:
        cast = caster.numeric(shape)
        yield cast.net, cast.bind(hypothesis)


def conditionals(caster: Caster, queries: Sequence[tuple[str, str, str]]) -> Cases:
    for shape, hypothesis, givens in queries:
        cast = caster.numeric(shape)
        yield cast.net, cast.bind(hypothesis), cast.bind(givens)


@check("probability_joint", "the chain rule", weight=3)
def chain_rule(rng: Random) -> Cases:
    """Parents come first in every sense here, so that the next check is about order alone."""
    caster = Caster(rng)
    for shape, hypotheses in (
        ("a", ["a0", "a1"]),
        ("a b", ["a1b0"]),
        ("a>b", ["a0b0", "a0b1", "a1b0", "a1b1"]),
        ("a>b>c", ["a1b0c1"]),
        ("b<a>c", ["a0b1c1"]),
        ("a>c<b", ["a0b1c1", "a1b0c0"]),
        ("a>b>c a>c", ["a1b0c0"]),
        ("a>b c>d", ["abcd"]),
        ("a>b>d a>c>d", ["abcd"]),
        ("a>d<b c>d>e", ["abcde"]),
        ("a>b>c>d>e>f>g a>g b>f", ["abcdefg"]),
    ):
        cast = caster.numeric(shape, "".join(roles_of(shape)))
        yield from ((cast.net, cast.bind(hypothesis)) for hypothesis in hypotheses)
    for cast in tied(caster), rare(caster):
        yield cast.net, cast.bind("a1b1c1")


@check("probability_joint", "variables in any order", weight=2)
def any_order(rng: Random) -> Cases:
    caster = Caster(rng)
    for order in orders("a>b>c"):
        cast = caster.numeric("a>b>c", order)
        yield cast.net, cast.bind(order[1:] + order[0])
    # Sorting by depth from a root, or by the number of parents, is not topological in these.
    yield from joints(caster, ("b>a", "a>b>c>d a>d", "a>c<b c>d", "a>b>c>e<d", "a>b>c>d>e>f"))


@check("probability_joint", "variables that are not boolean", weight=2)
def joint_of_larger_domains(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("a>b", a=THREE, b=FROM_ZERO)
    for hypothesis in "a0b0", "a1b2", "a2b1":
        yield cast.net, cast.bind(hypothesis)
    cast = caster.numeric("a>c<b", a=TWO, b=COINS, c=FOUR)
    for hypothesis in "a1b0c3", "a0b2c1":
        yield cast.net, cast.bind(hypothesis)


@check("probability_joint", "names of several letters")
def joint_of_long_names(rng: Random) -> Cases:
    yield from joints(Caster(rng, "words"), ("a", "a>b", "a>c<b"))
    yield from joints(Caster(rng, "nested"), ("a>b>c", "a>b c", "b<a>c"))


@check("probability_marginal", "one variable", weight=3)
def one_variable(rng: Random) -> Cases:
    caster = Caster(rng)
    queries = (
        *(("a", "a0"), ("a b", "a1"), ("a>b", "a0"), ("a>b", "b0"), ("a>b", "b1")),
        *(("a>b>c", "c"), ("a>c<b", "c"), ("a>b>c a>c", "c"), ("a>b>d a>c>d", "d")),
        *(("a>b>c>d>e", "e"), ("a>b>c>d", "b")),
    )
    yield from marginals(caster, queries)
    for cast in tied(caster), rare(caster):
        yield cast.net, cast.bind("c1")


@check("probability_marginal", "several variables", weight=2)
def several_variables(rng: Random) -> Cases:
    caster = Caster(rng)
    queries = (
        *(("a>b", "b1a0"), ("a>b>c", "a1b0"), ("a>b>c", "c0a0"), ("a>b>c", "b1c1")),
        *(("b<a>c", "bc"), ("a>c<b", "ca"), ("a>b c>d", "db"), ("a>b>d a>c>d", "dbc")),
    )
    yield from marginals(caster, queries)
    cast = rare(caster)
    yield cast.net, cast.bind("b1c1")


@check("probability_marginal", "variables that are not boolean", weight=2)
def marginal_of_larger_domains(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("a>b", a=THREE, b=FROM_ZERO)
    for hypothesis in "a1", "b0", "b2":
        yield cast.net, cast.bind(hypothesis)
    cast = caster.numeric("a>c", a=FOUR)
    yield cast.net, cast.bind("c")
    # Hidden variables with unlike domains, whose declared, sorted and topological orders differ.
    for order in "abc", "cba":
        names = caster.names(3)[::-1]
        cast = caster.fill(caster.structure("a>b>c", order, names, a=TWO, b=COINS), "a>b>c")
        yield cast.net, cast.bind("c")


@check("probability_marginal", "names of several letters")
def marginal_of_long_names(rng: Random) -> Cases:
    yield from marginals(Caster(rng, "words"), (("a>b", "b"), ("a>b>c", "ca")))
    caster = Caster(rng, "nested")
    for order in "ab", "ba":
        cast = caster.numeric("a>b", order)
        yield cast.net, cast.bind("b")


def small_questions(size: int) -> Iterator[tuple[str, str, str]]:
    """Every different question about a connected net of three, with a hypothesis of this size."""
    seen = set()
    for shape in "a>b>c", "b<a>c", "a>c<b":
        for hypothesis, givens in product(subsets("abc"), repeat=2):
            if len(hypothesis) == size and givens and set(hypothesis).isdisjoint(givens):
                mark = fingerprint(shape, hypothesis, givens)
                if mark not in seen:
                    seen.add(mark)
                    yield shape, hypothesis, givens


@check(CONDITIONAL, "a hypothesis of one variable", weight=1.5)
def single_hypothesis(rng: Random) -> Cases:
    caster = Caster(rng)
    queries = (
        *(("a>b", "b0", "a1"), ("a>b", "a1", "b0"), ("a b", "b1", "a0"), ("a>b>c a>c", "c", "b")),
        # What is given matters only through another given, or from two generations below.
        *(("a>b>c>d", "b", "da"), ("a>c<b c>d", "a", "db")),
        ("a>b>c>d>e", "e", "a"),
    )
    yield from conditionals(caster, (*queries, *small_questions(1)))
    cast = rare(caster)
    yield cast.net, cast.bind("a1"), cast.bind("b1c1")


@check(CONDITIONAL, "a hypothesis of several variables", weight=1.5)
def compound_hypothesis(rng: Random) -> Cases:
    # In the first two, what is given matters to only one variable of the hypothesis.
    queries = (("a>b c", "bc", "a"), ("a>b c", "cb", "a"), ("a>c<b c>d", "da", "cb"))
    return conditionals(Caster(rng), (*queries, *small_questions(2)))


@check(CONDITIONAL, "nothing given", weight=1.5)
def unconditioned(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("a>b")
    for nothing in NOTHING:
        yield cast.net, cast.bind("b"), *nothing
    yield cast.net, cast.bind("a0")
    yield cast.net, cast.bind("ba"), None
    cast = caster.numeric("b<a>c")
    yield cast.net, cast.bind("bc")
    yield cast.net, cast.bind("cb"), {}


@check(CONDITIONAL, "a variable in both the hypothesis and the givens", weight=1.5)
def shared_variables(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("a>b")
    for hypothesis, givens in (
        *(("a1", "a1"), ("b0", "b0"), ("a1", "a0"), ("b0", "b1")),
        *(("b1", "a0b1"), ("b0", "b1a1"), ("a1b0", "a1"), ("a0b0", "b0"), ("b1a0", "a1")),
        *(("a1b1", "a1b0"), ("a1b1", "a0b1"), ("a0b1", "b1a0")),
    ):
        yield cast.net, cast.bind(hypothesis), cast.bind(givens)
    # The shared variable still matters as a given once it has left the hypothesis.
    yield from conditionals(caster, [("a>c<b", "a1c0", "c0b1")])
    # Of three shared variables, only the first or only the last disagrees.
    cast = caster.numeric("a>b c")
    for hypothesis in "a0b1c1", "a1b1c0":
        yield cast.net, cast.bind(hypothesis), cast.bind("a1b1c1")
    # Two values can disagree without one being the negation of the other.
    cast = caster.numeric("a", a=THREE)
    yield cast.net, cast.bind("a0"), cast.bind("a1")


@check(CONDITIONAL, "variables that are not boolean")
def conditional_of_larger_domains(rng: Random) -> Cases:
    caster = Caster(rng)
    cast = caster.numeric("a>b", a=THREE, b=FROM_ZERO)
    yield cast.net, cast.bind("a1"), cast.bind("b0")
    yield cast.net, cast.bind("b2"), cast.bind("a2")
    cast = caster.numeric("a>b>c", a=TWO, b=COINS)
    yield cast.net, cast.bind("a0"), cast.bind("c")
    cast = caster.numeric("a>b>d a>c>d", a=THREE, c=FROM_ZERO, d=TWO)
    yield cast.net, cast.bind("c0b"), cast.bind("d1")


@check(CONDITIONAL, "names of several letters")
def conditional_of_long_names(rng: Random) -> Cases:
    yield from conditionals(Caster(rng, "words"), [("a>b", "b", "a"), ("a>b>c", "a", "c")])
    caster = Caster(rng, "nested")
    for order in "ab", "ba":
        cast = caster.numeric("a>b", order)
        yield cast.net, cast.bind("a0"), cast.bind("b1")
