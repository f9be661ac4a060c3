"""Sample: correct. Classes, type hints and exact arithmetic."""

from collections import OrderedDict, deque
from fractions import Fraction

import bayes_api
from nets import *


class NotInTable(LookupError):
    pass


class Components:
    def __init__(self):
        self.leader = {}

    def find(self, x):
        while x in self.leader:
            x = self.leader[x]
        return x

    def join(self, members):
        roots = {self.find(m) for m in members}
        if roots:
            first = roots.pop()
            self.leader.update({root: first for root in roots})


def get_ancestors(net: bayes_api.BayesNet, var: str) -> set:
    return {v for v in net.get_variables() if var in get_descendants(net, v)}


def get_descendants(net: bayes_api.BayesNet, var: str) -> set:
    queue, result = deque([var]), set()
    while queue:
        children = net.get_children(queue.popleft())
        children -= result
        result |= children
        queue.extend(children)
    return result


def get_nondescendants(net, var):
    return set(net.get_variables()).symmetric_difference(get_descendants(net, var) | {var})


def simplify_givens(net, var, givens):
    parents = net.get_parents(var)
    if all(p in givens for p in parents) and not any(d in givens for d in get_descendants(net, var)):
        return OrderedDict((p, givens[p]) for p in sorted(parents))
    return OrderedDict(givens)


def probability_lookup(net, hypothesis, givens=None):
    try:
        [var] = hypothesis
        p = net.get_probability(hypothesis, simplify_givens(net, var=var, givens=givens or {}))
    except ValueError:
        raise NotInTable(hypothesis, givens)
    return Fraction(f"{p:.12f}")


def probability_joint(net, hypothesis):
    return product(
        probability_lookup(net, {v: x}, {p: hypothesis[p] for p in net.get_parents(v)})
        for v, x in hypothesis.items()
    )


def probability_marginal(net, hypothesis):
    for var in net.get_variables():
        if var not in hypothesis:
            return sum(probability_marginal(net, {**hypothesis, var: x}) for x in net.get_domain(var))
    return probability_joint(net, hypothesis)


def probability_conditional(net, hypothesis, givens=None):
    givens = givens or {}
    if {**hypothesis, **givens} != {**givens, **hypothesis}:
        return Fraction(0)
    return probability_marginal(net, {**hypothesis, **givens}) / probability_marginal(net, givens)


def probability(*args, **kwargs):
    return probability_conditional(*args, **kwargs)


def number_of_parameters(net):
    entries = lambda names: len(net.combinations(list(names)))
    return sum(entries(net.get_parents(v) | {v}) - entries(net.get_parents(v)) for v in net.variables)


def is_independent(net, var1, var2, givens=None):
    if is_structurally_independent(net, var1, var2, givens):
        return True
    for x in net.combinations([var1]):
        if len({probability(net, x, g) for g in net.combinations([var2], givens)}) > 1:
            return False
    return True


def is_structurally_independent(net, var1, var2, givens=None):
    givens = set(givens or ())
    mentioned = givens | {var1, var2}
    components = Components()
    for var in net.get_variables():
        if var in mentioned or get_descendants(net, var) & mentioned:
            components.join((net.get_parents(var) | {var}) - givens)
    return components.find(var1) != components.find(var2)


NAME = "Eli Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 5
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
