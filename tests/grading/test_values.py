"""A value is compared by all of its state, or else its exercise is refused."""

import pytest
from harness import grade_all, grader, not_passed, write

HEAD = """
import array, collections, datetime as dt, decimal, io, pathlib, re, zoneinfo
from fractions import Fraction
import numpy as np, pandas as pd
from kinds import *
"""
KINDS = """
import collections, dataclasses, enum, functools

class Hidden:
    __slots__ = "__secret"
    def __init__(self, n): self.__secret = n

class Queue(collections.deque):
    pass

class Lazy:
    def __init__(self, n): self.n = n
    @functools.cached_property
    def square(self): return self.n**2

def asked(lazy):
    lazy.square
    return lazy

class Route(list):
    def __init__(self, stops, cost):
        super().__init__(stops)
        self.cost = cost

@dataclasses.dataclass
class Card:
    rank: int
    note: str = dataclasses.field(compare=False)

Suit = enum.Enum("Suit", "A B C D")
def up(x): return x
def down(x): return -x
"""
# What the solution returns for n, another way to the same answer, and a wrong answer.
VALUES = {
    "frame": (
        "pd.DataFrame({'a': [n, None], 'b': ['x', 'y']})",
        "pd.DataFrame([[n + 1e-13, 'x'], [np.nan, 'y']], columns=['a', 'b'])",
        "pd.DataFrame({'a': [n, 0], 'b': ['x', 'y']})",
    ),
    "frame_in_a_tuple": (
        "(pd.DataFrame({'a': [1]}), n)",
        "(pd.DataFrame({'a': pd.array([1], 'Int64')}), n)",
        "(pd.DataFrame({'b': [1]}), n)",
    ),
    "series": ("pd.Series([n, 2], ['p', 'q'])", "pd.Series({'p': n, 'q': 2})", "pd.Series([n, 2])"),
    "index": ("[n, pd.Index([0, 1])]", "[n, pd.RangeIndex(2)]", "[n, pd.Index([1, 0])]"),
    "private_slot": ("[n, Hidden(1)]", "[n, Hidden(1.0)]", "[n, Hidden(2)]"),
    "deque_subclass": ("[n, Queue([1])]", "[n, Queue((1,))]", "[n, Queue([2])]"),
    "exception": ("[n, KeyError(1)]", "[n, KeyError(1.0)]", "[n, KeyError(2)]"),
    "text_file": ("[n, io.StringIO('a')]", "[n, io.StringIO('a')]", "[n, io.StringIO('b')]"),
    "cached_property": ("Lazy(n)", "asked(Lazy(n))", "Lazy(-n)"),
    "moment": (
        "dt.datetime(2027, 1, n, tzinfo=dt.timezone.utc)",
        "pd.Timestamp(2027, 1, n).tz_localize('UTC')",
        "dt.datetime(2027, 1, n)",
    ),
    "day": (
        "dt.date(2027, 1, n)",
        "dt.date(2027, 1, 1) + dt.timedelta(n - 1)",
        "dt.date(2027, n, 1)",
    ),
    "span": ("range(n)", "range(0, n, 1)", "range(n + 1)"),
    "keys": ("{n: 0, 9: 0}.keys()", "{9: 1, n: 1}.keys()", "{n: 0}.keys()"),
    "member": ("Suit(n)", "list(Suit)[n - 1]", "Suit(n + 1)"),
    "path": ("pathlib.Path('a', str(n))", "pathlib.Path(f'a/{n}')", "pathlib.Path('b', str(n))"),
    "support_function": ("[n, up]", "[n, up]", "[n, down]"),
    "large_fraction": ("3 ** (40 * n)", "Fraction(3) ** (40 * n)", "Fraction(3) ** (40 * n) + 1"),
    "large_decimal": ("10**30 + n", "decimal.Decimal(10**30 + n)", "decimal.Decimal(10**30)"),
    "large_float": ("3**40 + n", "3**40 + n", "float(3**40 + n)"),
    "beyond_floats": (
        "Fraction(10**400 * n, 7)",
        "Fraction(10**400) * n / 7",
        "Fraction(10**400, 7)",
    ),
    "large_whole": ("66550000 * n", "66550000 * n + 2e-8", "66550000 * n + 1.0"),
    "list_with_attributes": ("Route([n], 5)", "Route((n,), 5.0)", "Route([n], 6)"),
    "field_left_out": ("Card(n, 'a')", "Card(n, 'b')", "Card(-n, 'a')"),
    "interval": ("pd.Interval(0, n)", "pd.Interval(0.0, float(n))", "pd.Interval(0, n, 'both')"),
    "third": ("Fraction(n, 7)", "n / 7", "round(n / 7, 3)"),
}
CASES = "from grader import check\n@check({})\ndef few(): return [(1,), (2,), (3,)]\n"


def program(version):
    return HEAD + "".join(f"def {name}(n): return {x[version]}\n" for name, x in VALUES.items())


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("values")
    lab = {
        "exercise.toml": 'libraries = ["pandas", "numpy"]',
        "solution.py": program(0),
        "cases.py": CASES.format(list(VALUES)),
        "support/kinds.py": KINDS,
    }
    return grade_all(write(folder / "lab", lab), folder, {"right": program(1), "wrong": program(2)})


@pytest.mark.parametrize("name", VALUES)
def test_the_same_answer_passes_and_another_does_not(results, name):
    assert name not in not_passed(results["right"])
    assert not_passed(results["wrong"]).get(name) == "failed"


OPAQUE = {
    "object": "object()",
    "function": "lambda: n",
    "Element": "__import__('xml.etree.ElementTree').etree.ElementTree.Element('a')",
    "lock": "__import__('queue').Queue()",
    "Elsewhere": "Elsewhere(n)",
}
ELSEWHERE = "_kept = {}\nclass Elsewhere:\n    def __init__(self, n): _kept[id(self)] = n\n"


@pytest.mark.parametrize("kind", OPAQUE)
def test_an_answer_that_cannot_be_seen_into_is_refused(tmp_path, kind):
    source = f"{ELSEWHERE}def make(n: int): return n, {OPAQUE[kind]}"
    write(tmp_path, {"lab/exercise.toml": "", "lab/solution.py": source})
    said = grader("check", tmp_path / "lab", tmp_path / "lab/solution.py", status=2).stderr
    assert f"{kind}, which cannot be seen into" in said
    assert "solution.py, line 4" in said


def test_a_change_to_a_table_is_seen(tmp_path):
    lab = {
        "exercise.toml": "libraries = ['pandas']\nfunctions.total.mutation = 'forbidden'",
        "solution.py": "def total(table): return table['a'].sum()",
        "cases.py": """
            import pandas as pd
            from grader import check

            @check("total")
            def tables():
                return [(pd.DataFrame({"a": [n, 2]}, index=["x", "y"]),) for n in range(3)]
        """,
    }
    files = {"keeps": lab["solution.py"], "pops": "def total(table): return table.pop('a').sum()"}
    results = grade_all(write(tmp_path / "lab", lab), tmp_path, files)
    assert (results["keeps"]["score"], results["pops"]["score"]) == (10, 0)
    shown = results["pops"]["functions"][0]["example"]["arguments"]
    assert shown == [["table", "pd.DataFrame({'a': [0, 2]}, index=['x', 'y'])"]]


def test_an_argument_is_judged_by_how_it_ends_up(tmp_path):
    source = "def cap(xs: list[int]):\n    xs[:] = [min(x, 3) * {} for x in xs]\n".format
    lab = {"exercise.toml": "functions.cap.mutation = 'required'", "solution.py": source(1)}
    files = {"floats": source(1.0), "doubles": source(2)}
    results = grade_all(write(tmp_path / "lab", lab), tmp_path, files)
    assert (results["floats"]["score"], results["doubles"]["score"]) == (10, 0)
