"""Graphs of roles, written as text: "a>b<c d" is a collider at b, and d on its own."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations, product

Edge = tuple[str, str]


@cache
def roles_of(shape: str) -> tuple[str, ...]:
    return tuple(sorted(set(re.findall("[a-z]", shape))))


@cache
def edges_of(shape: str) -> tuple[Edge, ...]:
    links = re.findall("(?=([a-z])([<>])([a-z]))", shape)
    return tuple((a, b) if arrow == ">" else (b, a) for a, arrow, b in links)


def parents_of(shape: str, role: str) -> list[str]:
    return sorted(parent for parent, child in edges_of(shape) if child == role)


def is_connected(shape: str) -> bool:
    reached = {roles_of(shape)[0]}
    for _ in roles_of(shape):
        reached.update(*(edge for edge in edges_of(shape) if reached.intersection(edge)))
    return len(reached) == len(roles_of(shape))


def subsets(roles: str) -> list[str]:
    return ["".join(some) for size in range(len(roles) + 1) for some in combinations(roles, size)]


def orders(shape: str) -> list[str]:
    """Every order of the roles, which is every way to hand out a set of names."""
    return ["".join(order) for order in permutations(roles_of(shape))]


def all_shapes(size: int) -> Iterator[str]:
    """Every acyclic graph on this many roles, some of them more than once."""
    roles = "abcdef"[:size]
    pairs = [f"{a}>{b}" for a, b in combinations(roles, 2)]
    for present in product((False, True), repeat=len(pairs)):
        yield " ".join([*roles, *(pair for pair, on in zip(pairs, present, strict=True) if on)])


def fingerprint(shape: str, *groups: str) -> object:
    """A value that is equal for shapes that match when roles are swapped within each group."""
    rest = "".join(role for role in roles_of(shape) if role not in "".join(groups))
    lineups = ("".join(map("".join, p)) for p in product(*map(permutations, (*groups, rest))))
    edges = edges_of(shape)
    smallest = min(sorted((line.index(a), line.index(b)) for a, b in edges) for line in lineups)
    return tuple(map(len, (*groups, rest))), tuple(smallest)
