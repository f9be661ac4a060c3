"""Work that needs a newer Python than the exercise's is warned of, and listed."""

import json
import sys
import time

import pytest
from harness import VOI, grade_all, grader, replaced, run, solution, write
from machines import python_version

from grader.grading.feedback.versions.newer_python import needs_in
from grader.records.settings import THIS_PYTHON

# Each with the minor version that it needs.
FORMS = [
    (11, "try: pass\nexcept* ValueError: pass"),
    (11, "a = (1, 2)\n{a: 1}.copy()[*a]"),
    (11, "import tomllib"),
    (11, "from typing import (\n    Any,\n    Self,\n)"),
    (11, "import datetime as d\nd.UTC"),
    (11, "import statistics\nstatistics.fmean([1], weights=[1])"),
    (11, "ExceptionGroup"),
    (12, 'f"{"a"}"'),
    (12, "f'{ {'a': 1}['a']:>{2}}'"),
    (12, "f\"{'\\n'.join([])}\""),
    (12, 'f"{1 +\n2}"'),
    (12, 'f"""{1 # one\n}"""'),
    (12, "type Pair = tuple"),
    (12, "def first[T](items: list[T]): pass"),
    (12, "from math import *\nsumprod([], [])"),
    (12, "import os, itertools\nf'{itertools.batched([], 1)}'"),
    (12, "from os import path\npath.splitroot('a')"),
    (13, "class Box[T = int]: pass"),
    (13, "'a b'.replace(' ', '', count=1)"),
    (13, "from copy import replace as changed"),
    (14, 't"{1}"'),
    (14, "try: pass\nexcept KeyError, ValueError: pass"),
    (14, "class Node:\n    def link(self, others: dict[str, Node]): pass"),
    (14, "class Node:\n    next: Node | None = None"),
    (14, "def make(\n    a=(1, 2),\n) -> Node: pass\nclass Node: pass"),
    (14, "import heapq\nheapq.heappush_max([], 1)"),
    (14, "map(abs, [], strict=True)"),
    (10, 'import math\n# math.sumprod\n\'math.sumprod, f"{"a"}"\''),
    (10, "from math import *\ndef sumprod(): pass\nsumprod()"),
    (10, "f\"{'a'!r:#>{3}} {{\\\"}} {1:#x}\\n\" f'''{'a'}\n'''"),
    (10, "def f(a):\n    return[*a]\ntype = 1\nmap(abs, zip([], strict=True))"),
    (
        10,
        "class Node:\n    def f(self, a: 'Node'):\n        b: Node = Node()\ndef g(a: Node): pass",
    ),
    (10, "from __future__ import annotations\nclass Node:\n    next: Node"),
]


@pytest.mark.parametrize(("minor", "text"), FORMS)
def test_what_a_text_needs(minor, text):
    assert max((need.version for need in needs_in(text, set())), default=(3, 10)) == (3, minor)


@pytest.mark.parametrize("minor", [10, 11, 12, 13, 14])
def test_each_real_python_agrees(minor):
    script = """if True:
    import json, sys
    for text in json.load(sys.stdin):
        try: exec(text, {"__name__": "__main__"}); print(True)
        except Exception: print(False)"""
    texts = json.dumps([text for _, text in FORMS])
    done = run(python_version(f"3.{minor}"), "-I", "-c", script, input=texts)
    assert done.stdout.split() == [str(needed <= minor) for needed, _ in FORMS]


@pytest.mark.parametrize("text", ['print(f"{x")\nprint(f"{y")', "try: f()\nexcept OSError, e: 0"])
def test_a_slip_is_not_blamed_on_the_python(text):
    assert not list(needs_in(text, set()))


@pytest.mark.parametrize(
    "unit",
    ['f"{', "f'''{(\n", '"""\\', "a", " ", "\n", "a[", "def f(", "def f(a:[\n", "map(", ": "],
)
def test_no_text_takes_long(unit):
    start = time.process_time()
    list(needs_in("class A:\n def f(): pass\n" + unit * (100_000 // len(unit)), set()))
    assert time.process_time() - start < 2


def newer_python(result, audience):
    notices = [each for each in result["notices"] if each["kind"] == "newer-python"]
    return " ".join(each["text"] for each in notices if each["audience"] == audience)


RIGHT_EU = "sum(p * r[s][a] for s, p in d.items())"
WORK = {
    "fstring": (f'f"{{"a"}}"\n    return {RIGHT_EU}', "own kind of quote"),
    "sumprod": ("import math; return math.sumprod(d.values(), [r[s][a] for s in d])", "sumprod"),
    "method": (f"len(d).is_integer()\n    return {RIGHT_EU}", "int.is_integer"),
}
needs_an_old_python = pytest.mark.skipif(sys.version_info >= (3, 12), reason="3.12 runs this work")


def work(name):
    source = replaced(VOI, getEU=f"(a, d, r):\n    {WORK[name][0]}")
    return source, source[: source.index("def getEU")].count("\n") + 2


@needs_an_old_python
def test_grading_tells_the_student_and_lists_the_file(tmp_path):
    files = {name: work(name)[0] for name in WORK}
    results = grade_all(VOI, tmp_path, {**files, "right": solution(VOI)})
    assert not results["right"]["notices"]
    for name, (_, what) in WORK.items():
        for audience in ("student", "staff"):
            text = newer_python(results[name], audience)
            assert f"Line {work(name)[1]} uses" in text and what in text
            assert "needs Python 3.12" in text and f"Python {THIS_PYTHON}" in text


def test_the_kit_warns_on_a_newer_python(tmp_path):
    write(tmp_path, {"lab/exercise.toml": f'extends = "{VOI}"\npython = "3.11"'})
    grader("kit", tmp_path / "lab", "--out", tmp_path / "kit")
    for name in ("fstring", "sumprod"):
        source, line = work(name)
        write(tmp_path, {"kit/valueOfInfo.py": source})
        shown = run(python_version("3.13"), "check.pyz", cwd=tmp_path / "kit").stdout
        shown = " ".join(shown.split())
        assert f"Line {line} uses" in shown and "will fail in grading, on Python 3.11" in shown


def test_a_new_exercise_names_this_python_and_no_other_grades_it(tmp_path):
    double = "def double(n: int) -> int:\n    return 2 * n\n"
    write(tmp_path, {"double.py": double, "class/roy.py": double})
    grader("new", tmp_path / "lab", "--from", tmp_path / "double.py")
    settings = tmp_path / "lab/exercise.toml"
    assert f'python = "{THIS_PYTHON}"' in settings.read_text()
    settings.write_text(settings.read_text().replace(f'"{THIS_PYTHON}"', '"3.99"'))
    for command, *source in (["grade", tmp_path / "class"], ["gradescope"]):
        done = grader(command, tmp_path / "lab", *source, "--out", tmp_path / "out", status=2)
        assert f"on Python 3.99, but this is Python {THIS_PYTHON}" in done.stderr
        assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("value", ["3.10", '"3.9"', '"3.12.1"', '"latest"'])
def test_a_bad_version_is_refused(tmp_path, value):
    write(tmp_path, {"exercise.toml": f'extends = "{VOI}"\npython = {value}'})
    assert "Make it a version" in grader("verify", tmp_path, status=2).stderr
