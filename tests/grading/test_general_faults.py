"""What is recognised in any exercise, and what counts as the same value."""

import pytest
from harness import BAYES, VOI, functions, grade_all, not_passed, replaced, solution

TOTAL = "getSumOfProbability"
FAULTS = {
    "printed instead of returned": {TOTAL: "(d):\n    print(sum(d.values()))"},
    "missing return": {TOTAL: "(d):\n    print('adding')\n    total = sum(d.values())"},
    "wrong container type": {"normalize": "(d):\n    return list(d.values())"},
    "wrong parameters": {TOTAL: "(d, extra):\n    return sum(d.values())"},
    "Python 2": {TOTAL: "(d):\n    return sum(d.itervalues())"},
    "import not available": {TOTAL: "(d):\n    import scipy_x\n    return scipy_x.sum(d)"},
    "endless recursion": {TOTAL: "(d):\n    return getSumOfProbability(d)"},
    "pasted character": {TOTAL: "(d):\n\xa0\xa0\xa0\xa0return sum(d.values())"},
    "tabs mixed with spaces": {TOTAL: "(d):\n        v = d.values()\n\treturn sum(v)"},
    "broken helper": {TOTAL: "(d):\n    return add(d)\ndef add(d)\n    return sum(d.values())"},
    "name reused at the top level": {TOTAL: "(d):\n    return sum(d.values())\nsum = 0"},
    "asks for input": {TOTAL: "(d):\n    return float(input())"},
    "state left from earlier calls": {
        TOTAL: "(d, seen=[]):\n    seen.extend(d.values())\n    return sum(seen)"
    },
}
SAME_VALUE = {
    "numpy": {TOTAL: "(d):\n    import numpy\n    return numpy.array(list(d.values())).sum()"},
    "fraction": {
        TOTAL: "(d):\n    import fractions\n    return sum(map(fractions.Fraction, d.values()))"
    },
    "decimal": {
        "getValueOfInformationFull": """(prior, space, marginal, best):
    from decimal import Decimal
    return Decimal(sum(marginal(e) * best(e) for e in space) - best(None))"""
    },
    "subclass": {
        "normalize": """(d):
    from collections import Counter
    return Counter({k: d[k] / sum(d.values()) for k in reversed(d)})"""
    },
}


def lookup_raising(exception):
    return (
        solution(BAYES)
        + f"""
class Own(LookupError): pass
class OwnKey(KeyError): pass
_right = probability_lookup
def probability_lookup(net, hypothesis, givens=None):
    try:
        return _right(net, hypothesis, givens)
    except LookupError:
        raise {exception}
"""
    )


@pytest.fixture(scope="module")
def voi(tmp_path_factory):
    files = {name: replaced(VOI, **bodies) for name, bodies in (FAULTS | SAME_VALUE).items()}
    files |= {
        "case": solution(VOI).replace("getMaxEUFull", "getMaxEuFull"),
        "spelling": solution(VOI).replace("getMarginalOfData", "getMarginalofDate"),
        "print": replaced(VOI, **{TOTAL: "(d):\n    print d\n    return sum(d.values())"}),
        "top_import": replaced(VOI, **{TOTAL: "(d):\n    return pd.total(d)"})
        + "import pandas as pd\n",
        "in_place": replaced(
            VOI,
            normalize="(d):\n    d |= {k: d[k] / sum(d.values()) for k in d}\n    return d",
        ),
        "other_name": replaced(
            VOI,
            getValueOfInformationFull=None,
        )
        + "def getValueOfInformationOfATest(space, marginal, best):\n"
        "    return sum(marginal(e) * best(e) for e in space) - best(None)\n",
        "optional": replaced(
            VOI,
            getValueOfInformationFull="""(space, marginal, best, verbose=False):
    return sum(marginal(e) * best(e) for e in space) - best(None)""",
        ),
        "stub_last": solution(VOI) + "def getEU(a, d, r):\n    pass\n",
        "clobbered": solution(VOI) + "normalize = normalize({1: 2})\n",
        "meddles": replaced(
            VOI,
            getUnnormalizedPosterior="(p, e):\n    p |= {s: p[s] * e[s] for s in p}\n    return p",
            getMaxEUFull="""(e, prior, table, rewards, actions):
    belief = lambda: prior if e is None else getPosterior(prior, table[e])
    return max(getEU(action, belief(), rewards) for action in actions)""",
        ),
        "no_helpers": replaced(
            VOI, getMarginalOfData="(p, like):\n    return sum(p[s] * like[s] for s in p)"
        ),
    }
    return grade_all(VOI, tmp_path_factory.mktemp("faults"), files)


@pytest.fixture(scope="module")
def bayes(tmp_path_factory):
    files = {name: lookup_raising(name) for name in ("Own", "OwnKey", "KeyError")}
    wrap = "_right = {0}\ndef {0}(*args):\n    {1}\n".format
    files |= {
        "list": solution(BAYES) + wrap("get_ancestors", "return list(_right(*args))"),
        "frozen": solution(BAYES) + wrap("get_ancestors", "return frozenset(_right(*args))"),
        "none": solution(BAYES)
        + wrap("is_structurally_independent", "return _right(*args) or None"),
        "changes": solution(BAYES)
        + wrap("simplify_givens", "kept = dict(_right(*args)); args[2].clear(); return kept"),
        "path": solution(BAYES) + wrap("is_independent", "return None if _right(*args) else [1]"),
        "no_import": replaced(BAYES, number_of_parameters="(net):\n    return product([1])"),
        "identity": replaced(
            BAYES,
            get_nondescendants="""(net, var):
    return {v for v in net.get_variables() if v is not var} - get_descendants(net, var)""",
        ),
    }
    return grade_all(BAYES, tmp_path_factory.mktemp("values"), files)


@pytest.mark.parametrize("fault", FAULTS)
def test_general_faults_are_named(voi, fault):
    (name,) = FAULTS[fault]
    assert functions(voi[fault])[name]["mistake"] == fault
    assert functions(voi[fault])[name]["status"] == "failed"


@pytest.mark.parametrize(
    ("student", "name", "written"),
    [
        ("case", "getMaxEUFull", "getMaxEuFull"),
        ("spelling", "getMarginalOfData", "getMarginalofDate"),
    ],
)
def test_a_misspelt_name_is_pointed_out(voi, student, name, written):
    assert not_passed(voi[student]) == {name: "missing"}
    assert written in functions(voi[student])[name]["hint"]


@pytest.mark.parametrize(("student", "word"), [("print", "Python 2"), ("top_import", "import")])
def test_what_may_not_be_the_students_fault_goes_to_a_person(voi, student, word):
    assert word in functions(voi[student])[TOTAL]["hint"]
    assert word in voi[student]["attention"][0]


@pytest.mark.parametrize("student", [*SAME_VALUE, "other_name", "optional"])
def test_equal_values_of_other_types_pass(voi, student):
    assert not_passed(voi[student]) == {}


@pytest.mark.parametrize(
    ("student", "name", "note"),
    [
        ("in_place", "normalize", "changes its argument"),
        ("no_helpers", "getMarginalOfData", "build it on"),
    ],
)
def test_notes_cost_nothing(voi, student, name, note):
    assert voi[student]["score"] == 100
    assert note in functions(voi[student])[name]["notes"][0]


@pytest.mark.parametrize("student", ["Own", "frozen", "identity"])
def test_own_subclasses_frozensets_and_identical_names_pass(bayes, student):
    assert not_passed(bayes[student]) == {}


@pytest.mark.parametrize(
    ("student", "name", "mistake"),
    [
        ("list", "get_ancestors", "wrong container type"),
        ("none", "is_structurally_independent", "missing return"),
        ("path", "is_independent", "wrong type"),
        ("no_import", "number_of_parameters", "import left out"),
        ("changes", "simplify_givens", "changed argument"),
    ],
)
def test_near_values_fail_with_the_reason(bayes, student, name, mistake):
    assert functions(bayes[student])[name]["mistake"] == mistake


@pytest.mark.parametrize("student", ["OwnKey", "KeyError"])
def test_a_built_in_subclass_is_not_the_expected_exception(bayes, student):
    assert not_passed(bayes[student])["probability_lookup"] == "failed"


@pytest.mark.parametrize(
    ("student", "name", "phrase"),
    [("stub_last", "getEU", "because it comes later"), ("clobbered", "normalize", "as a variable")],
)
def test_a_function_that_is_replaced_later_goes_to_a_person(voi, student, name, phrase):
    assert phrase in functions(voi[student])[name]["hint"]
    assert name in voi[student]["attention"][0]


def test_a_helper_that_changes_its_argument_is_named(voi):
    assert "getUnnormalizedPosterior" in functions(voi["meddles"])["getMaxEUFull"]["hint"]
    assert "getMaxEUFull" in voi["meddles"]["attention"][0]
