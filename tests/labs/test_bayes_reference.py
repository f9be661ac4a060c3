"""The Bayes nets reference against networkx, NumPy and a textbook."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from lab_support import bayes_api

from reference import bayes_nets as reference

SEEDS = range(300)


class Model:
    """A random net, both as a BayesNet and as a networkx graph with its joint distribution."""

    def __init__(self, seed, largest):
        self.rng = rng = random.Random(seed)
        self.names = [f"v{n}" for n in range(rng.randint(2, largest))]
        causal = rng.sample(self.names, len(self.names))
        edges = [edge for edge in itertools.combinations(causal, 2) if rng.random() < 0.4]
        self.graph = nx.DiGraph(edges)
        self.graph.add_nodes_from(self.names)
        self.sizes = {name: rng.choice([2, 2, 3]) for name in self.names}
        domains = {name: range(size) for name, size in self.sizes.items()}
        self.net = bayes_api.BayesNet(self.names, edges=edges, domains=domains)
        self.numbers = np.random.default_rng(seed)

    def with_tables(self):
        operands = []
        self.stored = 0
        for name in self.names:
            parents = list(self.graph.predecessors(name))
            rows = [self.sizes[parent] for parent in parents]
            table = self.numbers.dirichlet([3] * self.sizes[name], rows)
            for *setting, value in np.ndindex(table.shape):
                if value:
                    given = dict(zip(parents, setting, strict=True))
                    self.net.set_probability({name: value}, given, table[(*setting, value)])
                    self.stored += 1
            operands += [table, [self.names.index(var) for var in [*parents, name]]]
        self.joint = np.einsum(*operands, list(range(len(self.names))))
        return self

    def binding(self, names):
        return {name: self.rng.randrange(self.sizes[name]) for name in names}

    def some(self, besides=()):
        return self.binding(n for n in self.names if n not in besides and self.rng.random() < 0.4)

    def event(self, binding):
        """Which cells of the joint distribution agree with the binding."""
        cells = np.zeros(self.joint.shape, dtype=bool)
        cells[tuple(binding.get(name, slice(None)) for name in self.names)] = True
        return cells


def test_ancestry_agrees_with_networkx():
    for seed in SEEDS:
        model = Model(seed, 8)
        for var in model.names:
            below = nx.descendants(model.graph, var)
            assert reference.get_ancestors(model.net, var) == nx.ancestors(model.graph, var)
            assert reference.get_descendants(model.net, var) == below
            assert reference.get_nondescendants(model.net, var) == set(model.names) - below - {var}


def test_d_separation_agrees_with_networkx():
    answers = []
    for seed in SEEDS:
        model = Model(seed, 8)
        for pair in itertools.combinations(model.names, 2):
            givens = model.some(besides=pair)
            answers.append(nx.is_d_separator(model.graph, *pair, set(givens)))
            assert reference.is_structurally_independent(model.net, *pair, givens) == answers[-1]
    assert min(answers.count(True), answers.count(False)) > 500


def test_inference_agrees_with_einsum():
    for seed in SEEDS:
        model = Model(seed, 5).with_tables()
        net, joint = model.net, model.joint
        world, givens = model.binding(model.names), model.some()
        hypothesis = model.binding(model.names[:1]) | model.some()
        asked, given = model.event(hypothesis), model.event(givens)
        conditional = pytest.approx(joint[asked & given].sum() / joint[given].sum())
        assert reference.probability_joint(net, world) == pytest.approx(
            joint[tuple(world.values())]
        )
        assert reference.probability_marginal(net, hypothesis) == pytest.approx(joint[asked].sum())
        assert reference.probability_conditional(net, hypothesis, givens) == conditional
        assert reference.probability(net, hypothesis, givens) == conditional
        assert reference.number_of_parameters(net) == model.stored


def test_a_lookup_succeeds_just_when_the_parents_screen_off_the_other_givens():
    found = 0
    for seed in SEEDS:
        model = Model(seed, 5).with_tables()
        var = model.rng.choice(model.names)
        hypothesis, givens = model.binding([var]), model.some(besides=[var])
        parents = set(model.graph.predecessors(var))
        others = set(givens) - parents
        if parents <= set(givens) and nx.is_d_separator(model.graph, {var}, others, parents):
            found += 1
            given = model.event(givens)
            expected = model.joint[model.event(hypothesis) & given].sum() / model.joint[given].sum()
            assert reference.probability_lookup(model.net, hypothesis, givens) == pytest.approx(
                expected
            )
            assert set(reference.simplify_givens(model.net, var, givens)) == parents
        else:
            assert reference.simplify_givens(model.net, var, givens) == givens
            with pytest.raises(LookupError):
                reference.probability_lookup(model.net, hypothesis, givens)
    assert 50 < found < len(SEEDS) - 50


def test_with_random_numbers_independence_is_d_separation():
    for seed in SEEDS:
        model = Model(seed, 4).with_tables()
        pair = model.rng.sample(model.names, 2)
        givens = model.some(besides=pair)
        expected = nx.is_d_separator(model.graph, *pair, set(givens))
        assert reference.is_independent(model.net, *pair, givens) == expected


@pytest.fixture
def burglary():
    alarm = {(False, False): 0.001, (False, True): 0.29, (True, False): 0.94, (True, True): 0.95}
    return bayes_api.BayesNet(
        "BEAJM",
        edges=["BA", "EA", "AJ", "AM"],
        tables={
            "B": {(): {True: 0.001}},
            "E": {(): {True: 0.002}},
            "A": {causes: {True: p} for causes, p in alarm.items()},
            "J": {(False,): {True: 0.05}, (True,): {True: 0.9}},
            "M": {(False,): {True: 0.01}, (True,): {True: 0.7}},
        },
    )


def test_the_textbook_burglary(burglary):
    assert round(reference.probability(burglary, {"B": True}, {"J": True, "M": True}), 3) == 0.284
    assert reference.number_of_parameters(burglary) == 10


def test_stand_ins_accept_what_students_pass_to_their_own_helpers(burglary):
    assert reference.simplify_givens(burglary, "B", None) is None
    assert reference.probability_lookup(burglary, {"J": True}, dict.fromkeys("BEAJM", True)) == 0.9
    assert reference.probability_joint(burglary, {"B": True, "E": True}) == pytest.approx(2e-6)
    assert reference.probability_marginal(burglary, {}) == pytest.approx(1)
    assert reference.probability_marginal(burglary, None) == pytest.approx(1)
    assert reference.probability_conditional(burglary, {}, {"A": True}) == pytest.approx(1)
    assert not reference.is_structurally_independent(burglary, "B", "E", ["J"])
