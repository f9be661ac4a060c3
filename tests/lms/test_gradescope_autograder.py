"""The zip's own scripts, from a clean Python 3.10. Its setup installs from the package index."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from harness import VOI, grader, replaced, run, write
from machines import IS_ROOT, python_version, without_landlock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("autograder")
    (home / "bin").mkdir()
    (home / "bin/python3").symlink_to(Path(python_version("3.10")))
    grader("gradescope", VOI, "--out", home / "autograder.zip")
    shutil.unpack_archive(home / "autograder.zip", home / "source")
    path = os.pathsep.join([str(home / "bin"), os.environ["PATH"]])
    run("bash", home / "source/setup.sh", env={"AUTOGRADER": str(home), "PATH": path})
    return home


def submit(home, files, wrapper=()):
    shutil.rmtree(home / "submission", ignore_errors=True)
    write(home / "submission", files)
    script = ["bash", str(home / "source/run_autograder")]
    launch = [*wrapper, "-c", f"import os; os.execvp('bash', {script})"] if wrapper else script
    run(*launch, env={"AUTOGRADER": str(home)})
    return json.loads((home / "results/results.json").read_text())


@pytest.mark.parametrize("has_landlock", [True, False])
def test_practice_is_shown_at_once_and_the_solution_cannot_be_read(home, has_landlock):
    if not (has_landlock or IS_ROOT):
        pytest.skip("this needs root")
    reads = f"""(d):
    import ctypes, numpy
    assert ctypes.CDLL(None).open({str(home / "source/grading.json").encode()}, 0) == -1
    return numpy.sum(list(d.values()))"""
    source = replaced(VOI, getSumOfProbability=reads, getEU="(a, d, r): return 0")
    results = submit(home, {"work/mine.py": source}, () if has_landlock else without_landlock())
    graded = [test for test in results["tests"] if test["visibility"] == "after_published"]
    practice = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert (len(graded), len(practice)) == (8, 8)
    assert results["score"] == sum(test["score"] for test in graded) == 85
    assert not any("score" in test for test in practice)
    assert "Smallest failing call" in practice[5]["output"] != graded[5]["output"]


def test_unreadable_work_is_told_so(home):
    results = submit(home, {"scan.pdf": "%PDF"})
    assert (results["score"], results["tests"]) == (0, [])
    assert "submit again" in results["output"]
