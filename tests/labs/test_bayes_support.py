"""The support modules do what students' files expect of the course's own."""

import copy

import pytest
from lab_support import bayes_api, nets

BayesNet = bayes_api.BayesNet


@pytest.fixture
def net():
    """A -> C <- B and C -> D, declared children first."""
    built = BayesNet(list("DCBA")).link("A", "C").link("B", "C").link("C", "D")
    built.set_domain("B", ["x", "y", "z"]).set_probability({"A": True}, None, 0.3)
    built.set_probability({"B": "x"}, {}, 0.5).set_probability({"B": "y"}, {}, 0.2)
    return built.set_probability({"C": True}, {"B": "y", "A": False}, 0.9)


def test_the_star_import_gives_the_helpers():
    names = {}
    exec("from nets import *", names)
    assert names["copy"] is copy
    assert names["BayesNet"] is BayesNet
    assert names["reduce"](max, [1, 3, 2]) == 3
    assert (names["product"]([]), names["product"](iter([2, 3]))) == (1, 6)
    assert (names["affirm"]("A"), names["negate"]("A")) == ({"A": True}, {"A": False})
    assert names["filter_dict"](str.isupper, {"A": 1, "b": 2}) == {"A": 1}
    assert names["get"]([("a", 1)], "a") == 1
    assert names["get"]([("a", 1)], "b", val_if_not_found=7) == 7
    assert names["assoc"]([("a", 1), ("b", 2)], "a", 3) == [("a", 3), ("b", 2)]
    assert names["assoc"]([("a", 1)], "b", 2) == [("a", 1), ("b", 2)]
    assert names["approx_equal"](0.1 + 0.2, 0.3)
    assert not names["approx_equal"](0.3, 0.3 + 1e-9)
    assert names["approx_equal"](0.3, 0.31, epsilon=0.1)


def test_nets_are_equal_by_content_and_unhashable(net):
    assert BayesNet("ABC", edges=["AB", "AC"]) == BayesNet("ABC", edges=["AC", "AB", "AB"])
    assert net != net.copy().link("A", "D")
    assert net != net.copy().set_probability({"A": True}, None, 0.4)
    with pytest.raises(TypeError):
        hash(net)


def test_a_net_prints_its_variables_edges_and_tables(net, capsys):
    assert str(net) == "Variables: D, C, B, A\nEdges: A -> C, B -> C, C -> D"
    net.CPT_print("C")
    assert capsys.readouterr().out == "Table of C\n  P(C=True | A=False, B=y) = 0.9\n"
    net.CPT_print()
    assert "P(B=x) = 0.5" in capsys.readouterr().out


def test_repr_rebuilds_an_equal_net(net):
    for one in net, net.subnet("CA"), BayesNet(), nets.net_lawn, nets.net_commute, nets.net_kite:
        assert eval(repr(one), vars(nets)) == one


def test_what_is_read_is_fresh(net):
    before = net.copy()
    for result in net.get_variables(), net.get_parents("C"), net.get_children("C"):
        result.clear()
    net.topological_sort().clear()
    assert net == before
    assert net.variables == list("DCBA")
    assert (net.get_parents("C"), net.get_children("C")) == ({"A", "B"}, {"D"})
    assert (net.get_domain("A"), net.get_domain("B")) == ((False, True), ("x", "y", "z"))


def test_neighbours_go_either_way(net):
    assert [net.is_neighbor(*pair) for pair in ("AC", "CA", "AB")] == [True, True, False]


@pytest.mark.parametrize(
    "call",
    [
        lambda net: net.get_parents("Z"),
        lambda net: net.get_children("Z"),
        lambda net: net.is_neighbor("A", "Z"),
        lambda net: net.is_neighbor("Z", "C"),
        lambda net: net.get_probability({"Z": True}, {"A": True}),
        lambda net: net.get_probability({"C": True}, {"A": True, "B": "y"}),
        lambda net: net.get_probability({"A": False}, infer_missing=False),
    ],
)
def test_what_is_unknown_is_a_plain_lookup_error(net, call):
    with pytest.raises(LookupError) as raised:
        call(net)
    assert raised.type is LookupError


@pytest.mark.parametrize(
    ("hypothesis", "givens"),
    [
        ({}, None),
        ({"Z": True, "A": True}, None),
        ({"C": True}, None),
        ({"C": True}, {"A": False}),
        ({"C": True}, {"A": False, "D": True}),
        ({"C": True}, {"A": False, "B": "y", "D": True}),
        ({"A": True}, {"B": "x"}),
    ],
)
def test_a_malformed_lookup_is_a_value_error(net, hypothesis, givens):
    with pytest.raises(ValueError, match="exactly"):
        net.get_probability(hypothesis, givens)


def test_entries_are_stored_or_inferred(net):
    assert net.get_probability({"A": True}) == net.get_probability({"A": True}, {}) == 0.3
    assert net.get_probability({"B": "z"}) == pytest.approx(0.3)
    assert net.get_probability({"C": False}, parents_vals={"A": False, "B": "y"}) == 1 - 0.9


def test_paths_are_shortest_and_follow_the_edges(net):
    assert net.find_path("A", "D") == list("ACD")
    assert net.find_path("A", "A") == ["A"]
    assert [net.find_path(*ends) for ends in ("DA", "AB", "AZ", "ZZ")] == [None] * 4
    net.link("A", "D").link("D", "A").link("A", "A")
    assert (net.find_path("A", "D"), net.find_path("A", "B")) == (["A", "D"], None)


def test_links_may_name_variables_outside_the_net(net):
    net.link("D", "Z").link("Z", "B").link("Y", "Z")
    assert net.get_children("D") == {"Z"}
    assert net.find_path("D", "B") is None
    assert net.make_bidirectional().find_path("D", "B") == list("DCB")


def test_topological_sort(net):
    assert net.topological_sort() == net.topological_sort([]) == list("BACD")
    assert net.topological_sort({"A": True}) == net.topological_sort(iter("DA")) == list("ACD")
    with pytest.raises(ValueError, match="cycle"):
        net.link("D", "A").topological_sort()


def test_combinations(net):
    pairs = [(row["A"], row["B"]) for row in net.combinations("AB")]
    assert pairs == [(a, b) for a in (False, True) for b in "xyz"]
    fixed = {"B": "y", "D": True}
    assert net.combinations({"A", "B"}, constant_bindings=fixed) == [
        {"A": a, **fixed} for a in (False, True)
    ]
    assert net.combinations([]) == [{}]
    (only,) = net.combinations(["B"], fixed)
    assert only == fixed and only is not fixed
    with pytest.raises(ValueError, match="'Z'"):
        net.combinations("AZ")


@pytest.mark.parametrize("clone", [BayesNet.copy, copy.deepcopy, lambda net: net.subnet("ABCD")])
def test_copies_are_independent(net, clone):
    before, twin = repr(net), clone(net)
    assert twin == net
    twin.set_probability({"A": True}, None, 0.1).set_domain("D", [1, 2]).link("A", "B")
    twin.unlink("C", "D").make_bidirectional().remove_variable("C")
    assert repr(net) == before


def test_a_subnet_keeps_order_edges_and_tables(net):
    part = net.subnet(["A", "Z", "C", "D"])
    assert str(part) == "Variables: D, C, A\nEdges: A -> C, C -> D"
    assert part.get_probability({"A": True}) == 0.3


def test_changes_are_in_place(net):
    assert net.remove_variable("Z") is net.unlink("C", "A") is net
    assert str(net).endswith("Edges: B -> C, C -> D")
    assert str(net.make_bidirectional()).endswith("Edges: B -> C, C -> B, C -> D, D -> C")
    assert str(net.copy().link("C", "C").unlink("C")).endswith("Edges: none")
    assert str(net.link("D", "D").remove_variable("D")).endswith("B, A\nEdges: B -> C, C -> B")
