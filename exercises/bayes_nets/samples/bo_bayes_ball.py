# Sample: correct. Loops in place of recursion, and the Bayes ball for d-separation.
from nets import *


def search(start, neighbours):
    found = set()
    stack = [start]
    while len(stack) > 0:
        for nxt in neighbours(stack.pop()):
            if nxt not in found:
                found.add(nxt)
                stack.append(nxt)
    return found

def get_ancestors(net, var):
    return search(var, net.get_parents)

def get_descendants(net, var):
    return search(var, net.get_children)

def get_nondescendants(net, var):
    rest = net.get_variables()
    rest.remove(var)
    for d in get_descendants(net, var):
        rest.remove(d)
    return set(rest)

def simplify_givens(net, var, givens):
    for p in net.get_parents(var):
        if p not in givens:
            return givens
    for d in get_descendants(net, var):
        if d in givens:
            return givens
    smaller = copy.deepcopy(givens)
    for v in get_nondescendants(net, var) - net.get_parents(var):
        smaller.pop(v, None)
    return smaller

def probability_lookup(net, hypothesis, givens=None):
    try:
        return net.get_probability(hypothesis, parents_vals=givens, infer_missing=True)
    except:
        try:
            for var in hypothesis:
                return net.get_probability(hypothesis, simplify_givens(net, var, givens))
        except:
            raise LookupError("not in the tables")

def probability_joint(net, hypothesis):
    remaining = dict(hypothesis)
    p = 1.0
    for var in reversed(net.topological_sort()):
        value = remaining.pop(var)
        p = p * probability_lookup(net, {var: value}, remaining)
    return p

def probability_marginal(net, hypothesis):
    free = [v for v in net.variables if v not in hypothesis]
    return sum([probability_joint(net, c) for c in net.combinations(free, constant_bindings=hypothesis)])

def probability_conditional(net, hypothesis, givens=None):
    if not givens:
        return probability_marginal(net, hypothesis)
    unknown = {}
    for var, value in hypothesis.items():
        if var not in givens:
            unknown[var] = value
        elif givens[var] != value:
            return 0
    if unknown == {}:
        return 1
    try:
        return probability_lookup(net, unknown, givens)
    except LookupError:
        return probability_marginal(net, {**unknown, **givens}) / probability_marginal(net, givens)

def probability(net, hypothesis, givens=None):
    if givens:
        return probability_conditional(net, hypothesis, givens)
    if len(hypothesis) == len(net.get_variables()):
        return probability_joint(net, hypothesis)
    return probability_marginal(net, hypothesis)

def number_of_parameters(net):
    n = 0
    for var in net.get_variables():
        n += len(net.combinations(net.get_parents(var))) * (len(net.get_domain(var)) - 1)
    return n

def is_independent(net, var1, var2, givens=None):
    for both in net.combinations([var1, var2]):
        p1 = probability(net, {var1: both[var1]}, givens)
        p2 = probability(net, {var2: both[var2]}, givens)
        if not approx_equal(probability(net, both, givens), p1 * p2, epsilon=1e-5):
            return False
    return True

def is_structurally_independent(net, var1, var2, givens=None):
    observed = givens if givens else {}
    todo = [(var1, "up")]
    done = set()
    while todo:
        ball = todo.pop(0)
        if ball in done:
            continue
        done.add(ball)
        node, heading = ball
        if node == var2:
            return False
        if node not in observed:
            todo += [(c, "down") for c in net.get_children(node)]
        if (node in observed) == (heading == "down"):
            todo += [(p, "up") for p in net.get_parents(node)]
    return True


NAME = "Bo Sample"
COLLABORATORS = ""
HOW_MANY_HOURS_THIS_LAB_TOOK = 4
WHAT_I_FOUND_INTERESTING = "d-separation"
WHAT_I_FOUND_BORING = "Nothing"
SUGGESTIONS = None
