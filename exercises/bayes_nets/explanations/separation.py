"""The explanation for d-separation: an open trail, or what blocks each trail."""

from itertools import pairwise

from bayes_api import BayesNet

from grader import Table, explanation, solution

from .wording import Binding, Parts, drawing


def trails(net: BayesNet, start: str, goal: str) -> list[list[str]]:
    """Every route along or against the arrows that visits no variable twice, shortest first."""
    routes = [[start]]
    for route in routes:
        if route[-1] != goal:
            nearby = net.get_parents(route[-1]) | net.get_children(route[-1])
            routes += [[*route, var] for var in sorted(nearby) if var not in route]
    return [route for route in routes if route[-1] == goal]


def written(net: BayesNet, trail: list[str]) -> str:
    steps = (f" {'→' if b in net.get_children(a) else '←'} {b}" for a, b in pairwise(trail))
    return trail[0] + "".join(steps)


def colliders(net: BayesNet, trail: list[str]) -> list[str]:
    triples = zip(trail, trail[1:], trail[2:], strict=False)
    return [var for before, var, after in triples if {before, after} <= net.get_parents(var)]


def opener(net: BayesNet, collider: str, givens: Binding) -> str | None:
    """The given variable that opens a collider: itself or a descendant."""
    if collider in givens:
        return collider
    return min(givens.keys() & solution.get_descendants(net, collider), default=None)


def block(net: BayesNet, trail: list[str], givens: Binding) -> str:
    """What blocks the trail, or "" if it is open."""
    meeting = colliders(net, trail)
    for var in trail[1:-1]:
        if var not in meeting and var in givens:
            return f"{var} is given, and the arrows do not meet there"
        if var in meeting and not opener(net, var, givens):
            return f"The arrows meet at {var}, and neither it nor a descendant is given"
    return ""


@explanation("is_structurally_independent")
def explain_separation(
    expected: bool, net: BayesNet, var1: str, var2: str, givens: Binding | None = None
) -> Parts:
    givens = givens or {}
    found = trails(net, var1, var2)
    if expected:
        yield drawing(net, [var1, var2], givens)
        if found:
            rows = [[written(net, trail), block(net, trail, givens)] for trail in found]
            yield Table(["Trail", "What blocks it"], rows)
        yield f"{'Every trail is blocked' if found else 'No trail joins them'}: independent."
        return
    trail = next(trail for trail in found if not block(net, trail, givens))
    yield drawing(net, [var1, var2], givens, trail=trail)
    sentences = [f"The trail {written(net, trail)} is open, so the two are not independent."]
    for var in colliders(net, trail):
        given = opener(net, var, givens)
        cause = "it" if given == var else f"its descendant {given}"
        sentences.append(f"The arrows meet at {var}, and {cause} is given.")
    yield " ".join(sentences)
