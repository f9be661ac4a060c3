# Sample: correct. Follows the handout step by step.
from nets import *


def get_ancestors(net, var):
    ancestors = set()
    for parent in net.get_parents(var):
        ancestors.add(parent)
        ancestors.update(get_ancestors(net, parent))
    return ancestors


def get_descendants(net, var):
    descendants = set()
    for child in net.get_children(var):
        descendants.add(child)
        descendants.update(get_descendants(net, child))
    return descendants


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
    if givens is None:
        givens = {}
    keep = {var1, var2} | set(givens)
    for var in list(keep):
        keep.update(get_ancestors(net, var))
    graph = net.subnet(keep)
    for var in keep:
        parents = list(net.get_parents(var))
        for i in range(len(parents)):
            for j in range(i + 1, len(parents)):
                graph.link(parents[i], parents[j])
    graph.make_bidirectional()
    for var in givens:
        graph.remove_variable(var)
    return graph.find_path(var1, var2) is None


NAME = "Ada Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 2
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
