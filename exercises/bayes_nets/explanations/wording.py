"""Drawings and phrases that the explanations share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from bayes_api import BayesNet

from grader import Graph, Table

Binding = dict[str, Any]
Parts = Iterator[str | Table | Graph]


def drawing(
    net: BayesNet,
    query: Iterable[str] = (),
    givens: Binding | None = None,
    answer: Iterable[str] = (),
    notes: Mapping[str, object] | None = None,
    trail: Sequence[str] = (),
) -> Graph:
    """The net with its variables marked. A given one shows its value."""
    marks: dict[str, Literal["query", "given", "answer"]] = {}
    for var in sorted(answer):
        marks[var] = "answer"
    for var in query:
        marks[var] = "query"
    for var in givens or ():
        marks[var] = "given"
    labels = {var: str(value) for var, value in {**(notes or {}), **(givens or {})}.items()}
    edges = [(var, child) for var in net.variables for child in sorted(net.get_children(var))]
    return Graph(net.get_variables(), edges, marks, labels, trail)


def listed(names: Iterable[str]) -> str:
    *most, last = sorted(names)
    return f"{', '.join(most)} and {last}" if most else last


def chance(hypothesis: Binding, givens: Binding | None = None) -> str:
    """Such as P(A=True | B=False)."""
    sides = (
        ", ".join(f"{var}={value}" for var, value in side.items())
        for side in (hypothesis, givens)
        if side
    )
    return f"P({' | '.join(sides)})"
