# Sample: correct. Imports a module of its own.
from graph_tools import reachable
from nets import *


def get_ancestors(net, var):
    return reachable(net.get_parents(var), net.get_parents)


def get_descendants(net, var):
    return reachable(net.get_children(var), net.get_children)


def get_nondescendants(net, var):
    return set(net.get_variables()) - get_descendants(net, var) - {var}


def simplify_givens(net, var, givens):
    parents = net.get_parents(var)
    if parents.issubset(givens) and not get_descendants(net, var).intersection(givens):
        return {v: givens[v] for v in parents}
    return givens


def probability_lookup(net, hypothesis, givens=None):
    if givens is not None:
        givens = simplify_givens(net, list(hypothesis)[0], givens)
    try:
        return net.get_probability(hypothesis, givens)
    except ValueError:
        raise LookupError


def probability_joint(net, hypothesis):
    result = 1
    givens = {}
    for var in net.topological_sort():
        result *= probability_lookup(net, {var: hypothesis[var]}, givens)
        givens[var] = hypothesis[var]
    return result


def probability_marginal(net, hypothesis):
    total = 0
    for joint in net.combinations(net.get_variables(), hypothesis):
        total += probability_joint(net, joint)
    return total


def probability_conditional(net, hypothesis, givens=None):
    if givens is None:
        return probability_marginal(net, hypothesis)
    for var in hypothesis:
        if var in givens and givens[var] != hypothesis[var]:
            return 0
    both = dict(hypothesis, **givens)
    return probability_marginal(net, both) / probability_marginal(net, givens)


def probability(net, hypothesis, givens=None):
    return probability_conditional(net, hypothesis, givens)


def number_of_parameters(net):
    count = 0
    for var in net.get_variables():
        rows = product([len(net.get_domain(p)) for p in net.get_parents(var)])
        count += rows * (len(net.get_domain(var)) - 1)
    return count


def is_independent(net, var1, var2, givens=None):
    if givens is None:
        givens = {}
    for value1 in net.get_domain(var1):
        alone = probability(net, {var1: value1}, givens)
        for value2 in net.get_domain(var2):
            informed = probability(net, {var1: value1}, dict(givens, **{var2: value2}))
            if not approx_equal(alone, informed):
                return False
    return True


def is_structurally_independent(net, var1, var2, givens=None):
    given = set(givens or {})
    relevant = reachable(given | {var1, var2}, net.get_parents)

    def blanket(var):
        children = net.get_children(var) & relevant
        spouses = {p for child in children for p in net.get_parents(child)}
        return (net.get_parents(var) | children | spouses) - given

    return var2 not in reachable([var1], blanket)


NAME = "Gus Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 4
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
