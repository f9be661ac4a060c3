"""Cases for number_of_parameters."""

from random import Random

from grader import check

from .casting import COINS, FOUR, FROM_ZERO, THREE, TWO, Cases, Caster

FIVE = (1, 2, 3, 4, 5)


@check("number_of_parameters", "boolean variables", weight=3)
def boolean_tables(rng: Random) -> Cases:
    caster = Caster(rng)
    for shape in (
        *("a", "a b", "a>b", "a b c", "a>b c", "a>b>c", "b<a>c", "a>c<b", "a>b>c a>c"),
        *("a>d<b c>d", "a>b>d a>c>d", "a>c<b a>d<b", "a>e<b c>e<d"),
    ):
        yield (caster.structure(shape).net,)
    yield (caster.numeric("a>c<b").net,)


@check("number_of_parameters", "variables that are not boolean", weight=4)
def larger_tables(rng: Random) -> Cases:
    caster = Caster(rng)
    for cast in (
        caster.structure("a", a=THREE),
        caster.structure("a", a=TWO),
        caster.structure("a b", a=FIVE, b=FOUR),
        caster.structure("a>b", a=THREE),
        caster.structure("a>b", b=FROM_ZERO),
        caster.structure("a>b", a=FOUR, b=COINS),
        caster.structure("a>b>c", a=FIVE, b=THREE, c=FOUR),
        caster.structure("b<a>c", a=THREE, b=FOUR),
        caster.structure("a>c<b", a=THREE, b=THREE, c=THREE),
        caster.structure("a>c<b", a=THREE, b=FIVE, c=FOUR),
        caster.structure("a>c<b", b=FROM_ZERO),
        caster.structure("a>d<b c>d>e", a=THREE, b=FOUR, c=FIVE, d=COINS, e=tuple(range(12))),
        caster.numeric("a>b", a=COINS, b=THREE),
    ):
        yield (cast.net,)


@check("number_of_parameters", "names of several letters")
def counting_long_names(rng: Random) -> Cases:
    for caster in Caster(rng, "words"), Caster(rng, "nested"):
        for shape in "a", "a>b", "a>c<b":
            yield (caster.structure(shape).net,)
