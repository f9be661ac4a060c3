"""Wrong versions that were written after the cases, and that have no hint in the lab."""

from itertools import combinations
from math import prod

from bayes_api import approx_equal

from grader import mistake, solution

SEPARATION = "is_structurally_independent"


def ancestral_net(net, names):
    return net.subnet(set(names).union(*(solution.get_ancestors(net, v) for v in names)))


def moral_net(net, names):
    graph = ancestral_net(net, names)
    for var in graph.get_variables():
        for couple in combinations(net.get_parents(var), 2):
            graph.link(*couple)
    return graph.make_bidirectional()


def all_trails(net, path, goal):
    if path[-1] == goal:
        return [path]
    nearby = sorted((net.get_parents(path[-1]) | net.get_children(path[-1])) - set(path))
    return [trail for var in nearby for trail in all_trails(net, [*path, var], goal)]


def step_is_open(net, before, var, after, givens):
    if {before, after} <= net.get_parents(var):
        return bool(({var} | solution.get_descendants(net, var)) & set(givens))
    return var not in givens


def is_open(net, trail, givens):
    steps = zip(trail, trail[1:], trail[2:], strict=False)
    return all(step_is_open(net, *step, givens) for step in steps)


@mistake("get_ancestors", "takes one step for each variable, although some are met twice")
def shrinking_agenda(net, var):
    found, agenda = set(), sorted(net.get_parents(var))
    for _ in range(len(net.get_variables())):
        if agenda:
            node = agenda.pop(0)
            found.add(node)
            agenda += sorted(net.get_parents(node))
    return found


@mistake("get_descendants", "makes two passes over the variables")
def two_passes(net, var):
    found = net.get_children(var)
    for _ in range(2):
        for other in net.get_variables():
            if other in found:
                found |= net.get_children(other)
    return found


@mistake("get_descendants", "stops at a generation that holds a known variable")
def stops_at_known_generation(net, var):
    found, level = set(), net.get_children(var)
    while level and not level & found:
        found |= level
        level = {child for node in level for child in net.get_children(node)}
    return found


@mistake("get_nondescendants", "removes from the list that it is iterating over")
def skips_after_removing(net, var):
    rest, below = net.get_variables(), solution.get_descendants(net, var)
    rest.remove(var)
    for other in rest:
        if other in below:
            rest.remove(other)
    return set(rest)


@mistake("simplify_givens", "compares sizes in place of sets")
def enough_ancestors(net, var, givens):
    parents = net.get_parents(var)
    above = solution.get_ancestors(net, var) & set(givens)
    if len(above) >= len(parents) and not solution.get_descendants(net, var) & set(givens):
        return {v: x for v, x in givens.items() if v in parents}
    return givens


@mistake("simplify_givens", "pairs sorted parents with the values in order")
def mixes_up_values(net, var, givens):
    kept = solution.simplify_givens(net, var, givens)
    if len(kept) == len(givens):
        return givens
    return dict(zip(sorted(kept), kept.values(), strict=True))


@mistake("simplify_givens", "keeps the other parents of a child")
def keeps_spouses(net, var, givens):
    spouses = {p for child in net.get_children(var) for p in net.get_parents(child)}
    kept = solution.simplify_givens(net, var, givens)
    return {v: x for v, x in givens.items() if v in kept or v in spouses}


@mistake("probability_lookup", "drops only the first given that can be dropped")
def lookup_drops_one_given(net, hypothesis, givens=None):
    givens = dict(givens or {})
    kept = solution.simplify_givens(net, next(iter(hypothesis)), givens)
    for var in givens:
        if var not in kept:
            del givens[var]
            break
    try:
        return net.get_probability(hypothesis, givens)
    except ValueError:
        raise LookupError from None


@mistake("probability_lookup", "takes the complement for any false value")
def complements_zero(net, hypothesis, givens=None):
    if len(hypothesis) == 1 and not next(iter(hypothesis.values())):
        return 1 - solution.probability_lookup(net, dict.fromkeys(hypothesis, True), givens)
    return solution.probability_lookup(net, hypothesis, givens)


@mistake("probability_joint", "orders the variables by their number of parents")
def fewest_parents_first(net, hypothesis):
    order = sorted(net.topological_sort(), key=lambda v: len(net.get_parents(v)))
    return prod(
        solution.probability_lookup(net, {v: hypothesis[v]}, {u: hypothesis[u] for u in order[:i]})
        for i, v in enumerate(order)
    )


@mistake("probability_joint", "visits a variable once for each route from a root")
def once_for_each_route(net, hypothesis):
    def below(var):
        given = {p: hypothesis[p] for p in net.get_parents(var)}
        own = net.get_probability({var: hypothesis[var]}, given)
        return own * prod(map(below, net.get_children(var)))

    return prod(below(v) for v in net.get_variables() if not net.get_parents(v))


@mistake("probability_marginal", "sums over parents and grandparents only")
def two_generations(net, hypothesis):
    kept = set(hypothesis)
    for _ in range(2):
        kept = kept.union(*map(net.get_parents, kept))
    return solution.probability_marginal(net.subnet(kept), hypothesis)


@mistake("probability_marginal", "takes a variable's parents to be independent")
def independent_parents(net, hypothesis):
    if len(hypothesis) > 1:
        return solution.probability_marginal(net, hypothesis)
    return sum(
        net.get_probability(hypothesis, row)
        * prod(solution.probability_marginal(net, {p: x}) for p, x in row.items())
        for row in net.combinations(net.get_parents(next(iter(hypothesis))))
    )


@mistake("probability_conditional", "simplifies the givens for the first variable only")
def simplifies_for_the_first(net, hypothesis, givens=None):
    if givens and not set(hypothesis) & set(givens):
        givens = solution.simplify_givens(net, next(iter(hypothesis)), givens)
    return solution.probability_conditional(net, hypothesis, givens)


@mistake("probability_conditional", "drops givens that are independent one at a time")
def drops_marginally_independent(net, hypothesis, givens=None):
    def matters(g):
        return any(
            g == h or not solution.is_structurally_independent(net, g, h) for h in hypothesis
        )

    kept = {g: x for g, x in (givens or {}).items() if matters(g)}
    return solution.probability_conditional(net, hypothesis, kept)


@mistake("probability_conditional", "normalizes over the hypothesis and its negation")
def hypothesis_or_its_negation(net, hypothesis, givens=None):
    if not givens or set(hypothesis) & set(givens) or len(hypothesis) > 1:
        return solution.probability_conditional(net, hypothesis, givens)
    ((var, value),) = hypothesis.items()
    other = next(x for x in net.get_domain(var) if x != value)
    yes, no = (solution.probability_marginal(net, {**givens, var: x}) for x in (value, other))
    return yes / (yes + no)


@mistake("probability_conditional", "lets only the last shared variable decide on a clash")
def last_shared_decides(net, hypothesis, givens=None):
    givens, clash = givens or {}, False
    for var in givens:
        if var in hypothesis:
            clash = givens[var] != hypothesis[var]
    return 0 if clash else solution.probability_conditional(net, hypothesis | givens, givens)


@mistake("probability", "ignores the givens when the hypothesis has every variable")
def joint_by_counting(net, hypothesis, givens=None):
    if len(hypothesis) == len(net.get_variables()):
        return solution.probability_joint(net, hypothesis)
    return solution.probability_conditional(net, hypothesis, givens)


@mistake("number_of_parameters", "takes every parent to be like the largest")
def largest_parent(net):
    size = {v: len(net.get_domain(v)) for v in net.get_variables()}
    return sum(
        (size[v] - 1) * max(map(size.get, net.get_parents(v)), default=1) ** len(net.get_parents(v))
        for v in size
    )


@mistake("is_independent", "lets each value of var1 overwrite the verdict")
def last_row_decides(net, var1, var2, givens=None):
    for x in net.combinations([var1]):
        alone = solution.probability(net, x, givens)
        informed = [solution.probability(net, x, g) for g in net.combinations([var2], givens)]
        verdict = all(approx_equal(alone, p) for p in informed)
    return verdict


@mistake("is_independent", "compares only the first and last values of var2")
def compares_the_extremes(net, var1, var2, givens=None):
    first, *_, last = net.combinations([var2], givens)
    return all(
        approx_equal(solution.probability(net, x, first), solution.probability(net, x, last))
        for x in net.combinations([var1])
    )


@mistake("is_independent", "tests for zero covariance")
def uncorrelated(net, var1, var2, givens=None):
    xs, ys = net.combinations([var1]), net.combinations([var2])
    p = solution.probability
    covariance = sum(
        i * j * (p(net, x | y, givens) - p(net, x, givens) * p(net, y, givens))
        for i, x in enumerate(xs)
        for j, y in enumerate(ys)
    )
    return approx_equal(covariance, 0)


@mistake("is_independent", "uses only the first given")
def first_given_only(net, var1, var2, givens=None):
    return solution.is_independent(net, var1, var2, dict(list((givens or {}).items())[:1]))


@mistake("is_independent", "simplifies the givens as if var2 were not involved")
def simplifies_for_var1(net, var1, var2, givens=None):
    kept = solution.simplify_givens(net, var1, givens or {})
    return solution.is_independent(net, var1, var2, kept)


@mistake(SEPARATION, "checks whether the shortest moral path holds a given")
def shortest_moral_path(net, var1, var2, givens=None):
    path = moral_net(net, [var1, var2, *(givens or ())]).find_path(var1, var2)
    return path is None or any(var in (givens or ()) for var in path)


@mistake(SEPARATION, "removes from the list of givens that it is iterating over")
def removes_every_other_given(net, var1, var2, givens=None):
    graph = moral_net(net, [var1, var2, *(givens or ())])
    for var in list(givens or ())[::2]:
        graph.remove_variable(var)
    return graph.find_path(var1, var2) is None


@mistake(SEPARATION, "keeps the ancestors of the last given only")
def ancestors_of_the_last_given(net, var1, var2, givens=None):
    givens = list(givens or ())
    kept = set(ancestral_net(net, [var1, var2, *givens[-1:]]).variables) | set(givens)
    return solution.is_structurally_independent(net.subnet(kept), var1, var2, dict.fromkeys(givens))


@mistake(SEPARATION, "rolls a Bayes ball that visits each variable once")
def ball_without_directions(net, var1, var2, givens=None):
    givens = givens or {}
    opening = set(ancestral_net(net, givens).variables)
    queue, seen = [(var1, "up")], set()
    for node, heading in queue:
        if node in seen:
            continue
        seen.add(node)
        if node not in givens:
            queue += [(child, "down") for child in sorted(net.get_children(node))]
        if node in opening if heading == "down" else node not in givens:
            queue += [(parent, "up") for parent in sorted(net.get_parents(node))]
    return var2 not in seen


@mistake(SEPARATION, "tests only the first three trails")
def three_trails(net, var1, var2, givens=None):
    trails = sorted(all_trails(net, [var1], var2), key=len)
    return not any(is_open(net, trail, givens or {}) for trail in trails[:3])


@mistake(SEPARATION, "marries only parents that have no common ancestor")
def no_marriage_between_cousins(net, var1, var2, givens=None):
    graph = ancestral_net(net, [var1, var2, *(givens or ())])
    for var in graph.get_variables():
        for a, b in combinations(net.get_parents(var), 2):
            if not solution.get_ancestors(net, a) & solution.get_ancestors(net, b):
                graph.link(a, b)
    for var in givens or ():
        graph.remove_variable(var)
    return graph.make_bidirectional().find_path(var1, var2) is None


@mistake(SEPARATION, "skips a marriage when a directed path already joins the parents")
def no_marriage_along_a_path(net, var1, var2, givens=None):
    graph = ancestral_net(net, [var1, var2, *(givens or ())])
    for var in graph.get_variables():
        for a, b in combinations(net.get_parents(var), 2):
            if not net.find_path(a, b) and not net.find_path(b, a):
                graph.link(a, b)
    for var in givens or ():
        graph.remove_variable(var)
    return graph.make_bidirectional().find_path(var1, var2) is None


@mistake(SEPARATION, "finds each parent's spouses through one of its children only")
def one_child_each(net, var1, var2, givens=None):
    original = ancestral_net(net, [var1, var2, *(givens or ())])
    graph = original.copy()
    for var in original.get_variables():
        for child in sorted(original.get_children(var))[:1]:
            for spouse in original.get_parents(child):
                graph.link(var, spouse)
    for var in givens or ():
        graph.remove_variable(var)
    return graph.make_bidirectional().find_path(var1, var2) is None
