"""One function's leftovers never cost another, however little shows in its source."""

import pytest
from harness import VOI, grade_all, not_passed, replaced, write

SOLUTION = """
    from shelf import Box, books

    def first(n: int) -> int:
        return n + 1

    def second(n: int) -> int:
        return abs(n) + len(books) + Box().size() + len(Box.labels)
"""
SHELF = """
    books = []

    class Box:
        labels = {}

        def size(self):
            return 1
"""
LEFTOVERS = {
    "global": "global abs; abs = str",
    "support_list": "books.append(n)",
    "class_table": "Box.labels[n] = n",
    "method": "Box.size = lambda self: 5",
    "by_setattr": "setattr(Box, 'size', None)",
    "builtin": "__builtins__['abs'] = str",
    "recursion_limit": "import sys; sys.setrecursionlimit(12)",
    "own_module": "import tools; tools.seen.append(n)",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leftovers")
    lab = write(
        folder / "lab", {"exercise.toml": "", "solution.py": SOLUTION, "support/shelf.py": SHELF}
    )
    files = {}
    for name, leftover in LEFTOVERS.items():
        text = SOLUTION.replace("return n + 1", f"{leftover}; return n + 1")
        files[f"{name}/lab.py"] = text.replace(
            "return abs", "import tools; return len(tools.seen) + abs"
        )
        files[f"{name}/tools.py"] = "seen = []"
    return grade_all(lab, folder, files)


@pytest.mark.parametrize("name", LEFTOVERS)
def test_the_next_function_is_unharmed(results, name):
    assert "second" not in not_passed(results[name])


def test_a_cache_keyed_by_address_gives_the_same_grade_each_time(tmp_path):
    cached = "(d, seen={}):\n    return seen.setdefault(id(d), sum(d.values()))"
    files = {f"copy{n}": replaced(VOI, getSumOfProbability=cached) + "#" * n for n in range(6)}
    results = grade_all(VOI, tmp_path, files).values()
    assert len({str(result["functions"][3]["checks"]) for result in results}) == 1
