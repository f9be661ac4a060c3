"""Exercises of other shapes than the two labs', each graded and checked from its kit."""

import json
import sys

import pytest
from harness import functions, grade_all, grader, not_passed, run, write

SETTINGS = """
    libraries = ["numpy"]
    [functions.search]
    must_not_use = ["bisect", ".index", "math.floor", "sorted"]
    [functions.depth]
    must_call = ["depth"]
    [functions.order]
    [functions.centre]
    tolerance = 1e-3
    [functions.grow]
    should_call = ["depth"]
    should_call_points = 4
    [functions.apply]
    [functions.define]
    raises = ["Unknown"]
"""
SOLUTION = """
    import numpy as np
    from trees import Node

    class Unknown(KeyError):
        pass

    def search(items, target):
        sorted = [item for item in items if item < target]
        return len(sorted)

    def depth(tree: Node | None):
        return 0 if tree is None else 1 + max(depth(tree.left), depth(tree.right))

    def order(needs):
        return sorted(needs, key=lambda task: len(needs[task]))

    def centre(matrix):
        return matrix - matrix.mean(axis=0)

    def grow(tree: Node):
        return Node(depth(tree), tree, None)

    def apply(function, items):
        return [function(item) for item in items]

    def define(word):
        with open("words.txt") as file:
            meanings = dict(line.split() for line in file)
        if word not in meanings:
            raise Unknown(word)
        return meanings[word]
"""
TREES = """
    from __future__ import annotations

    class Node:
        def __init__(self, value: int, left: Node | None, right: Node | None):
            self.value, self.left, self.right = value, left, right
"""
CASES = """
    import numpy as np
    from grader import Lookup, Svg, check, comparison, explanation, precondition
    from hypothesis import strategies as st

    @check("search")
    def lists():
        return st.tuples(st.lists(st.integers(0, 9)), st.integers(0, 9))

    @precondition("search")
    def is_sorted(items, target):
        return items == sorted(items)

    @check("order")
    def tasks(rng):
        for _ in range(9):
            a, b, c = rng.sample("pqrstu", 3)
            yield ({c: {a, b}, a: set(), b: set()},)

    @comparison("order")
    def respects(actual, expected, needs):
        done_first = all(needs[task] <= set(actual[:n]) for n, task in enumerate(actual))
        return sorted(actual) == sorted(needs) and done_first

    @check("centre")
    def matrices(rng):
        for rows in (2, 3, 4):
            yield (np.array([[rng.random(), rng.random()] for _ in range(rows)]),)

    @explanation("centre")
    def picture(expected, matrix):
        yield Svg('<svg width="9" height="9"><circle r="4"/></svg>', "A dot")

    @check("apply")
    def callables():
        return [(abs, [-1, 2]), (Lookup({1: "a", 2: "b"}), [2, 1])]

    @check("define")
    def words():
        return [("cat",), ("dog",), ("emu",)]
"""
SHOW_THE_RESULT = """
from grader.records import encoding, showing, values
print(showing.show(values.read_value(encoding.encode(result))))
"""
OLD_SEARCH = "return len(sorted)"
# The edit, and the functions that then lose points.
EDITS = {
    "right": ("", "", []),
    "other_order": ("sorted(needs, key", "sorted(reversed(needs), key", []),
    "rounded": ("matrix - matrix.mean(axis=0)", "np.round(matrix - matrix.mean(axis=0), 4)", []),
    "wrong_order": ("len(needs[task])", "-len(needs[task])", ["order"]),
    "no_order": ("return sorted(needs, key", "return 5 or sorted(needs, key", ["order"]),
    "wrong_axis": ("mean(axis=0)", "mean()", ["centre"]),
    "module": (
        OLD_SEARCH,
        "from bisect import bisect_left as b; return b(items, target)",
        ["search"],
    ),
    "method": (OLD_SEARCH, "return [*sorted, None].index(None)", ["search"]),
    "dotted": (OLD_SEARCH, "import math; return math.floor(len(sorted))", ["search"]),
    "allowed": (OLD_SEARCH, "import math; return math.ceil(len(sorted))", []),
    "not_recursive": (
        "return 0 if tree is None else 1 + max(depth(tree.left), depth(tree.right))",
        "n, row = 0, [tree]\n        while row := [t for t in row if t]:\n"
        "            n, row = n + 1, [x for t in row for x in (t.left, t.right)]\n        return n",
        ["depth"],
    ),
    "wrong_side": ("tree, None)", "None, tree)", ["grow"]),
    "no_helper": ("Node(depth(tree)", "Node(globals()['depth'](tree)", ["grow"]),
    "base_class": ("raise Unknown", "raise KeyError", ["define"]),
    "not_applied": ("function(item) for", "item for", ["apply"]),
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    files = {"exercise.toml": SETTINGS, "solution.py": SOLUTION, "cases.py": CASES}
    files |= {"support/trees.py": TREES, "data/words.txt": "cat purrs\ndog barks\n"}
    return write(tmp_path_factory.mktemp("shapes") / "lab", files)


@pytest.fixture(scope="module")
def results(lab):
    files = {name: SOLUTION.replace(old, new) for name, (old, new, _) in EDITS.items()}
    return grade_all(lab, lab.parent, files)


@pytest.mark.parametrize("name", EDITS)
def test_each_edit_costs_what_it_should(results, name):
    assert list(not_passed(results[name])) == EDITS[name][2]


def test_a_helper_that_is_asked_for_costs_only_its_points(results):
    assert functions(results["no_helper"])["grow"]["score"] == 6


@pytest.mark.parametrize("name", ["wrong_axis", "wrong_side", "not_applied"])
def test_snippets_rebuild_arrays_instances_and_callables(lab, results, name):
    example = functions(results[name])[EDITS[name][2][0]]["example"]
    env = {"PYTHONPATH": str(lab / "support")}
    script = example["snippet"] + SHOW_THE_RESULT
    printed = run(sys.executable, "-c", script, cwd=lab.parent / "class", env=env).stdout
    assert "returned:" in printed
    assert printed.splitlines()[-1] == "".join(example["actual"].values())


def test_the_kit_agrees(lab, results, tmp_path):
    listed = grader("kit", lab, "--out", tmp_path).stdout
    assert all(name in listed for name in ("trees.py", "words.txt", "comparison for order"))
    for name in ("other_order", "wrong_axis"):
        done = run(
            sys.executable,
            "check.pyz",
            lab.parent / f"class/{name}.py",
            "--json",
            cwd=tmp_path,
            status=None,
        )
        assert not_passed(json.loads(done.stdout)["submissions"][0]) == not_passed(results[name])
    assert '<circle r="4"/>' in (lab.parent / "class/report.html").read_text("utf-8")


def test_a_student_without_a_library_that_the_cases_need_is_told_to_install_it(lab, tmp_path):
    grader("kit", lab, "--out", tmp_path)
    said = run(sys.executable, "-I", "-S", "check.pyz", cwd=tmp_path, status=2).stderr
    assert "numpy" in said
    assert "Install" in said
