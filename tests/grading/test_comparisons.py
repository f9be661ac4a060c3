"""An author's comparison has the last word, under the same limits as a student's code."""

import pytest
from harness import functions, grade_all, grader, not_passed, write

SOLUTION = """
    from fractions import Fraction

    def is_odd(n): return n % 2 == 1
    def half(n): return n // 2
    def flags(n): return [n % 2 == 1, n]
    def countdown(n): return {i: 0 for i in range(n, 0, -1)}
    def share(n): return Fraction(1, n + 1)
    def chain(n): return {i: i - 1 for i in range(1, n + 1)}
    def size(n): return n * 10
    def price(n): return __import__("decimal").Decimal(n) / 100
    def formula(n): return f"{n} + 1"
"""
CASES = """
    import time
    from grader import check, comparison

    @check(["is_odd", "half", "flags", "countdown", "share", "chain", "size", "price", "formula"])
    def small():
        return [(n,) for n in range(2, 30)]

    @comparison(["is_odd", "half", "flags", "countdown", "share"])
    def as_written(actual, expected, n):
        return repr(actual) == repr(expected)

    @comparison("chain")
    def reaches_zero(actual, expected, n):
        while n != 0:
            n = actual[n]
        return len(actual) == len(expected)

    @comparison("size")
    def by_doing_that_much(actual, expected, n):
        if isinstance(actual, float):
            time.sleep(actual)
        return len(bytes(actual)) == expected

    @comparison("price")
    def to_the_cent(actual, expected, n):
        return round(actual, 2) == round(expected, 2)

    @comparison("formula")
    def by_value(actual, expected, n):
        return eval(actual) == eval(expected)
"""
LIMITS = "[limits]\ncall_seconds = 0.25\nfunction_seconds = 1\nmemory_mb = 128\n"
# The function, and what it returns in place of the solution's answer.
WRONG = {
    "int_for_bool": ("is_odd", "n % 2"),
    "float_for_int": ("half", "float(n // 2)"),
    "nested": ("flags", "[n % 2, n]"),
    "dict_order": ("countdown", "{i: 0 for i in range(1, n + 1)}"),
    "nearly_the_fraction": ("share", "Fraction(1, n + 1) + Fraction(1, 10**30)"),
    "trips_it_up": ("chain", "5"),
    "names_nothing": ("formula", "'undefined'"),
    "exits": ("formula", "'exit()'"),
}
STOPS = {
    "endless": ("chain", "{i: i for i in range(1, n + 1)}"),
    "sleeps": ("size", "600.0"),
    "kills_it": ("formula", "'__import__(\"os\")._exit(0)'"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("comparisons")


@pytest.fixture(scope="module")
def results(folder):
    lab = {"exercise.toml": LIMITS, "solution.py": SOLUTION, "cases.py": CASES}
    changes = WRONG | STOPS
    changes["floods"] = ("size", "2**33")
    changes["escapes"] = ("formula", repr(f"open({str(folder / 'escaped')!r}, 'w')"))
    changes["float_for_decimal"] = ("price", "n / 100")
    changes["right"] = ("formula", "f'1 + {n}'")
    files = {
        student: f"{SOLUTION}    def {name}(n): return {answer}\n"
        for student, (name, answer) in changes.items()
    }
    return grade_all(write(folder / "lab", lab), folder, files)


@pytest.mark.parametrize("student", ["right", "float_for_decimal"])
def test_another_right_answer_passes(results, student):
    assert not_passed(results[student]) == {}


@pytest.mark.parametrize("student", WRONG)
def test_it_is_asked_even_where_the_values_are_equal(results, student):
    assert not_passed(results[student]) == {WRONG[student][0]: "failed"}
    assert results[student]["attention"] == []


@pytest.mark.parametrize("student", STOPS)
def test_an_answer_that_stops_it_costs_one_function_and_is_listed(results, student):
    assert not_passed(results[student]) == {STOPS[student][0]: "failed"}
    assert "comparison-stopped" in [notice["kind"] for notice in results[student]["notices"]]


def test_it_has_a_students_memory_and_confinement(results, folder):
    assert functions(results["floods"])["size"]["score"] == 0
    assert functions(results["escapes"])["formula"]["score"] == 0
    assert not (folder / "escaped").exists()


@pytest.mark.parametrize(
    ("body", "phrase"),
    [("while True: pass", "reaches a limit"), ("return is_close(a, e)", "NameError")],
)
def test_one_that_fails_on_the_solution_is_the_authors_fault(tmp_path, body, phrase):
    lab = {
        "exercise.toml": LIMITS,
        "solution.py": "def double(n: int): return 2 * n",
        "compare.py": "from grader import comparison\n@comparison('double')\n"
        f"def accept(a, e, n):\n    {body}",
    }
    write(tmp_path, lab)
    assert phrase in grader("check", tmp_path, tmp_path / "solution.py", status=2).stderr
