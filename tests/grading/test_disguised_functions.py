"""Decorators, classes and top-level trials change no grade."""

import re

import pytest
from harness import grade_all, not_passed, write

LAB = {
    "exercise.toml": """
        limits = { call_seconds = 0.2, function_seconds = 1 }
        [functions.scale]
        [functions.shift]
        [functions.both]
        may_omit = ["unused"]
    """,
    "solution.py": """
        def scale(n: int): return 3 * n
        def shift(n: int): return scale(n) + 1
        def both(unused: str, a: int, b: int): return scale(a) - b
    """,
}
SCALE, WRONG_SCALE = "def scale(n): return 3 * n\n", "def scale(n): return n\n"
SHIFT = "def shift(n): return scale(n) + 1\n"
BOTH = "def both(unused, a, b): return scale(a) - b\n"
SHORT = "def both(a, b): return scale(a) - b\n"
WRAP = "def wrap(f): return lambda *a, **k: f(*a, **k)\n"
CLASS = """
class Lab:
    {decorator}
    def times({own}n): return n
    {decorator}
    def plus({own}n): return {holder}.times(n) + 1
""".format
HANGS = "def scale(n):\n    while True: pass\n" + "print(scale(1))\n" * 4

RIGHT = {
    "short_form_wrapped": WRAP + SCALE + SHIFT + "@wrap\n" + SHORT,
    "short_form_in_an_object": """
class Counted:
    def __init__(self, f): self.f = f
    def __call__(self, *a): return self.f(*a)
"""
    + (SCALE + SHIFT + "@Counted\n" + SHORT),
    "short_form_partial": SCALE + SHIFT + BOTH + "both = __import__('functools').partial(both, '')",
    "singledispatch": """
from functools import singledispatch
@singledispatch
def scale(n): raise NotImplementedError
@scale.register
def _(n: int): return 3 * n
"""
    + (SHIFT + BOTH),
    "filled_in_by_a_decorator": "@(lambda f: lambda n: 3 * n)\ndef scale(n): pass\n" + SHIFT + BOTH,
    "replaced_through_globals": "def scale(n): pass\nglobals()['scale'] = lambda n: 3 * n\n"
    + (SHIFT + BOTH),
    "wraps_standard_output": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n"
    + (SCALE + SHIFT + BOTH).replace("return", "print(1); return"),
    "makes_a_folder": "import os\nos.mkdir('out') or (THREE := 3)\n"
    + (SCALE.replace("3", "THREE") + SHIFT + BOTH),
    "counts_its_imports": "import sys\nsys.runs = getattr(sys, 'runs', 0) + 1\n"
    + (SCALE.replace("3", "3 * sys.runs") + SHIFT + BOTH),
}
# In each of these only `scale` is at fault.
CARRIED = {
    "static_methods": CLASS(decorator="@staticmethod", own="", holder="Lab")
    + ("scale = Lab.times\nshift = Lab.plus\n" + BOTH),
    "bound_methods": CLASS(decorator="", own="self, ", holder="self")
    + ("lab = Lab()\nscale = lab.times\nshift = lab.plus\n" + BOTH),
    "class_methods_behind_functions": CLASS(decorator="@classmethod", own="cls, ", holder="cls")
    + ("def scale(n): return Lab.times(n)\ndef shift(n): return Lab.plus(n)\n" + BOTH),
    "private_one": "def _times(n): return n\nscale = _times\ndef shift(n): return _times(n) + 1\n"
    + BOTH,
    "cached": "import functools\n@functools.cache\n"
    + WRONG_SCALE
    + "def shift(n): return scale.cache_clear() or scale(n) + 1\n"
    + BOTH,
    "wrapped_stub": WRAP + "@wrap\ndef scale(n): pass\n" + SHIFT + BOTH,
    "short_form_wrapped_and_carried": WRAP
    + "def scale(n): return n + ''\n"
    + SHIFT
    + "@wrap\n"
    + SHORT,
    "constant_after_trials": HANGS
    + ("def one(): return 1\nONE = one()\ndef shift(n): return scale(n) + ONE\n" + BOTH),
    "set_up_after_trials": HANGS
    + "KEPT = []\ndef fill(): KEPT.append(1)\nfill()\n"
    + ("def shift(n): return scale(n) + KEPT[0]\n" + BOTH),
    "constant_from_the_hanging_helper": HANGS
    + ("ONE = scale(1) - 2\ndef shift(n): return scale(n) + ONE\n" + BOTH),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disguised")
    own_fault = CARRIED["static_methods"].replace("+ 1", "+ 2")
    return grade_all(write(folder / "lab", LAB), folder, RIGHT | CARRIED | {"own_fault": own_fault})


@pytest.mark.parametrize("student", RIGHT)
def test_right_work_passes(results, student):
    assert not_passed(results[student]) == {}


@pytest.mark.parametrize("student", CARRIED)
def test_one_faulty_helper_is_charged_once(results, student):
    assert [function["score"] for function in results[student]["functions"]] == [0, 10, 10]


def test_a_decorated_stub_is_still_unwritten(results):
    assert not_passed(results["wrapped_stub"])["scale"] == "missing"


def test_a_method_with_a_fault_of_its_own_is_charged(results):
    assert [function["score"] for function in results["own_fault"]["functions"]] == [0, 0, 10]


CHAIN = {
    "exercise.toml": "",
    "solution.py": """
        def base(n: int): return n + 1
        def tenth(n: int): return base(n) / 10
        def triple(n: int): return round(tenth(n) * 30)
    """,
}
# `tenth` is right, and `triple` relies on something that only this version of it gives.
OWN_WAYS = {
    "exact": ("__import__('fractions').Fraction(base(n), 10)", "(tenth(n) * 30).numerator"),
    "decimal": ("__import__('decimal').Decimal(base(n)) / 10", "tenth(n).scaleb(1) * 3"),
    "subclass": ("type('T', (float,), {'whole': base(n)})(base(n) / 10)", "tenth(n).whole * 3"),
}


def test_a_carried_helper_is_not_replaced(tmp_path):
    template = "def base(n): return n\ndef tenth(n): return {}\ndef triple(n): return {}\n"
    files = {name: template.format(*bodies) for name, bodies in OWN_WAYS.items()}
    results = grade_all(write(tmp_path / "lab", CHAIN), tmp_path, files)
    assert {name: result["score"] for name, result in results.items()} == dict.fromkeys(files, 20)


# The helper with a blank for its answer, and a caller that relies on more than that answer.
RELIANT = {
    "own_exception": (
        "class Odd(Exception): pass\ndef first(n: int):\n    if n == 1: raise Odd\n    return {}",
        "def second(n: int):\n    try: return first(n) + 1\n    except Odd: return 0",
    ),
    "own_enum": (
        "import enum\nKind = enum.Enum('Kind', 'A B')\ndef first(n: int): return Kind.A, {}",
        "def second(n: int): return first(n)[1] + (first(n)[0] is Kind.A)",
    ),
    "own_class": (
        "import dataclasses\n@dataclasses.dataclass\nclass Box:\n    n: int\n"
        "def first(n: int): return Box({})",
        "def second(n: int): return n + (first(n) == Box(2 * n))",
    ),
    "keyword_only": (
        "def first(n: int, /, *, more=0): return more + {}",
        "def second(n: int): return first(n, more=1)",
    ),
    "any_number": (
        "def first(n: int, *more): return sum(more) + {}",
        "def second(n: int): return first(n, 1, 2)",
    ),
}


@pytest.mark.parametrize("name", RELIANT)
def test_a_stand_in_fits_the_students_own_classes_and_parameters(tmp_path, name):
    first, second = RELIANT[name]
    settings = "[functions.first]\nraises = ['Odd']\n[functions.second]"
    lab = {"exercise.toml": settings, "solution.py": f"{first.format('2 * n')}\n{second}"}
    renamed = re.sub(r"\bn\b(?!: int\n)", "k", first.format("3 * n"))
    result = grade_all(write(tmp_path / "lab", lab), tmp_path, {"ada": f"{renamed}\n{second}"})[
        "ada"
    ]
    assert not_passed(result) == {"first": "failed", "second": "carried"}
