# Sample: stopped part of the way through.
from nets import *

# Part 1: ancestors, descendants and non-descendants


def get_ancestors(net, var):
    """Return the set of var's parents, their parents, and so on."""
    found = net.get_parents(var)
    for parent in net.get_parents(var):
        found = found | get_ancestors(net, parent)
    return found


def get_descendants(net, var):
    """Return the set of var's children, their children, and so on."""
    found = net.get_children(var)
    for child in net.get_children(var):
        found = found | net.get_children(child)
    return found


def get_nondescendants(net, var):
    """Return the set of variables that are neither var nor a descendant of var."""
    return {v for v in net.get_variables() if v != var and v not in get_descendants(net, var)}


# Part 2: probability


def simplify_givens(net, var, givens):
    """Return the givens that matter to var, as a dict.

    When every parent of var is given and no descendant is, only the parents matter. That includes
    a variable with no parents. Otherwise return the givens as they are. Never change `givens`.
    """
    parents = net.get_parents(var)
    if parents.issubset(givens) and get_descendants(net, var).isdisjoint(givens):
        for name in list(givens):
            if name not in parents:
                del givens[name]
    return givens


def probability_lookup(net, hypothesis, givens=None):
    """Return P(hypothesis | givens) from the net's tables, simplifying the givens if that helps.

    An entry that is implied by the rest of its row counts as being in the table. If no entry
    answers the question, raise LookupError, also when nothing is given or the hypothesis has
    several variables. A KeyError or IndexError that escapes from your code does not count.
    """
    # TODO simplify
    print(net.get_probability(hypothesis, givens))


def probability_joint(net, hypothesis):
    """Return P(hypothesis), where the hypothesis gives every variable a value, in any order."""
    raise NotImplementedError


def probability_marginal(net, hypothesis):
    """Return P(hypothesis), for one, several or all of the variables. Use probability_joint."""
    raise NotImplementedError


def probability_conditional(net, hypothesis, givens=None):
    """Return P(hypothesis | givens).

    A variable may be in both dicts. If they disagree on its value, the answer is 0. Otherwise the
    usual definition of conditional probability holds.
    """
    raise NotImplementedError


def probability(net, hypothesis, givens=None):
    """Return any joint, marginal or conditional probability.

    As in probability_conditional, a variable may be in both dicts.
    """
    raise NotImplementedError


# Part 3: counting parameters


def number_of_parameters(net):
    """Return the fewest table entries that define a net with these edges and domains."""
    raise NotImplementedError


# Part 4: independence


def is_independent(net, var1, var2, givens=None):
    """Return True if the numbers make var1 and var2 independent given the givens, else False.

    Independence has to hold for every value of var1 with every value of var2. Allow for rounding
    error, as approx_equal does.
    """
    raise NotImplementedError


def is_structurally_independent(net, var1, var2, givens=None):
    """Return True if the givens d-separate var1 and var2, else False. Use only the edges."""
    raise NotImplementedError


# Survey

NAME = None
COLLABORATORS = None  # "" if you worked alone
HOW_MANY_HOURS_THIS_LAB_TOOK = None
WHAT_I_FOUND_INTERESTING = None
WHAT_I_FOUND_BORING = None
SUGGESTIONS = None  # optional
