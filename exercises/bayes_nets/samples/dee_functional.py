# Sample: correct. Expressions only, and d-separation trail by trail.
from nets import *

get_ancestors = lambda net, var: frozenset(v for v in net.variables if v != var and net.find_path(v, var))
get_descendants = lambda net, var: frozenset(net.topological_sort([var])[1:])


def get_nondescendants(net, var):
    return {v for v in net.variables if net.find_path(var, v) is None}


def simplify_givens(net, var, givens):
    blocked = net.get_parents(var) - set(givens) or get_descendants(net, var) & set(givens)
    return {k: v for k, v in givens.items() if blocked or net.is_neighbor(k, var)}


def probability_lookup(net, hypothesis, givens=None):
    try:
        return net.get_probability(hypothesis, simplify_givens(net, min(hypothesis), givens or {}))
    except ValueError as e:
        raise LookupError(str(e))


def probability_joint(net, hypothesis):
    parents = lambda v: filter_dict(net.get_parents(v).__contains__, hypothesis)
    return reduce(lambda p, v: p * probability_lookup(net, {v: hypothesis[v]}, parents(v)), hypothesis, 1)


def probability_marginal(net, hypothesis):
    worlds = net.combinations(net.variables)
    return sum(probability_joint(net, w) for w in worlds if hypothesis.items() <= w.items())


def probability_conditional(net, hypothesis, givens={}):
    return probability(net, hypothesis, givens)


def probability(net, hypothesis, givens={}):
    worlds = [(w, probability_joint(net, w)) for w in net.combinations(net.variables, givens)]
    return sum(p for w, p in worlds if hypothesis.items() <= w.items()) / sum(p for w, p in worlds)


def number_of_parameters(net):
    size = lambda v: len(net.get_domain(v))
    return sum(product(map(size, net.get_parents(v))) * (size(v) - 1) for v in net.variables)


def is_independent(net, var1, var2, givens=None):
    spread = lambda ps: max(ps) - min(ps)
    return all(
        spread([probability(net, x, g) for g in net.combinations([var2], givens)]) < 1e-8
        for x in net.combinations([var1])
    )


def trails(net, path, goal):
    if path[-1] == goal:
        return [path]
    steps = [v for v in net.variables if v not in path and net.is_neighbor(path[-1], v)]
    return [t for v in steps for t in trails(net, path + [v], goal)]


def is_structurally_independent(net, var1, var2, givens=None):
    seen = set(givens or [])

    def blocks(a, b, c):
        if {a, c} <= net.get_parents(b):
            return seen.isdisjoint({b} | get_descendants(net, b))
        return b in seen

    return all(any(map(blocks, t, t[1:], t[2:])) for t in trails(net, [var1], var2))


NAME = "Dee Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 3
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
