"""Properties of the value codec, the comparison, the reply parser and recovery."""

import ast
import json
import pickle

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.authoring.building.freezing import freeze
from grader.authoring.building.literals import Literals
from grader.grading.equality import same
from grader.grading.feedback.differences import difference, side_by_side
from grader.grading.feedback.wording import what_happened
from grader.records.encoding import MAX_DEPTH, MAX_ITEMS, TooLarge, encode
from grader.records.observations import Observation, Returned
from grader.records.outline import Loaded
from grader.records.plain import Malformed, from_plain
from grader.records.rebuilding import Rebuilder
from grader.records.settings import Limits
from grader.records.showing import show
from grader.records.values import read_value
from grader.running.sandbox.connection import Replies
from grader.running.source.recovery import pieces, recover

TOLERANCE = 1e-9
atoms = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(), st.binary()
)
keys = st.recursive(
    atoms, lambda inner: st.tuples(inner, inner) | st.frozensets(inner), max_leaves=4
)
values = st.recursive(
    atoms,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.sets(keys) | st.dictionaries(keys, inner),
    max_leaves=12,
)
words = st.sampled_from(
    "list set dict int bytes array object complex 0x1 value raised changed trace 0".split()  # noqa: SIM905
)
anything = st.recursive(
    st.none() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=5,
)


def encoded(value):
    return json.loads(json.dumps(encode(value)))


def sent(value):
    return read_value(encoded(value))


@st.composite
def tampered(draw, data):
    """A real reply with one part of it replaced, which gets further than noise would."""
    if not (isinstance(data, list) and data) or draw(st.integers(0, 4)) == 0:
        return draw(anything)
    at = draw(st.integers(0, len(data) - 1))
    return [*data[:at], draw(tampered(data[at])), *data[at + 1 :]]


@given(values)
def test_values_survive_the_pipe(value):
    assert Rebuilder().rebuild(sent(value)) == value


@given(values)
def test_arguments_survive_freezing_and_writing(value):
    assert pickle.loads(freeze((value,)).data) == (value,)
    assert eval(Literals().write(value)) == value


def test_equal_atoms_are_one_object_and_containers_never_are():
    shared = [1]
    case = (
        float("0.5"),
        {"k": float("0.5")},
        int("1000"),
        int("1000"),
        "a" * 30,
        "".join("a" * 30),
    )
    a, table, m, n, s, t, x, y = pickle.loads(freeze((*case, shared, shared)).data)
    assert (a is table["k"], m is n, s is t, x is y) == (True, True, True, False)
    assert (type(a), type(m)) == (float, int)


@given(values, values)
def test_with_no_tolerance_comparison_is_equality(one, other):
    assert same(sent(one), sent(other), 0) == (one == other)


@given(st.dictionaries(keys, st.floats(-1e6, 1e6), min_size=1))
def test_tolerance_holds_at_depth_and_in_any_order(table):
    def nudged(by):
        return sent([{key: table[key] + by * max(1, abs(table[key])) for key in reversed(table)}])

    assert same(sent([table]), nudged(1e-12), TOLERANCE)
    assert not same(sent([table]), nudged(1e-6), TOLERANCE)


@pytest.mark.parametrize(
    ("expected", "actual", "equal"),
    [
        (1, 1.0, True),
        (True, 1, True),
        (float("nan"), float("nan"), True),
        (float("nan"), 0.0, False),
        (0.0, float("nan"), False),
        (float("inf"), 1e308, False),
        (False, None, False),
        (False, 1e-12, False),
        ([1], {1}, False),
        ([1], (1,), False),
        (10**12, 10.0**12 + 1, False),
        (10**400, 1.0, False),
    ],
)
def test_corners_of_comparison(expected, actual, equal):
    assert same(sent(expected), sent(actual), TOLERANCE) is equal


def test_limits_on_values():
    deep = []
    for _ in range(MAX_DEPTH - 1):
        deep = [deep]
    assert Rebuilder().rebuild(sent(deep)) == deep
    for value in ([deep], [0] * (MAX_ITEMS + 1), "x" * 11 * MAX_ITEMS, iter(int, 1), 1 << 10**8):
        with pytest.raises(TooLarge):
            encode(value)


@given(values, st.data())
def test_a_tampered_reply_is_refused_or_judged_as_the_value_that_it_is(value, data):
    try:
        observed = Observation.from_plain(data.draw(tampered(encoded(value))))
    except Malformed:
        return
    assert what_happened(observed, Limits())
    if isinstance(observed.ending, Returned):
        expected, actual = sent(value), observed.ending.value
        if same(expected, actual, 0):
            assert Rebuilder().rebuild(actual) == value
        else:
            assert difference(expected, actual, 0) or show(expected, 17) != show(actual, 17)


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"passed": True},
        {"stopped": "call"},
        {"raised": 5},
        {"value": 1, "changed": {"x": 1}},
        {"value": 1, "trace": [["lab.py"]]},
        {"value": {}},
        ["list"],
        ["dict", [1], []],
        ["int", "12"],
        ["array", 1],
        ["object", "A", ["list", []]],
        json.loads('["list", [' * 200 + "]]" * 200),
    ],
    ids=lambda reply: str(reply)[:40],
)
def test_a_reply_of_another_shape_is_refused(reply):
    with pytest.raises(Malformed):
        Observation.from_plain(reply)
    with pytest.raises(Malformed):
        from_plain(Loaded, reply)


@given(st.lists(st.tuples(st.binary(), values), max_size=4), st.integers(1, 40))
def test_replies_are_found_among_junk_however_the_pipe_cuts_them(parts, size):
    token = b"0123456789abcdef"
    data = b"".join(
        b"%b\n%b%b\n" % (junk, token, json.dumps(encode(v)).encode()) for junk, v in parts
    )
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    replies = Replies(token, lambda: next(chunks, b""))
    assert [replies.next() for _ in parts] == [encoded(value) for _, value in parts]
    with pytest.raises(EOFError):
        replies.next()


@pytest.mark.parametrize("line", [b"[" * 10**6, b"{bad", b"\xff", b"x" * 33 * 2**20], ids=len)
def test_a_broken_or_endless_reply_is_refused(line):
    chunks = iter([b"token", line, b"\n"])
    with pytest.raises(ValueError):
        Replies(b"token", lambda: next(chunks)).next()


def test_a_difference_deep_in_a_long_value_is_in_the_middle():
    expected, actual = side_by_side(
        repr([*range(999), 5, *range(999)]), repr([*range(999), 77, *range(999)])
    )
    assert (expected["differs"], actual["differs"]) == ("5", "77")
    assert len(expected["before"] + expected["after"]) < 300


SOUND = [
    "def f{n}(x):\n    '''A docstring.\n\ndef hidden(): pass\n'''\n    return [x,\n1]\n",
    "@staticmethod\ndef f{n}(\n    x,\n):\n# a ' comment (\n    return '#' + \\\n'('\n",
    "if 1:\n    pass\nelse:\n    pass\ndef f{n}(): return 'it\\'s'\n",
    'x = """\ndef hidden(): pass\n"""\ndef f{n}(): pass\n',
]
FAULTS = [
    "    x = (1,",
    "    x = 'open",
    "    if x",
    "      x = 1",
    "    print x",
    "    )",
    "    x = 1 +",
]


@given(st.lists(st.sampled_from(SOUND), max_size=5), st.sampled_from(FAULTS), st.integers(0, 5))
def test_one_broken_function_costs_no_other(sound, fault, at):
    blocks = [block.format(n=n) for n, block in enumerate(sound)]
    blocks.insert(at, f"def broken(x):\n    x = 1\n{fault}\n    return x\n")
    found = list(recover("".join(blocks)))
    defined = [node.name for node in found if isinstance(node, ast.FunctionDef)]
    assert defined == [f"f{n}" for n in range(len(sound))]
    assert [node[0].defines() for node in found if isinstance(node, tuple)] == [["broken"]]


@given(
    st.lists(
        st.sampled_from(["def f():", "\n", " ", "'", '"""', "\\", "(", ")", "#", "@", "x", "\f"])
    )
)
@example(['"""', "\n"])
@pytest.mark.filterwarnings("ignore")
def test_any_text_is_cut_into_whole_lines_and_nothing_is_lost(parts):
    text = "".join(parts)
    assert "".join(piece.text for piece in pieces(text)) == text
    for piece in pieces(text):
        assert piece.code.count("\n") == piece.text.count("\n")
    assert all(isinstance(node, ast.stmt | tuple) for node in recover(text))
