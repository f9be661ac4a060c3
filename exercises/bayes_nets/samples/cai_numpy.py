# Sample: correct. Everything is an array.
import numpy as np
from nets import *


def adjacency(net):
    names = net.get_variables()
    return names, np.array([[b in net.get_children(a) for b in names] for a in names])


def closure(matrix):
    return np.linalg.matrix_power(matrix | np.eye(len(matrix), dtype=bool), len(matrix))


def get_ancestors(net, var):
    names, edges = adjacency(net)
    return {names[i] for i in np.flatnonzero(closure(edges)[:, names.index(var)])} - {var}


def get_descendants(net, var):
    names, edges = adjacency(net)
    return {names[i] for i in np.flatnonzero(closure(edges)[names.index(var)])} - {var}


def get_nondescendants(net, var):
    names, edges = adjacency(net)
    return {names[i] for i in np.flatnonzero(~closure(edges)[names.index(var)])}


def simplify_givens(net, var, givens):
    parents = net.get_parents(var)
    if parents <= givens.keys() <= get_nondescendants(net, var):
        return filter_dict(lambda name: name in parents, givens)
    return dict(givens)


def probability_lookup(net, hypothesis, givens=None):
    if len(hypothesis) == 1:
        var = next(iter(hypothesis))
        givens = simplify_givens(net, var, givens or {})
        if givens.keys() == net.get_parents(var):
            return np.float64(net.get_probability(hypothesis, givens))
    raise LookupError(hypothesis)


def tensor(net, evidence):
    """The whole joint distribution, with zeros where it disagrees with the evidence."""
    names = net.get_variables()
    operands = []
    for axis, var in enumerate(names):
        family = list(net.get_parents(var)) + [var]
        cells = []
        for row in net.combinations(family):
            value = row.pop(var)
            cells.append(net.get_probability({var: value}, row) * (evidence.get(var, value) == value))
        shape = [len(net.get_domain(v)) for v in family]
        operands += [np.reshape(cells, shape), [names.index(v) for v in family]]
    return np.einsum(*operands, list(range(len(names))))


def probability_joint(net, hypothesis):
    return tensor(net, hypothesis).max()


def probability_marginal(net, hypothesis):
    return tensor(net, hypothesis).sum()


def probability_conditional(net, hypothesis, givens=None):
    possible = tensor(net, givens or {})
    return possible[tensor(net, hypothesis) > 0].sum() / possible.sum()


probability = probability_conditional


def number_of_parameters(net):
    sizes = {v: len(net.get_domain(v)) for v in net.get_variables()}
    return sum(np.prod([sizes[p] for p in net.get_parents(v)]) * (sizes[v] - 1) for v in sizes)


def is_independent(net, var1, var2, givens=None):
    names = net.get_variables()
    table = np.einsum(
        tensor(net, givens or {}), list(range(len(names))), [names.index(var1), names.index(var2)]
    )
    table = table / table.sum()
    return np.all(np.abs(table - np.outer(table.sum(1), table.sum(0))) < 1e-11)


def is_structurally_independent(net, var1, var2, givens=None):
    names, edges = adjacency(net)
    given = np.array([name in (givens or {}) for name in names])
    a, b = names.index(var1), names.index(var2)
    reach = closure(edges)
    ancestral = reach[:, a] | reach[:, b] | reach[:, given].any(axis=1)
    edges = edges & ancestral
    moral = (edges | edges.T | edges @ edges.T) & np.outer(~given, ~given)
    return ~closure(moral)[a, b]


NAME = "Cai Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 6
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
