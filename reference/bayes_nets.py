"""Bayes nets: ancestry, inference by enumeration, parameter counts and independence."""

from __future__ import annotations

from itertools import combinations
from math import isclose, prod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayes_api import BayesNet, Binding


def get_ancestors(net: BayesNet, var: str) -> set[str]:
    """The parents of `var`, their parents, and so on."""
    parents = net.get_parents(var)
    return parents.union(*(get_ancestors(net, parent) for parent in parents))


def get_descendants(net: BayesNet, var: str) -> set[str]:
    """The children of `var`, their children, and so on."""
    children = net.get_children(var)
    return children.union(*(get_descendants(net, child) for child in children))


def get_nondescendants(net: BayesNet, var: str) -> set[str]:
    """Every variable except `var` and its descendants."""
    return set(net.get_variables()) - get_descendants(net, var) - {var}


def simplify_givens(net: BayesNet, var: str, givens: Binding) -> Binding:
    """Given its parents, a variable is independent of its other non-descendants."""
    parents = net.get_parents(var)
    if givens and parents.issubset(givens) and get_descendants(net, var).isdisjoint(givens):
        return {name: value for name, value in givens.items() if name in parents}
    return givens


def probability_lookup(net: BayesNet, hypothesis: Binding, givens: Binding | None = None) -> float:
    """P(hypothesis | givens) from a single table entry. LookupError if there is none."""
    try:
        (var,) = hypothesis
        return net.get_probability(hypothesis, simplify_givens(net, var, givens or {}))
    except ValueError as error:
        raise LookupError("no table holds this probability") from error


def probability_joint(net: BayesNet, hypothesis: Binding) -> float:
    """The chain rule: the product of P(variable | its parents)."""
    return prod(
        net.get_probability({var: value}, {p: hypothesis[p] for p in net.get_parents(var)})
        for var, value in hypothesis.items()
    )


def probability_marginal(net: BayesNet, hypothesis: Binding) -> float:
    """The sum of the joint probabilities that agree with the hypothesis."""
    worlds = net.combinations(net.get_variables(), hypothesis)
    return sum(probability_joint(net, world) for world in worlds)


def probability_conditional(
    net: BayesNet, hypothesis: Binding, givens: Binding | None = None
) -> float:
    """P(hypothesis and givens) / P(givens)."""
    givens = givens or {}
    if any(givens.get(var, value) != value for var, value in hypothesis.items()):
        return 0.0
    return probability_marginal(net, hypothesis | givens) / probability_marginal(net, givens)


def probability(net: BayesNet, hypothesis: Binding, givens: Binding | None = None) -> float:
    """Any probability: joint and marginal ones are conditional on nothing."""
    return probability_conditional(net, hypothesis, givens)


def number_of_parameters(net: BayesNet) -> int:
    """Each table has a row for each setting of the parents, and a row's last entry is implied."""
    return sum(
        (len(net.get_domain(var)) - 1) * prod(len(net.get_domain(p)) for p in net.get_parents(var))
        for var in net.get_variables()
    )


def is_independent(net: BayesNet, var1: str, var2: str, givens: Binding | None = None) -> bool:
    """Whether P(x, y | givens) = P(x | givens) P(y | givens) for all values x and y."""
    return all(
        isclose(
            probability(net, x | y, givens),
            probability(net, x, givens) * probability(net, y, givens),
        )
        for x in net.combinations([var1])
        for y in net.combinations([var2])
    )


def is_structurally_independent(
    net: BayesNet, var1: str, var2: str, givens: Binding | None = None
) -> bool:
    """d-separation: whether the givens cut every path in the moralised ancestral graph."""
    givens = givens or {}
    mentioned = {var1, var2, *givens}
    ancestral = mentioned.union(*(get_ancestors(net, var) for var in mentioned))
    graph = net.subnet(ancestral)
    for var in ancestral:
        for parent, spouse in combinations(net.get_parents(var), 2):
            graph.link(parent, spouse)
    graph.make_bidirectional()
    for var in givens:
        graph.remove_variable(var)
    return graph.find_path(var1, var2) is None
