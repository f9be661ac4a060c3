"""The value of information reference against the handout's example and a brute force."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

from reference import value_of_information as reference


def test_the_module_prints_the_oil_wells():
    command = [sys.executable, "-m", "reference.value_of_information"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [line.split(": ")[1] for line in printed.splitlines()] == ["40", "12", "10", "12", "12"]


def test_a_test_is_worth_what_the_best_policy_gains_from_it():
    for seed in range(200):
        rng = np.random.default_rng(seed)
        sizes = rng.integers(1, 5, 3)
        states, actions, results = ([f"n{i}" for i in range(size)] for size in sizes)
        p = rng.dirichlet(np.ones(len(states)))
        seen = rng.dirichlet(np.ones(len(results)), len(states)).T
        pay = rng.normal(0, 50, (len(states), len(actions)))
        # Every way of choosing an action for each result, which needs no posterior.
        policies = itertools.product(range(len(actions)), repeat=len(results))
        informed = max(np.einsum("s,es,se", p, seen, pay[:, policy]) for policy in policies)

        prior = dict(zip(states, p, strict=True))
        test = {e: dict(zip(states, seen[i], strict=True)) for i, e in enumerate(results)}
        rewards = {s: dict(zip(actions, pay[i], strict=True)) for i, s in enumerate(states)}
        marginals = {e: reference.getMarginalOfData(prior, test[e]) for e in results}
        best = {
            e: reference.getMaxEUFull(e, prior, test, rewards, actions) for e in [None, *results]
        }
        value = reference.getValueOfInformationFull(prior, results, marginals.get, best.get)

        assert list(marginals.values()) == pytest.approx(seen @ p)
        assert best[None] == pytest.approx(max(p @ pay))
        assert value == pytest.approx(informed - max(p @ pay), abs=1e-9)
