"""Properties of the value codec, the comparison, the reply parser and recovery."""

import ast
import json
import pickle

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.authoring.build.freezing import freeze
from grader.authoring.build.literals import Literals
from grader.grading.replies import is_loaded, is_outcome
from grader.records.encoding import MAX_DEPTH, MAX_ITEMS, TooLarge, encode
from grader.records.equality import same
from grader.records.showing import difference, show, side_by_side
from grader.records.values import decode, is_tree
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
    [
        "list",
        "set",
        "dict",
        "int",
        "bytes",
        "array",
        "object",
        "other",
        "complex",
        "0x1",
        "value",
        "raised",
    ]
)
anything = st.recursive(
    st.none() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
)


def sent(value):
    return json.loads(json.dumps(encode(value)))


@given(values)
def test_values_survive_the_pipe(value):
    assert is_tree(sent(value))
    assert decode(sent(value)) == value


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
    assert is_tree(sent(deep))
    for value in ([deep], [0] * (MAX_ITEMS + 1), "x" * 11 * MAX_ITEMS, iter(int, 1), 1 << 10**8):
        with pytest.raises(TooLarge):
            encode(value)


@given(anything, values)
def test_whatever_passes_as_a_reply_can_be_compared_and_shown(reply, value):
    assert not is_loaded(reply)
    if is_outcome(reply) and is_tree(reply):
        expected = sent(value)
        assert same(expected, reply, TOLERANCE) in (True, False)
        assert isinstance(show(reply) + difference(expected, reply, TOLERANCE), str)


@given(st.lists(st.tuples(st.binary(), values), max_size=4), st.integers(1, 40))
def test_replies_are_found_among_junk_however_the_pipe_cuts_them(parts, size):
    token = b"0123456789abcdef"
    data = b"".join(
        b"%b\n%b%b\n" % (junk, token, json.dumps(sent(v)).encode()) for junk, v in parts
    )
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    replies = Replies(token, lambda: next(chunks, b""))
    assert [replies.next() for _ in parts] == [sent(value) for _, value in parts]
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
