"""If we left out something that may have cost points, the student is told and it is listed."""

import pytest
from harness import functions, grade_all, grader, results_in, write
from small_lab import DOUBLE, LAB, LABEL, QUAD, USES_K, kinds

REST = QUAD + LABEL
WRONG = "def double(n): return n\n"
# The files, the kind of notice for staff, and a phrase that the student sees.
LOSSES = {
    "constant_raises": ({"lab.py": "K = 2 + undefined\n" + USES_K}, "skip-may-have-cost", "Line 1"),
    "constant_is_broken": ({"lab.py": "K = (2\n" + USES_K}, "skip-may-have-cost", "Line 1"),
    "constant_is_typed_in": (
        {"lab.py": "K = int(input())\n" + USES_K},
        "skip-may-have-cost",
        "input",
    ),
    "set_up_fails": (
        {"lab.py": "T = [1]\ndef fill(): T[0] = 2 / 0\nfill()\ndef double(n): return T[0] * n\n"},
        "skip-may-have-cost",
        "Line 3",
    ),
    "helper_is_broken": (
        {"lab.py": "def two(:\n    return 2\ndef double(n): return two() * n\n"},
        "skip-may-have-cost",
        "Line 1",
    ),
    "decorator_fails": ({"lab.py": "@timed\n" + DOUBLE}, "skip-may-have-cost", "timed"),
    "module_not_handed_in": ({"lab.py": "from k import *\n" + USES_K}, "import-unavailable", "'k'"),
    "data_too_large": (
        {"lab.py": "def double(n): return len(open('k.txt').read(2)) * n\n", "k.txt": "2" * 2**21},
        "data-left-out",
        "k.txt",
    ),
    "data_not_handed_in": (
        {"lab.py": "def double(n): return int(open('k.txt').read()) * n\n"},
        "file-not-found",
        "needs a file",
    ),
    "course_file_changed": (
        {"lab.py": "from course_tools import *\n" + USES_K, "course_tools.py": "K = 2"},
        "course-file-changed",
        "course_tools.py",
    ),
    "in_a_backup": ({"lab.py": "", "lab_old.py": DOUBLE}, "rival-file", "lab.py was graded"),
    "in_a_tester": ({"lab.py": "", "test_lab.py": DOUBLE}, "rival-file", "lab.py was graded"),
    "under_the_guard": (
        {"lab.py": "if __name__ == '__main__':\n    def double(n): return 2 * n\n"},
        "written-elsewhere",
        "line 2 is indented",
    ),
    "commented_out": (
        {"lab.py": "# def double(n):\n#     return 2 * n\n"},
        "written-elsewhere",
        "comment",
    ),
    "in_a_string": ({"lab.py": f"'''\n{DOUBLE}'''\n"}, "written-elsewhere", "inside a string"),
}
# Here what was left out cannot be the cause, so nobody is troubled.
NO_LOSSES = {
    "trial_fails": {"lab.py": WRONG + "assert double(2) == 4\nprint(double('a') / 2)\n"},
    "unrelated_import": {"lab.py": "import plotting\n" + WRONG},
    "unwritten": {"lab.py": "import plotting\ndef double(n): pass\n"},
    "own_syntax_error": {"lab.py": "def double(n)\n    return 2 * n\n"},
    "course_file_saved_again": {"lab.py": WRONG, "course_tools.py": b"\xef\xbb\xbfUNIT = 1\r\n"},
    "course_file_changed_at_no_cost": {"lab.py": DOUBLE, "course_tools.py": "K = 2"},
    "large_file_unused": {"lab.py": WRONG, "photo.png": "2" * 2**21},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("losses")
    students = {name: files for name, (files, _, _) in LOSSES.items()} | NO_LOSSES
    files = {
        f"{student}/{name}": content + REST if name == "lab.py" else content
        for student, own in students.items()
        for name, content in own.items()
    }
    return grade_all(write(folder / "lab", LAB), folder, files)


@pytest.mark.parametrize("student", LOSSES)
def test_a_possible_cause_is_told_and_listed(results, student):
    result, (_, kind, phrase) = results[student], LOSSES[student]
    assert result["score"] < 30
    assert kind in kinds(result, "staff")
    assert phrase in " ".join([*result["warnings"], functions(result)["double"]["hint"] or ""])


@pytest.mark.parametrize("student", NO_LOSSES)
def test_what_cannot_be_the_cause_is_not_listed(results, student):
    assert results[student]["attention"] == []


def test_loose_data_is_given_to_nobody_but_its_loss_is_listed(tmp_path):
    files = {"ada.py": "K = int(open('k.csv').read())\n" + USES_K + REST, "k.csv": "2"}
    result = grade_all(write(tmp_path / "lab", LAB), tmp_path, files)["ada"]
    assert (result["score"], kinds(result, "staff")) == (20, ["skip-may-have-cost"])


def test_a_lab_in_parts_is_one_students_when_each_folder_is_named(tmp_path):
    files = {"ada/doubling.py": DOUBLE + QUAD, "ada/wording.py": LABEL, "bo/lab.py": DOUBLE + REST}
    work = write(tmp_path / "class", files)
    lab = write(tmp_path / "lab", LAB)
    grader("grade", lab, work / "ada", work / "bo", "--out", tmp_path / "out")
    results = results_in(tmp_path / "out")
    assert {student: x["score"] for student, x in results.items()} == {"ada": 30, "bo": 30}
