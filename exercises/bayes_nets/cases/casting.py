"""Turns shapes into nets, by giving their roles names, domains and numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from random import Random
from typing import Any, Literal

from bayes_api import BayesNet

from .shapes import edges_of, parents_of, roles_of

Case = tuple[Any, ...]
Cases = Iterator[Case]
Row = Sequence[float]
Naming = Literal["letters", "words", "nested"]

# Without F, I, O, P and T, which read as False, 1, 0, a probability and True.
LETTERS = "ABCDEGHJKLMNQRSUVWXYZ"
WORDS = (
    *("Alarm", "Battery", "Cough", "Delay", "Engine", "Fever", "Grade", "Hail", "Ice", "Jam"),
    *("Leak", "Mist", "Noise", "Outage", "Pollen", "Rain", "Smoke", "Traffic", "Virus", "Wind"),
)

# Neither sorted nor all starting from 0, so that a value cannot pass for its position.
TWO = ("on", "off")
THREE = ("low", "mid", "high")
FOUR = ("red", "green", "blue", "grey")
FROM_ZERO = (0, 1, 2)
COINS = (5, 10, 2)

# The three ways to say that nothing is given, as the end of a case.
NOTHING: tuple[Case, ...] = ((), (None,), ({},))


@dataclass(frozen=True)
class Cast:
    """A net, and the name that each role has in it."""

    net: BayesNet
    names: Mapping[str, str]
    layout: Random

    def __getitem__(self, role: str) -> str:
        return self.names[role]

    def bind(self, spec: str) -> dict[str, Any]:
        """A binding in the order written. "a0b" gives a its first value, and b any value."""
        binding = {}
        for role, after in zip(spec, spec[1:] + " ", strict=False):
            if role.isalpha():
                domain = self.net.get_domain(self.names[role])
                position = int(after) if after.isdigit() else self.layout.randrange(len(domain))
                binding[self.names[role]] = domain[position]
        return binding

    def shuffled(self, roles: str) -> dict[str, Any]:
        """A binding of these roles, in any order."""
        return self.bind("".join(self.layout.sample(roles, len(roles))))


class Caster:
    """Makes the nets of one check.

    The seed picks only names and numbers. Orders and bound values come from `layout`, which is
    the same for every seed, so a fault that depends on them costs the same points on every seed.
    """

    def __init__(self, rng: Random, naming: Naming = "letters") -> None:
        self.rng = rng
        self.layout = Random(0)
        self.naming = naming
        self._turns = count()

    def nothing(self) -> Case:
        """Each way of giving nothing, in turn."""
        return NOTHING[next(self._turns) % len(NOTHING)]

    def names(self, size: int) -> list[str]:
        """Names in sorted order."""
        if self.naming != "nested":
            return sorted(self.rng.sample(WORDS if self.naming == "words" else LETTERS, size))
        # Each is a piece of another, so `in` on a string finds the wrong ones.
        x, y = sorted(self.rng.sample(LETTERS, 2))
        return sorted([x, x + y, y, x + y + x, y + x, x + x][:size])

    def structure(
        self,
        shape: str,
        order: str = "",
        names: Sequence[str] = (),
        **domains: Sequence[Any],
    ) -> Cast:
        """A net without tables. `order` is both the declared and the sorted order of its roles."""
        roles = roles_of(shape)
        ranked = order or self.layout.sample(roles, len(roles))
        declared = order or self.layout.sample(roles, len(roles))
        named = dict(zip(ranked, names or self.names(len(roles)), strict=True))
        net = BayesNet(
            [named[role] for role in declared],
            edges=[(named[parent], named[child]) for parent, child in edges_of(shape)],
            domains={named[role]: values for role, values in domains.items()},
        )
        return Cast(net, named, self.layout)

    def numeric(self, shape: str, order: str = "", **domains: Sequence[Any]) -> Cast:
        """A net with tables in which no two rows are alike."""
        return self.fill(self.structure(shape, order, (), **domains), shape)

    def fill(self, cast: Cast, shape: str, **planted: Sequence[Row]) -> Cast:
        """Give the net its tables. Planted rows are in the order of the parents' sorted roles."""
        net = cast.net
        used: set[int] = set()
        for role in roles_of(shape):
            var, domain = cast[role], net.get_domain(cast[role])
            parents = [cast[parent] for parent in parents_of(shape, role)]
            settings = list(product(*map(net.get_domain, parents)))
            rows = planted.get(role) or self.rows(len(settings), len(domain), used)
            # As in the course's nets, one value of each row is left to inference.
            implied = 0 if domain == (False, True) else len(domain) - 1
            for setting, row in zip(settings, rows, strict=True):
                given = dict(zip(parents, setting, strict=True))
                for position, value in enumerate(domain):
                    if position != implied:
                        net.set_probability({var: value}, given, round(row[position], 9))
        return cast

    def rows(self, how_many: int, width: int, used: set[int] | None = None) -> list[Row]:
        """Distributions in hundredths, with no entry that is round or, while any is left, `used`.

        Equal or round entries would let some faults through on some seeds only.
        """
        used = set() if used is None else used
        found: list[Row] = []
        for attempt in count():
            parts = self.rng.sample(range(6, 95 if width == 2 else 140 // width), width - 1)
            parts.insert(self.rng.randrange(width), 100 - sum(parts))
            fresh = used.isdisjoint(parts) or attempt > 200
            if fresh and len({part for part in parts if part > 5 and part % 5}) == width:
                used.update(parts)
                found.append([part / 100 for part in parts])
            if len(found) == how_many:
                break
        return found

    def chance(self, low: int = 10, high: int = 90) -> float:
        """A probability in hundredths."""
        return self.rng.randint(low, high) / 100


def boolean(*chances: float) -> list[Row]:
    """The rows of a boolean variable, from its chance of being True in each."""
    return [(1 - p, p) for p in chances]
