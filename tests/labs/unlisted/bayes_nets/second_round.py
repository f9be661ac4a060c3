"""Wrong versions that were written after the first round's misses had been mended."""

from itertools import combinations, product
from math import prod

from bayes_api import approx_equal

from grader import mistake, solution

SEPARATION = "is_structurally_independent"


def ancestral_net(net, names):
    return net.subnet(set(names).union(*(solution.get_ancestors(net, v) for v in names)))


def cut(graph, var1, var2, givens):
    for var in givens or ():
        graph.remove_variable(var)
    return graph.make_bidirectional().find_path(var1, var2) is None


def differences(net, var1, var2, givens):
    """P(x | y, givens) - P(x | givens), with a row for each x."""
    p = solution.probability
    return [
        [p(net, x, more) - p(net, x, givens) for more in net.combinations([var2], givens)]
        for x in net.combinations([var1])
    ]


@mistake("get_ancestors", "follows at most two parents of a variable")
def two_parents_each(net, var):
    parents = sorted(net.get_parents(var))
    return set(parents).union(*(two_parents_each(net, parent) for parent in parents[:2]))


@mistake("get_ancestors", "recurses only when every parent has parents")
def stops_at_any_root(net, var):
    parents = net.get_parents(var)
    if any(not net.get_parents(parent) for parent in parents):
        return parents
    return parents.union(*(stops_at_any_root(net, parent) for parent in parents))


@mistake("get_descendants", "merges branches with a symmetric difference")
def exclusive_or(net, var):
    found = set()
    for child in net.get_children(var):
        found ^= solution.get_descendants(net, child)
    return found | net.get_children(var)


@mistake("get_nondescendants", "collects only the roots and their children")
def from_roots_only(net, var):
    below = solution.get_descendants(net, var) | {var}
    roots = [v for v in net.get_variables() if not net.get_parents(v) and v != var]
    return set(roots).union(*map(net.get_children, roots)) - below


@mistake("simplify_givens", "notices a given descendant only when there is exactly one")
def one_descendant_is_tolerated(net, var, givens):
    below = solution.get_descendants(net, var) & set(givens)
    parents = net.get_parents(var)
    if parents <= set(givens) and len(below) != 1:
        return {v: x for v, x in givens.items() if v in parents}
    return givens


@mistake("simplify_givens", "lets the last given decide whether a descendant is among them")
def last_given_decides(net, var, givens):
    parents, below = net.get_parents(var), solution.get_descendants(net, var)
    if parents <= set(givens) and not below & set(list(givens)[-1:]):
        return {v: x for v, x in givens.items() if v in parents or v in below}
    return givens


@mistake("simplify_givens", "turns the parents' values into booleans")
def booleans_only(net, var, givens):
    kept = solution.simplify_givens(net, var, givens)
    return givens if kept == givens else {v: bool(x) for v, x in kept.items()}


@mistake("simplify_givens", "drops a parent that is also a grandparent")
def drops_grandparents(net, var, givens):
    kept = solution.simplify_givens(net, var, givens)
    above = set().union(*map(net.get_parents, net.get_parents(var)))
    return kept if kept == givens else {v: x for v, x in kept.items() if v not in above}


@mistake("probability_lookup", "multiplies lookups for a hypothesis of several variables")
def multiplies_lookups(net, hypothesis, givens=None):
    return prod(solution.probability_lookup(net, {v: x}, givens) for v, x in hypothesis.items())


@mistake("probability_lookup", "simplifies only when the number of givens is wrong")
def trusts_the_count(net, hypothesis, givens=None):
    if len(hypothesis) == 1 and len(givens or {}) == len(net.get_parents(min(hypothesis))):
        return net.get_probability(hypothesis, givens)
    return solution.probability_lookup(net, hypothesis, givens)


@mistake("probability_joint", "passes each variable only the three before it")
def short_memory(net, hypothesis):
    order = net.topological_sort()
    return prod(
        solution.probability_lookup(
            net, {v: hypothesis[v]}, {u: hypothesis[u] for u in order[max(0, i - 3) : i]}
        )
        for i, v in enumerate(order)
    )


@mistake("probability_joint", "leaves out variables that have no edges")
def skips_isolated(net, hypothesis):
    linked = [v for v in hypothesis if net.get_parents(v) or net.get_children(v)] or hypothesis
    return solution.probability_joint(net, {v: hypothesis[v] for v in linked})


@mistake("probability_marginal", "sums over a variable whose value is false")
def false_is_free(net, hypothesis):
    return solution.probability_marginal(net, {v: x for v, x in hypothesis.items() if x != 0})


@mistake("probability_marginal", "drops terms that are approximately 0")
def drops_small_terms(net, hypothesis):
    worlds = net.combinations(net.get_variables(), hypothesis)
    return sum(p for w in worlds if (p := solution.probability_joint(net, w)) > 1e-5)


@mistake("probability_marginal", "pairs one list of the hidden variables with another's values")
def domains_in_another_order(net, hypothesis):
    hidden = [v for v in net.get_variables() if v not in hypothesis]
    return sum(
        solution.probability_joint(net, hypothesis | dict(zip(sorted(hidden), xs, strict=True)))
        for xs in product(*map(net.get_domain, hidden))
    )


@mistake("probability_conditional", "answers 1 when the givens are all in the hypothesis")
def subset_the_wrong_way(net, hypothesis, givens=None):
    if givens and givens.items() <= hypothesis.items():
        return 1
    return solution.probability_conditional(net, hypothesis, givens)


@mistake("probability_conditional", "removes a shared variable from the givens")
def shared_leaves_the_givens(net, hypothesis, givens=None):
    givens = givens or {}
    rest = dict(hypothesis.items() - givens.items())
    return solution.probability_conditional(net, rest, dict(givens.items() - hypothesis.items()))


@mistake("probability_conditional", "divides by a product of the givens' marginals")
def independent_givens(net, hypothesis, givens=None):
    marginal, givens = solution.probability_marginal, givens or {}
    above = solution.probability_conditional(net, hypothesis, givens) * marginal(net, givens)
    return above / prod(marginal(net, {v: x}) for v, x in givens.items())


@mistake("probability_conditional", "looks for a clash by value, whichever variable has it")
def clash_by_values(net, hypothesis, givens=None):
    givens = givens or {}
    if any(v in givens and x not in givens.values() for v, x in hypothesis.items()):
        return 0
    return solution.probability_conditional(net, hypothesis | givens, givens)


@mistake("probability", "treats givens that are all false as no givens")
def any_value_true(net, hypothesis, givens=None):
    return solution.probability_conditional(
        net, hypothesis, givens if givens and any(givens.values()) else None
    )


@mistake("number_of_parameters", "counts a variable's rows from its children's side")
def children_for_parents(net):
    size = {v: len(net.get_domain(v)) for v in net.get_variables()}
    return sum((size[v] - 1) * prod(size[c] for c in net.get_children(v)) for v in size)


@mistake("number_of_parameters", "takes a domain of integers to run from 0 to its last value")
def size_from_largest_value(net):
    def size(var):
        domain = net.get_domain(var)
        return max(domain) + 1 if isinstance(domain[0], int) else len(domain)

    return sum((size(v) - 1) * prod(map(size, net.get_parents(v))) for v in net.get_variables())


@mistake("is_independent", "adds up the differences, which cancel")
def signed_total(net, var1, var2, givens=None):
    return all(approx_equal(sum(row), 0) for row in differences(net, var1, var2, givens))


@mistake("is_independent", "is satisfied by one value of var2 that changes nothing")
def any_column(net, var1, var2, givens=None):
    columns = zip(*differences(net, var1, var2, givens), strict=True)
    return any(all(approx_equal(d, 0) for d in column) for column in columns)


@mistake("is_independent", "compares the distributions as sets of numbers")
def unordered_distributions(net, var1, var2, givens=None):
    seen = {
        tuple(
            sorted(round(solution.probability(net, x, more), 9) for x in net.combinations([var1]))
        )
        for more in net.combinations([var2], givens)
    }
    return len(seen) == 1


@mistake("is_independent", "tries one value of var2 when something is given")
def one_value_with_givens(net, var1, var2, givens=None):
    rows = differences(net, var1, var2, givens)
    return all(approx_equal(d, 0) for row in rows for d in (row[:1] if givens else row))


@mistake("is_independent", "puts the givens into the hypothesis")
def joint_with_the_givens(net, var1, var2, givens=None):
    p, given = solution.probability, givens or {}
    return all(
        approx_equal(p(net, x | y | given), p(net, x | given) * p(net, y | given))
        for x in net.combinations([var1])
        for y in net.combinations([var2])
    )


@mistake("is_independent", "uses the edges alone for distant variables with no givens")
def structure_unless_adjacent(net, var1, var2, givens=None):
    if net.is_neighbor(var1, var2) or givens:
        return solution.is_independent(net, var1, var2, givens)
    return solution.is_structurally_independent(net, var1, var2, givens)


@mistake(SEPARATION, "calls the two independent when all of var1's parents are given")
def parents_suffice(net, var1, var2, givens=None):
    parents = net.get_parents(var1)
    if parents and parents <= set(givens or ()) and var2 not in solution.get_descendants(net, var1):
        return True
    return solution.is_structurally_independent(net, var1, var2, givens)


@mistake(SEPARATION, "makes an edge two-way only when it comes from the original net")
def one_way_marriages(net, var1, var2, givens=None):
    graph = ancestral_net(net, [var1, var2, *(givens or ())])
    families = [sorted(graph.get_parents(var)) for var in graph.get_variables()]
    graph.make_bidirectional()
    for parents in families:
        for couple in combinations(parents, 2):
            graph.link(*couple)
    for var in givens or ():
        graph.remove_variable(var)
    return graph.find_path(var1, var2) is None and graph.find_path(var2, var1) is None


@mistake(SEPARATION, "prunes childless variables twice, in place of until none is left")
def prunes_leaves_twice(net, var1, var2, givens=None):
    graph = net.copy()
    for _ in range(2):
        for var in [v for v in graph.get_variables() if not graph.get_children(v)]:
            if var not in (var1, var2, *(givens or ())):
                graph.remove_variable(var)
    for var in graph.get_variables():
        for couple in combinations(net.get_parents(var), 2):
            graph.link(*couple)
    return cut(graph, var1, var2, givens)


@mistake(SEPARATION, "marries the parents of all the givens as one family")
def one_big_family(net, var1, var2, givens=None):
    graph = ancestral_net(net, [var1, var2, *(givens or ())])
    families = [net.get_parents(var) for var in graph.get_variables()]
    for parents in [*families, set().union(*map(net.get_parents, givens or ()))]:
        for couple in combinations(parents, 2):
            graph.link(*couple)
    return cut(graph, var1, var2, givens)


@mistake(SEPARATION, "also marries the children of a common parent")
def marries_siblings(net, var1, var2, givens=None):
    original = ancestral_net(net, [var1, var2, *(givens or ())])
    graph = original.copy()
    for var in original.get_variables():
        for group in original.get_parents(var), original.get_children(var):
            for couple in combinations(group, 2):
                graph.link(*couple)
    return cut(graph, var1, var2, givens)


@mistake(SEPARATION, "tests each given on its own")
def givens_one_at_a_time(net, var1, var2, givens=None):
    singles = [{v: x} for v, x in (givens or {}).items()] or [None]
    return any(solution.is_structurally_independent(net, var1, var2, one) for one in singles)
