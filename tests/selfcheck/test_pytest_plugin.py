import sys

import pytest
from harness import VOI, grader, replaced, run, write

PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-rfx"]
WRONG = (
    replaced(VOI, getEU="(a, d, r): print(sum(d[s] * r[s][a] for s in d))")
    + "import os; os.mkdir('imported')\n"
)


def assert_one_test_for_each_function(printed):
    assert "::test_getEU - " in printed
    assert "use return to hand it back" in " ".join(printed.split())
    assert "6 passed" in printed


def test_from_an_install(tmp_path):
    write(tmp_path, {"lab.py": WRONG, "exercises/__init__.py": "", "reference/__init__.py": ""})
    printed = run(*PYTEST, "--exercise", VOI, "lab.py", cwd=tmp_path, status=1).stdout
    assert_one_test_for_each_function(printed)
    assert "1 xfailed" in printed
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize("also_installed", [True, False])
def test_from_the_kit(tmp_path, also_installed):
    grader("kit", VOI, "--out", tmp_path)
    write(tmp_path, {"lab.py": WRONG})
    options = [] if also_installed else ["-p", "no:labgrader"]
    assert_one_test_for_each_function(run(*PYTEST, *options, cwd=tmp_path, status=1).stdout)


def test_a_mistyped_exercise_is_explained(tmp_path):
    write(tmp_path, {"lab.py": WRONG})
    printed = run(*PYTEST, "--exercise", "bayes-net", "lab.py", cwd=tmp_path, status=1).stdout
    assert "Did you mean bayes-nets?" in printed


def test_it_is_inert_in_other_projects(tmp_path):
    test = "import sys\ndef test(): assert 'grader.doors.commands' not in sys.modules"
    write(tmp_path, {"test_mine.py": test})
    assert "1 passed" in run(*PYTEST, "test_mine.py", cwd=tmp_path).stdout
