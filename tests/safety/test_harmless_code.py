"""Confinement refuses nothing harmless, however the machine and its Python are set up."""

import os
import shutil
import sys
import sysconfig
import textwrap
from importlib import resources
from pathlib import Path

import harmless
import numpy
import pytest
from harness import ROOT, VOI, functions, replaced, results_in, run, write
from machines import KINDS, machine

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these guards are Linux's")

FUNCTION = "getSumOfProbability"


def failures(folder, programs, python, options, libraries=("numpy",), arguments=()):
    """Grades a student for each program, whose one function is right if the program ran through."""
    settings = f'extends = "{VOI}"\nlibraries = {list(libraries)}\n[limits]\ncall_seconds = 5'
    lab = write(folder / "lab", {"exercise.toml": settings})
    for name, program in programs.items():
        source = (
            "import os, tempfile, traceback\n"
            "os.chdir(tempfile.mkdtemp())\n"  # top-level code may be run more than once
            "try:\n"
            f"{textwrap.indent(textwrap.dedent(program), '    ')}\n"
            "    problem = None\n"
            "except Exception:\n"
            "    problem = traceback.format_exc()[-180:]\n"
            "finally:\n"
            "    os.chdir(os.environ['HOME'])\n"
            f"def {FUNCTION}(d):\n"
            "    assert problem is None, problem\n"
            "    return sum(d.values())\n"
        )
        write(folder / "class", {f"{name}.py": source})
    options["env"]["LABGRADER_CACHE"] = str(folder / "cache")
    out = folder / "out"
    run(
        *python, "-m", "grader", "grade", lab, folder / "class", "--out", out, *arguments, **options
    )
    graded = {name: functions(result)[FUNCTION] for name, result in results_in(out).items()}
    assert graded.keys() == programs.keys()
    return {name: str(each) for name, each in graded.items() if each["status"] != "passed"}


@pytest.mark.parametrize("kind", KINDS)
def test_what_a_course_teaches_works(kind, open_folder):
    programs = {**harmless.STANDARD, "arrays": harmless.NUMPY, "tables": harmless.PANDAS}
    assert failures(open_folder, programs, *machine(kind), ["numpy", "pandas"]) == {}


def test_it_works_unconfined_too_as_in_the_kit(tmp_path):
    here = [sys.executable], {"env": {}}
    assert failures(tmp_path, harmless.STANDARD, *here, arguments=["--unconfined"]) == {}


@pytest.mark.parametrize(
    "line",
    [
        "import shutil; open('a', 'w').close(); shutil.copy('a', 'b')",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
    ],
)
def test_it_works_in_every_call_for_full_marks(line, tmp_path):
    body = f"(d):\n    {line}\n    return sum(d.values())"
    write(tmp_path, {"class/ada.py": replaced(VOI, **{FUNCTION: body})})
    run(sys.executable, "-m", "grader", "grade", VOI, tmp_path / "class", "--out", tmp_path / "out")
    assert results_in(tmp_path / "out")["ada"]["score"] == 100


def link_each_file(source, destination, **options):
    shutil.copytree(source, destination, copy_function=os.symlink, **options)


@pytest.mark.parametrize("kind", ["root", "root without Landlock"])
def test_a_library_installed_as_links(kind, tmp_path):
    """The shape that `uv pip install --link-mode symlink` makes."""
    installed = Path(numpy.__file__).parent
    for folder in filter(Path.exists, [installed, installed.with_suffix(".libs")]):
        link_each_file(folder, tmp_path / "site" / folder.name)
    python, options = machine(kind)
    options["env"]["PYTHONPATH"] = os.pathsep.join([str(tmp_path / "site"), str(ROOT)])
    is_linked = f"    assert numpy.__file__.startswith({str(tmp_path)!r})"
    assert failures(tmp_path, {"arrays": harmless.NUMPY + is_linked}, python, options) == {}


def test_a_library_with_a_dependency_and_files_beside_it(tmp_path):
    """Its names differ from its distribution's, as with Pillow and scikit-learn."""
    site = write(
        tmp_path / "site",
        {
            "shapes/__init__.py": """
                import _shapes_core, extra_sides
                SIDES = open(__path__[0] + '/../plane_shapes.libs/sides').read()
            """,
            "_shapes_core.py": "",
            "plane_shapes.libs/sides": "3",
            "plane_shapes-1.dist-info/METADATA": """
                Name: plane-shapes
                Requires-Dist: Extra.Sides (>=1)
                Requires-Dist: drawing; extra == "all"
            """,
            "plane_shapes-1.dist-info/RECORD": (
                "shapes/__init__.py,,\n_shapes_core.py,,\nplane_shapes.libs/sides,,"
            ),
            "extra_sides.py": "",
            "extra_sides-1.dist-info/METADATA": "Name: extra-sides",
            "extra_sides-1.dist-info/top_level.txt": "extra_sides",
            "drawing.py": "",
            "drawing-1.dist-info/METADATA": "Name: drawing",
            "drawing-1.dist-info/RECORD": "drawing.py,,",
        },
    )
    options = {"env": {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}}
    programs = {"listed": "import shapes\nassert shapes.SIDES == '3'", "optional": "import drawing"}
    assert failures(tmp_path, programs, [sys.executable], options, ["numpy", "shapes"]).keys() == {
        "optional"
    }


def python_with_time_zones_in(prefix, time_zones):
    """This Python as if built for another prefix, with its standard library as links."""
    standard = Path(os.__file__).parent
    unused = shutil.ignore_patterns("site-packages", "test", "__pycache__")
    copy = prefix / standard.relative_to(sys.base_prefix)
    link_each_file(standard, copy, ignore=unused)
    for settings in copy.glob("_sysconfigdata*.py"):
        text = settings.read_text()
        settings.unlink()
        settings.write_text(f"{text}\nbuild_time_vars['TZPATH'] = {str(time_zones)!r}\n")
    (prefix / "bin").mkdir()
    python = shutil.copy(os.path.realpath(sys.executable), prefix / "bin/python")
    asked = run(python, "-c", "import zoneinfo; print(*zoneinfo.TZPATH)", status=None)
    if asked.stdout.strip() != str(time_zones):
        pytest.skip("this Python cannot be moved to another prefix")
    path = os.pathsep.join([str(ROOT), sysconfig.get_path("purelib")])
    return [python], {"env": {"PYTHONPATH": path}}


@pytest.mark.parametrize("has_its_own", [True, False], ids=["as in conda", "as in a slim image"])
def test_time_zones_where_this_python_keeps_them(has_its_own, tmp_path):
    time_zones = tmp_path / "prefix/share/zoneinfo"
    if has_its_own:
        paris = resources.files("tzdata").joinpath("zoneinfo/Europe/Paris").read_bytes()
        write(time_zones, {"Europe/Paris": paris})
    python, options = python_with_time_zones_in(tmp_path / "prefix", time_zones)
    assert failures(tmp_path, {"zones": harmless.STANDARD["time_zones"]}, python, options) == {}
