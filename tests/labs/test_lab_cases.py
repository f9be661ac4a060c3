"""The cases stay inside what the labs promise, whatever the seed."""

import importlib
import pkgutil
import random
from functools import cache
from itertools import product
from unittest import mock

import pytest
from harness import BAYES, FOLDERS, VOI
from lab_support import nets

from grader import solution
from grader.authoring.decorators import MARKS
from reference import bayes_nets as reference

SEEDS = range(5)


@cache
def checks(lab, seed):
    """{(function, check): cases}"""
    package = importlib.import_module(f"exercises.{FOLDERS[lab]}.cases")
    right = vars(importlib.import_module(f"reference.{FOLDERS[lab]}"))
    found = {}
    with mock.patch.dict(vars(solution), right):
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
        for mark in MARKS:
            if mark.module.startswith(package.__name__):
                rng = random.Random(f"{seed} {mark.part} {mark.item.name}")
                found[mark.part, mark.item.name] = list(mark.item.cases(rng))
    return found


def cases(lab, *functions):
    """(check, case) on every seed, for these functions or for all."""
    return [
        (name, case)
        for seed in SEEDS
        for (function, name), listed in checks(lab, seed).items()
        if function in functions or not functions
        for case in listed
    ]


@pytest.mark.parametrize("lab", [BAYES, VOI])
def test_every_check_has_cases_that_another_seed_lacks(lab):
    def shown(listed):
        return {repr([getattr(part, "table", part) for part in case]) for case in listed}

    for seed in SEEDS[1:]:
        for key, listed in checks(lab, seed).items():
            assert len(shown(listed) - shown(checks(lab, 0)[key])) > len(listed) / 2, key


def test_the_seed_does_not_change_the_structures():
    def structure(net):
        position = net.variables.index
        return [
            (net.get_domain(var), sorted(map(position, net.get_parents(var))))
            for var in net.variables
        ]

    for key, listed in checks(BAYES, 0).items():
        others = checks(BAYES, 1)[key]
        assert [structure(case[0]) for case in listed] == [structure(case[0]) for case in others]


def test_long_names_are_in_their_own_check_only():
    for name, (net, *_) in cases(BAYES):
        assert name == "names of several letters" or max(map(len, net.variables)) == 1


def test_shared_variables_are_in_their_own_check_only():
    for name, (_, hypothesis, *givens) in cases(BAYES, "probability", "probability_lookup"):
        shared = hypothesis.keys() & ((givens and givens[0]) or {})
        assert hypothesis
        assert bool(shared) == name.startswith("a variable in both")


def test_the_variables_asked_about_differ_and_are_not_given():
    for _, (_, var1, var2, *givens) in cases(
        BAYES, "is_independent", "is_structurally_independent"
    ):
        assert len({var1, var2} - set((givens and givens[0]) or ())) == 2
    for _, (_, var, givens) in cases(BAYES, "simplify_givens"):
        assert var not in givens


def test_tables_are_complete_and_strictly_between_0_and_1():
    numerical = "probability_lookup probability_joint probability_marginal probability"
    for _, (net, *_) in cases(BAYES, "is_independent", *numerical.split()):
        for var in net.variables:
            for row, own in product(*map(net.combinations, (net.get_parents(var), [var]))):
                assert 1e-7 < net.get_probability(own, row) < 1 - 1e-7


def test_independence_is_exact_or_clearly_absent():
    for _, (net, var1, var2, *rest) in cases(BAYES, "is_independent"):
        givens = (rest and rest[0]) or {}
        for x, y in product(net.combinations([var1]), net.combinations([var2])):
            px, py, both = (reference.probability(net, h, givens) for h in (x, y, x | y))
            for gap in both - px * py, both / py - px, both / px - py:
                assert not 1e-12 < abs(gap) <= 1e-3


def test_every_net_is_rebuilt_by_its_repr():
    for listed in checks(BAYES, 0).values():
        for net, *_ in listed:
            assert eval(repr(net), vars(nets)) == net


def test_no_evidence_is_in_its_own_check_only():
    for name, (evidence, *_) in cases(VOI, "getMaxEUFull"):
        assert (evidence is None) == (name == "no evidence")


def test_decisions_are_coherent():
    for _, (_, prior, test, rewards, actions) in cases(VOI, "getMaxEUFull"):
        assert sum(prior.values()) == pytest.approx(1)
        for state in prior:
            assert sum(row[state] for row in test.values()) == pytest.approx(1)
            assert sorted(rewards[state]) == sorted(actions)
    for _, (_, evidence, marginal, utility) in cases(VOI, "getValueOfInformationFull"):
        assert min(map(marginal, evidence)) > 0
        assert sum(map(marginal, evidence)) == pytest.approx(1, abs=1e-14)
        assert sum(marginal(e) * utility(e) for e in evidence) > utility(None) - 1e-10
