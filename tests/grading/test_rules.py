"""A ban costs points only when it is seen to be broken, and other names hide no helper."""

import pytest
from harness import functions, grade_all, not_passed, write

SETTINGS = """
    [functions.double]
    aliases = ["twice"]
    [functions.top]
    must_not_use = ["sorted", ".sort", "heapq", "math.pi", "while", "top"]
    [functions.quad]
    should_call = ["double"]
    should_call_points = 4
    [functions.octo]
    must_call = ["double"]
    [functions.depth]
    aliases = ["levels"]
    must_call = ["depth"]
"""
SOLUTION = """
def double(n: int): return 2 * n
def top(d: dict[str, int]): return max([0, *d.values()]) + double(0)
def quad(n: int): return double(double(n))
def octo(n: int): return double(4 * n)
def depth(n: int): return 0 if n <= 1 else 1 + depth(n // 2)
"""
TOP = "def top(d): return max([0] + [v for k, v in d.items()])\n"
SORTS = "def top(d): return {}([0, *d.values()])[-1]\n".format
ALLOWED = {
    "attribute_named_like_a_global": TOP + "items = sorted([3, 1])",
    "under_the_main_guard": TOP + "if __name__ == '__main__':\n    items = sorted([3, 1])",
    "constant_made_with_it": "NONE = sorted([0])\ndef top(d): return max([*NONE, *d.values()])",
    "branch_for_another_caller": """
def numbers(d, in_order=False):
    if in_order:
        return sorted(d.values())
    return list(d.values())
def top(d): return max([0, *numbers(d)])""",
    "unused_method": """
class Bag:
    def __init__(self, d): self.all = [0, *d.values()]
    def largest(self): return max(self.all)
    def show(self):
        while self.all:
            print(sorted(self.all).pop())
def top(d): return Bag(d).largest()""",
    "own_method_of_that_name": """
class Bag(list):
    def sort(self): return max(self)
def top(d): return Bag([0, *d.values()]).sort()""",
    "own_field_of_that_name": """
class Box:
    sort = 0
def top(d):
    box = Box()
    box.sort += max([0, *d.values()])
    return box.sort""",
    "in_an_annotation": """
def top(d):
    def last(x: sorted): return max(x)
    return last([0, *d.values()])""",
    "own_name_beside_the_module": """
import math
def pi(x): return max(x)
def top(d): return math.floor(pi([0, *d.values()]))""",
    "own_function_of_that_name": "def sorted(x): return [max(x)]\n" + SORTS("sorted"),
    "variable_of_that_name": "sorted = [0]\ndef top(d): return max([*sorted, *d.values()])",
    "unused_star_import": "from heapq import *\n" + TOP,
    "imported_beside": "from math import inf, pi\ndef top(d): return max(-inf, 0, *d.values())",
}
BANNED = {
    "plainly": SORTS("sorted"),
    "in_a_helper": "def order(x): return sorted(x)\n" + SORTS("order"),
    "by_another_name": "order = sorted\n" + SORTS("order"),
    "as_a_default": "def top(d, order=sorted): return order([0, *d.values()])[-1]",
    "through_partial": "import functools\norder = functools.partial(sorted)\n" + SORTS("order"),
    "in_a_method": "class A:\n    def order(self, x): return sorted(x)\n" + SORTS("A().order"),
    "method": "def top(d):\n    x = [0, *d.values()]\n    x.sort()\n    return x[-1]",
    "inside_a_method_of_that_name": """
class Bag:
    def sort(self, x):
        x.sort()
        return x
def top(d): return Bag().sort([0, *d.values()])[-1]""",
    "star_import": "from heapq import *\ndef top(d): return nlargest(1, [0, *d.values()])[0]",
    "constant": "from math import pi as p\ndef top(d): return max(p - p, 0, *d.values())",
    "loop": "def top(d):\n    while True:\n        return max([0, *d.values()])",
    "recursion": "def top(d): return max([top({}), *d.values()]) if d else 0",
}
HELPERS = {
    "alias": """
def twice(n): return 2 * n
def quad(n): return twice(twice(n))
def octo(n): return twice(4 * n)
def levels(n): return 0 if n <= 1 else 1 + levels(n // 2)
""",
    "through_a_helper": """
def twice(n): return 2 * n
def again(n): return twice(n) + 0
def quad(n): return again(again(n))
def octo(n): return again(4 * n)
def depth(n): return 0 if n <= 1 else 1 + depth(n // 2)
""",
    "modules/lab": """
import tools
from tools import twice
def quad(n): return tools.twice(tools.twice(n))
def octo(n): return tools.twice(4 * n)
def depth(n): return 0 if n <= 1 else 1 + depth(n // 2)
""",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    lab = write(folder / "lab", {"exercise.toml": SETTINGS, "solution.py": SOLUTION})
    without_top = "".join(line for line in SOLUTION.splitlines(True) if "def top" not in line)
    files = {name: without_top + text for name, text in (ALLOWED | BANNED).items()}
    files |= {name: text + TOP for name, text in HELPERS.items()}
    files["modules/tools"] = "def twice(n): return 2 * n"
    files["no_helper"] = SOLUTION + "def quad(n): return 4 * n\ndef octo(n): return 8 * n"
    files["behind_a_fault"] = (
        without_top
        + "def double(n): return 1 / 0\n"
        + "def top(d):\n    least = double(0)\n    return sorted([least, *d.values()])[-1]"
    )
    return grade_all(lab, folder, files)


@pytest.mark.parametrize("student", [*ALLOWED, *(name.partition("/")[0] for name in HELPERS)])
def test_keeping_the_rules_costs_nothing(results, student):
    assert not_passed(results[student]) == {}


@pytest.mark.parametrize("student", [*BANNED, "behind_a_fault"])
def test_breaking_a_ban_earns_nothing(results, student):
    top = functions(results[student])["top"]
    assert (top["score"], top["mistake"]) == (0, "broke a rule")


def test_a_helper_that_is_left_out_is_still_charged(results):
    scores = {name: each["score"] for name, each in functions(results["no_helper"]).items()}
    assert (scores["quad"], scores["octo"]) == (6, 0)
