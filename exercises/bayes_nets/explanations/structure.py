"""Explanations for ancestry, simplifying, looking up and counting parameters."""

from math import prod

from bayes_api import BayesNet

from grader import Table, explanation, solution

from .wording import Binding, Parts, chance, drawing, listed


@explanation("get_ancestors")
def explain_ancestors(expected: set[str], net: BayesNet, var: str) -> Parts:
    yield drawing(net, [var], answer=expected)
    if expected:
        yield f"Following the arrows leads to {var} from {listed(expected)}."
    else:
        yield f"No arrow points to {var}, so it has no ancestors."


@explanation("get_descendants")
def explain_descendants(expected: set[str], net: BayesNet, var: str) -> Parts:
    yield drawing(net, [var], answer=expected)
    if expected:
        yield f"Following the arrows from {var} leads to {listed(expected)}."
    else:
        yield f"No arrow leaves {var}, so it has no descendants."


@explanation("get_nondescendants")
def explain_nondescendants(expected: set[str], net: BayesNet, var: str) -> Parts:
    yield drawing(net, [var], answer=expected)
    if expected:
        yield f"Following the arrows from {var} never leads to {listed(expected)}."
    else:
        yield f"The net has nothing besides {var} and its descendants."


def obstacle(net: BayesNet, var: str, givens: Binding) -> str:
    """Why the givens cannot be cut down to the parents, or "" if they can."""
    if missing := net.get_parents(var).difference(givens):
        return f"{min(missing)} is a parent of {var} and is not given"
    if below := solution.get_descendants(net, var).intersection(givens):
        return f"{min(below)} is a descendant of {var} and is given"
    return ""


def allowance(net: BayesNet, var: str, givens: Binding) -> str:
    parents = net.get_parents(var)
    start = f"Every parent of {var} is given" if parents else f"{var} has no parents"
    dropped = set(givens) - parents
    result = f"{listed(dropped)} can be dropped" if dropped else "there is nothing else to drop"
    return f"{start}, no descendant is given, and {result}."


@explanation("simplify_givens")
def explain_simplifying(expected: Binding, net: BayesNet, var: str, givens: Binding) -> Parts:
    yield drawing(net, [var], givens)
    reason = obstacle(net, var, givens)
    yield f"{reason}, so the givens stay as they are." if reason else allowance(net, var, givens)


@explanation("probability_lookup")
def explain_lookup(
    expected: object, net: BayesNet, hypothesis: Binding, givens: Binding | None = None
) -> Parts:
    yield drawing(net, hypothesis, givens, notes=hypothesis)
    var, givens = next(iter(hypothesis)), givens or {}
    if len(hypothesis) > 1:
        yield "A table entry is about one variable, and this hypothesis has several."
    elif reason := obstacle(net, var, givens):
        yield f"{reason}, so no table holds {chance(hypothesis, givens)}."
    else:
        entry = chance(hypothesis, solution.simplify_givens(net, var, givens))
        yield f"{allowance(net, var, givens)} The table gives {entry} = {expected:.6g}."


@explanation("number_of_parameters")
def explain_count(expected: int, net: BayesNet) -> Parts:
    size = {var: len(net.get_domain(var)) for var in net.variables}
    yield drawing(net, notes={var: f"{n} values" for var, n in size.items()})
    rows = {var: prod(size[parent] for parent in net.get_parents(var)) for var in size}
    yield Table(
        ["Variable", "Rows", "Free entries in a row", "Parameters"],
        [[var, rows[var], n - 1, rows[var] * (n - 1)] for var, n in size.items()],
    )
    yield (
        "A table has a row for each combination of the parents' values, and each row sums to 1. "
        f"The total is {expected}."
    )
