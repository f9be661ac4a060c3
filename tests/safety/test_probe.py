"""Where confinement does not hold, nothing is run."""

import os
import sys

import pytest
from harness import ROOT, VOI, check, grader, install_plugins, not_passed, replaced, run, write
from machines import ordinary_user, without_landlock

from grader.running.sandbox.meters import from_proc, from_ps

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these guards are Linux's")

RIGHT = ROOT / "reference/value_of_information.py"


def confined_by(folder, *steps):
    """Each step is one of the grader's modules, or a "module:function" in the folder."""
    names = tuple(s if ":" in s else f"grader.running.confine.{s}:prepare" for s in steps)
    plugin = f"""
        from grader import Confinement, hookimpl

        @hookimpl
        def grader_confine():
            return Confinement("a test's", {names})
    """
    path = install_plugins(write(folder, {"some_plugin.py": plugin}))["PYTHONPATH"]
    return {"PYTHONPATH": os.pathsep.join([path, str(ROOT)])}


@pytest.mark.parametrize(("step", "breach"), [("calls", "read "), ("landlocking", "permissions")])
def test_half_a_confinement_is_found_out(tmp_path, step, breach):
    marker = tmp_path / "ran"
    write(tmp_path, {"class/ada.py": f"import os\nos.mkdir({str(marker)!r})\ndef getEU(): 1 / 0"})
    arguments = ("grade", VOI, tmp_path / "class", "--out", tmp_path / "out")
    said = grader(*arguments, env=confined_by(tmp_path, step), status=2).stderr
    assert breach in said
    assert not marker.exists()


def test_with_nothing_to_confine_with_the_ways_out_are_named():
    python, options = ordinary_user()
    options["env"]["LABGRADER_CACHE"] = "/nonexistent"
    command = [*without_landlock(python), "-m", "grader", "check", VOI, RIGHT]
    said = run(*command, status=2, **options).stderr
    assert all(way in said for way in ("no Landlock", "WSL", "container", "--unconfined"))
    run(*command, "--unconfined", **options)


def test_the_macos_plugin_confines_files_through_the_same_calls(tmp_path):
    pytest.importorskip("nono_py")
    canary = write(tmp_path, {"canary": "secret"}) / "canary"
    reads = f"""(d):
    import ctypes, numpy
    assert ctypes.CDLL(None).open({str(canary).encode()}, 0) == -1
    return numpy.sum(list(d.values()))"""
    write(tmp_path, {"ada.py": replaced(VOI, getSumOfProbability=reads)})
    env = confined_by(tmp_path, "seatbelt", "calls") | {"LABGRADER_NO_FORK": "1"}
    assert not_passed(check(VOI, tmp_path / "ada.py", env=env)) == {}
    assert not_passed(check(VOI, tmp_path / "ada.py", "--unconfined")) != {}


def test_ps_tells_what_proc_tells():
    """macOS has only the first."""
    by_ps, by_proc = from_ps(os.getpid()), from_proc(os.getpid())
    assert by_ps.cpu_seconds == pytest.approx(by_proc.cpu_seconds, abs=1.5)
    assert by_ps.memory_bytes == pytest.approx(by_proc.memory_bytes, rel=0.2)


def test_a_file_named_like_a_library_is_not_imported_from_the_working_directory(tmp_path):
    marker = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    uses_numpy = replaced(VOI) + "import numpy\n"
    source = write(
        tmp_path / "class", {"jinja2.py": marker, "landlock.py": marker, "a.py": uses_numpy}
    )
    grader("grade", VOI, ".", "--out", tmp_path / "out", cwd=source)
    assert not (tmp_path / "ran").exists()


def test_the_probe_is_not_fooled_by_refusals_in_words(tmp_path):
    """A step that only installs them confines nothing."""
    steps = """
        from grader.running.worker import refusals

        def prepare(policy):
            return lambda: refusals.install(policy)
    """
    env = confined_by(write(tmp_path, {"only_words.py": steps}), "only_words:prepare")
    assert "a worker could read " in grader("check", VOI, RIGHT, env=env, status=2).stderr


def test_without_seccomp_the_probe_finds_times_and_local_sockets_open(tmp_path):
    said = grader("check", VOI, RIGHT, env=confined_by(tmp_path, "landlocking"), status=2).stderr
    assert "change a file's times" in " ".join(said.split())
    assert "reach a local socket" in " ".join(said.split())
