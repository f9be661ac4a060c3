"""An exception is right if `except` would catch it as the listed one."""

import pytest
from harness import BAYES, functions, grade_all, replaced, write

LAB = {
    "exercise.toml": """
        functions.anything.raises = ["Exception"]
        functions.arithmetic.raises = ["ArithmeticError"]
        functions.value = { raises = ["ValueError"], refuse_raises = ["UnicodeError"] }
    """,
    "cases.py": """
        from grader import check

        @check(["anything", "arithmetic", "value"])
        def numbers():
            return [(n,) for n in range(6)]
    """,
}
LISTED = {"anything": "Exception", "arithmetic": "ArithmeticError", "value": "ValueError"}
# What is done on an odd number, and the functions for which that is right.
ANSWERS = {
    "built_in_subclass": ("raise ValueError", {"anything", "value"}),
    "raised_by_python": ("1 / 0", {"anything", "arithmetic"}),
    "from_a_library": ("__import__('json').loads('')", {"anything", "value"}),
    "own_subclass": ("raise type('Odd', (OverflowError,), {})", {"anything", "arithmetic"}),
    "base_class": ("raise Exception", {"anything"}),
    "borrowed_name": ("raise type('ValueError', (Exception,), {})", {"anything"}),
    "ruled_out": ("b'\\xff'.decode()", {"anything"}),
    "misspelt": ("raise ValueErorr", set()),
    "endless": ("(f := lambda: f())()", set()),
    "exits": ("exit()", set()),
}


def program(actions):
    template = "def {}(n):\n    if n % 2:\n        {}\n    return n // 2\n"
    return "".join(template.format(name, action) for name, action in actions.items())


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exceptions")
    solution = program({name: f"raise {kind}" for name, kind in LISTED.items()})
    files = {name: program(dict.fromkeys(LISTED, action)) for name, (action, _) in ANSWERS.items()}
    return grade_all(write(folder / "lab", LAB | {"solution.py": solution}), folder, files)


@pytest.mark.parametrize("student", ANSWERS)
def test_subclasses_count_and_accidents_do_not(results, student):
    passed = {f["name"] for f in results[student]["functions"] if f["status"] == "passed"}
    assert passed == ANSWERS[student][1]


def test_the_bayes_lab_refuses_what_its_handout_does(tmp_path):
    body = """(net, hypothesis, givens=None):
    try:
        (var,) = hypothesis
        return net.get_probability(hypothesis, simplify_givens(net, var, givens or {}))
    except ValueError:
        raise """
    kinds = ("LookupError", "KeyError", "IndexError")
    files = {kind: replaced(BAYES, probability_lookup=body + kind) for kind in kinds}
    results = grade_all(BAYES, tmp_path, files)
    statuses = [functions(results[kind])["probability_lookup"]["status"] for kind in kinds]
    assert statuses == ["passed", "failed", "failed"]
