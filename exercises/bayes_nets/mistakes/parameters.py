"""Wrong versions of number_of_parameters."""

from collections.abc import Callable
from math import prod

from bayes_api import BayesNet

from grader import mistake

COUNT = "number_of_parameters"
BOOLEAN = "The count is right only for boolean variables. Use the size of every domain."


def total(net: BayesNet, table: Callable[[int, list[int]], int]) -> int:
    """The sum of `table(size of the variable's domain, sizes of its parents' domains)`."""
    size = {var: len(net.get_domain(var)) for var in net.get_variables()}
    return sum(table(size[var], [size[p] for p in net.get_parents(var)]) for var in size)


@mistake(COUNT, BOOLEAN)
def all_boolean(net: BayesNet) -> object:
    return total(net, lambda size, parents: 1 << len(parents))


@mistake(COUNT, "Each row is counted as one parameter, which is right only for two values.")
def one_per_row(net: BayesNet) -> object:
    return total(net, lambda size, parents: prod(parents))


@mistake(COUNT, "The rows are counted as if every parent were boolean.")
def boolean_parents(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) << len(parents))


@mistake(COUNT, "The rows are counted with the variable's own domain, in place of its parents'.")
def own_domain_for_parents(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) * prod(size for _ in parents))


@mistake(COUNT, "A variable with no parents is counted as one parameter, whatever its domain.")
def one_per_root(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) * prod(parents) if parents else 1)


@mistake(COUNT, "Half of each table is counted, which is right only for two values.")
def half_the_table(net: BayesNet) -> object:
    return total(net, lambda size, parents: size * prod(parents) // 2)


@mistake(COUNT, "Every entry is counted, but one in each row follows from the others.")
def every_entry(net: BayesNet) -> object:
    return total(net, lambda size, parents: size * prod(parents))


@mistake(COUNT, "One entry is saved in each table, but one can be saved in each row.")
def one_less_per_table(net: BayesNet) -> object:
    return total(net, lambda size, parents: size * prod(parents) - 1)


@mistake(COUNT, "The parents' domain sizes are added. There is a row for each combination.")
def adds_parents(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) * (sum(parents) or 1))


@mistake(COUNT, "Variables with no parents are not counted. Their table has one row.")
def nothing_for_roots(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) * prod(parents) * bool(parents))


@mistake(COUNT, "A value of each parent is left out, but every value of a parent needs its rows.")
def shrinks_parents(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) * prod(p - 1 for p in parents))


@mistake(COUNT, "Parents whose domains have the same size are counted once.")
def distinct_sizes(net: BayesNet) -> object:
    return total(net, lambda size, parents: (size - 1) * prod(set(parents)))


@mistake(COUNT, "This counts the full joint table. The net needs only a table for each variable.")
def full_joint(net: BayesNet) -> object:
    return prod(len(net.get_domain(var)) for var in net.get_variables()) - 1
