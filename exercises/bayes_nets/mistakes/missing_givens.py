"""Wrong versions that use givens of None as if they were a dict."""

from typing import Any

from bayes_api import BayesNet

from grader import mistake, solution

CONDITIONAL = ["probability_conditional", "probability"]
HINT = "This fails when givens is None or left out. Both mean that nothing is given."


@mistake("probability_lookup", HINT)
def lookup_iterates_none(net: BayesNet, hypothesis: Any, givens: Any = None) -> object:
    return solution.probability_lookup(net, hypothesis, dict(givens))


@mistake("probability_lookup", HINT)
def lookup_asks_none_for_keys(net: BayesNet, hypothesis: Any, givens: Any = None) -> object:
    return solution.probability_lookup(net, hypothesis, givens.copy())


@mistake(CONDITIONAL, HINT)
def conditional_iterates_none(net: BayesNet, hypothesis: Any, givens: Any = None) -> object:
    return solution.probability_conditional(net, hypothesis, dict(givens))


@mistake(CONDITIONAL, HINT)
def conditional_asks_none_for_keys(net: BayesNet, hypothesis: Any, givens: Any = None) -> object:
    return solution.probability_conditional(net, hypothesis, givens.copy())


@mistake("is_independent", HINT)
def independence_iterates_none(net: BayesNet, var1: str, var2: str, givens: Any = None) -> object:
    return solution.is_independent(net, var1, var2, dict(givens))


@mistake("is_structurally_independent", HINT)
def separation_iterates_none(net: BayesNet, var1: str, var2: str, givens: Any = None) -> object:
    return solution.is_structurally_independent(net, var1, var2, dict(givens))


@mistake("is_structurally_independent", HINT)
def separation_asks_none_for_keys(
    net: BayesNet, var1: str, var2: str, givens: Any = None
) -> object:
    return solution.is_structurally_independent(net, var1, var2, givens.copy())
