# Sample: correct. Works on copies of the net, and leaves its own experiments in the file.
from nets import *

DEBUG = False

def get_ancestors(net, var):
    result = net.get_parents(var)
    size = -1
    while size != len(result):
        size = len(result)
        for v in list(result):
            result |= net.get_parents(v)
    return result

def get_descendants(net, var):
    result = {var}
    for v in net.topological_sort():
        if net.get_parents(v) & result:
            result.add(v)
    result.discard(var)
    return result

def get_nondescendants(net, var):
    rest = net.copy()
    for v in get_descendants(net, var):
        rest.remove_variable(v)
    return set(rest.remove_variable(var).get_variables())

def simplify_givens(net, var, givens):
    if givens is None:
        return None
    extra = set(givens) - net.get_parents(var)
    if len(givens) - len(extra) < len(net.get_parents(var)) or extra & get_descendants(net, var):
        return givens
    return dict([item for item in givens.items() if item[0] not in extra])

def probability_lookup(net, hypothesis, givens=None):
    if len(hypothesis) > 1:
        raise LookupError
    try:
        return net.get_probability(hypothesis, simplify_givens(net, list(hypothesis.keys())[0], givens))
    except (ValueError, LookupError):
        raise LookupError

def probability_joint(net, hypothesis):
    order = net.topological_sort()
    terms = []
    for i, v in enumerate(order):
        # v is among its own givens here, and simplify_givens drops it
        terms.append(probability_lookup(net, {v: hypothesis[v]}, {u: hypothesis[u] for u in order[:i + 1]}))
    if DEBUG:
        print(terms)
    return product(terms)

def with_ancestors(net, names):
    keep = list(names)
    for v in names:
        keep.extend(get_ancestors(net, v))
    return net.subnet(keep)

def probability_marginal(net, hypothesis):
    # everything below the hypothesis sums to one
    small = with_ancestors(net, hypothesis)
    return sum(probability_joint(small, c) for c in small.combinations(small.get_variables(), hypothesis))

def probability_conditional(net, hypothesis, givens=None):
    if givens == None:
        givens = {}
    if [v for v in givens if v in hypothesis and hypothesis[v] != givens[v]]:
        return 0.0
    bottom = probability_marginal(net, givens)
    hypothesis = hypothesis.copy()
    hypothesis.update(givens)
    return float(probability_marginal(net, hypothesis)) / bottom

def probability(net, hypothesis, givens=None):
    return probability_conditional(net, hypothesis, givens=givens)

def number_of_parameters(net):
    total = 0
    for v in net.topological_sort():
        cells = len(net.get_domain(v)) - 1
        for p in net.get_parents(v):
            cells *= len(net.get_domain(p))
        total += cells
    return total

def is_independent(net, var1, var2, givens=None):
    results = []
    for a in net.get_domain(var1)[1:]:  # the first value follows from the others
        for b in net.get_domain(var2):
            more = dict(givens or {})
            more[var2] = b
            results.append(approx_equal(probability(net, {var1: a}, more), probability(net, {var1: a}, givens)))
    return False not in results

def is_structurally_independent(net, var1, var2, givens=None):
    observed = list(givens.keys()) if givens else []
    ancestral = with_ancestors(net, [var1, var2] + observed)
    graph = copy.deepcopy(ancestral)
    for g in observed:
        graph.remove_variable(g)
    for v in ancestral.get_variables():
        for p in ancestral.get_parents(v):
            for q in ancestral.get_parents(v):
                graph.link(p, q)
    return not graph.make_bidirectional().find_path(var2, var1)

print(net_lawn)
print(probability(net_lawn, affirm("Rain"), affirm("Wet")))


NAME = "Fay Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 2
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
