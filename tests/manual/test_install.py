"""Installed outside the checkout, it grades both labs."""

import re
import shlex
import shutil
import sys
import sysconfig

import pytest
from harness import BAYES, ROOT, VOI, results_in, run, samples, write

PACKAGED = ("grader", "reference", "exercises", "pyproject.toml", "README.md")
PIP = [sys.executable, "-m", "pip", "-q"]


@pytest.mark.skipif(sys.platform == "win32", reason="grading needs confinement")
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_from_a_wheel_and_from_a_git_url(tmp_path, way):
    project, venv = tmp_path / "project", tmp_path / "venv"
    project.mkdir()
    for name in PACKAGED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, project / name)
    if way == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=project)
        (package,) = project.glob("dist/*.whl")
    else:
        commit = "git init -q; git add . ':!*.pyc'; git -c user.name=t -c user.email=t commit -qm t"
        run("bash", "-c", commit, cwd=project)
        package = f"git+{project.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # The dependencies are borrowed from this environment, so that the test needs no network.
    (site,) = venv.glob("lib/*/site-packages")
    write(site, {"dependencies.pth": sysconfig.get_path("purelib")})
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed")
    run(*PIP, "--python", venv / "bin/python", "install", *options, package)
    shutil.rmtree(project)

    decoys = {
        f"{name}/__init__.py": "raise SystemExit('wrong one')"
        for name in ("exercises", "reference")
    }
    home = write(tmp_path / "home", decoys)
    where = run(venv / "bin/python", "-c", "import grader; print(grader.__file__)", cwd=home).stdout
    assert where.startswith(str(venv))
    shutil.copytree(samples(BAYES), home / "exercises/bayes_nets/samples")
    first = re.search(r"\.venv/bin/grader (.*)", (ROOT / "README.md").read_text("utf-8"))[1]
    assert (
        "Report: graded/index.html"
        in run(venv / "bin/grader", *shlex.split(first), cwd=home).stdout
    )
    assert results_in(home / "graded")["ada_textbook"]["score"] == 100
    right = samples(VOI) / "valueOfInfo_Numpy_Cai.py"
    run(venv / "bin/python", "-m", "grader", "grade", VOI, right, "--out", "voi", cwd=home)
    assert results_in(home / "voi")[right.stem]["score"] == 100
