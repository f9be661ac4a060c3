"""Other graders, each set up as its own docs advise, on our cases and support modules."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import textwrap
from contextlib import redirect_stdout
from pathlib import Path

from harness import write

from grader.records.rebuilding import Rebuilder

# What every peer's tests call. It is as lean as can be, so that only the peer is measured.
CHECKING = """
import math, os, pickle
with open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "cases.pickle"), "rb") as file:
    CHECKS = pickle.load(file)

class Lookup:
    def __call__(self, evidence):
        return self.table[evidence]

def same(a, b):
    if isinstance(a, float):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return a == b

def find(namespace, names, short):
    function = next(namespace[name] for name in names if name in namespace)
    return (lambda *a: function(*a[1:])) if function.__code__.co_argcount == short else function

def run(namespace, number):
    names, short, cases = CHECKS[number]
    function = find(namespace, names, short)
    for arguments, expected in cases:
        try:
            actual = function(*pickle.loads(arguments))
        except LookupError as error:
            actual = None if isinstance(error, (KeyError, IndexError)) else LookupError
        assert same(expected, actual)
"""


def shared_files(suite):
    checks, points = [], []
    for function in suite.parts.values():
        omitted = len(function.settings.may_omit)
        short = len(function.parameters) - omitted if omitted else None
        for check in function.checks:
            answered = function.cases[check.start : check.stop]
            cases = [(_plain(each.case.arguments), _value(each.expected)) for each in answered]
            checks.append((function.names, short, cases))
            points.append(check.hundredths / 100)
    support = {name: text.encode() for name, text in suite.support.items()}
    return {**support, "checking.py": CHECKING, "cases.pickle": pickle.dumps(checks)}, points


def _plain(case):
    """With the peers' own Lookup, so that they need not import labgrader."""
    return (
        pickle.dumps(pickle.loads(case), 3).replace(b"grader.records.arguments", b"checking")
        if b"Lookup" in case
        else case
    )


def _value(expected):
    if expected.raised("LookupError"):
        return LookupError
    return Rebuilder().rebuild(expected.ending.value)


def _each(template, points):
    return "".join(textwrap.dedent(template).format(n=n, points=p) for n, p in enumerate(points))


class Peer:
    """One folder for each core. `grade` gives a file's score."""

    sample = 40  # how many of the class it grades; the slow ones need not grade all

    def __init__(self, suite, folder):
        files, self.points = shared_files(suite)
        self.folder = folder
        write(folder, files | self.files())

    def grade(self, file):
        shutil.copy(file, self.folder / "submission.py")
        for stale in self.folder.glob("__pycache__/submission.*"):
            stale.unlink()
        return round(self.score(), 2)

    def python(self, *arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)


class GradescopeUtils(Peer):
    name, sample = "gradescope-utils", None

    def files(self):
        test = "@weight({points})\ndef test_{n}(self):\n    checking.run(vars(submission), {n})\n"
        return {
            "test_lab.py": "import unittest, checking, submission\n"
            "from gradescope_utils.autograder_utils.decorators import weight\n"
            f"class Test(unittest.TestCase):\n{textwrap.indent(_each(test, self.points), '    ')}",
            "run_tests.py": """
                import unittest
                from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
                suite = unittest.defaultTestLoader.discover(".")
                with open("results.json", "w") as results:
                    JSONTestRunner(visibility="visible", stream=results).run(suite)
            """,
        }

    def score(self):
        self.python("run_tests.py")
        return json.loads((self.folder / "results.json").read_text())["score"]


class Pytest(Peer):
    name = "pytest"

    def files(self):
        test = "def test_{n}():\n    checking.run(vars(submission), {n})\n"
        return {"test_lab.py": "import checking, submission\n" + _each(test, self.points)}

    def score(self):
        options = ("-q", "-rp", "--tb=line", "--disable-plugin-autoload", "-pno:cacheprovider")
        lines = self.python("-m", "pytest", *options).stdout.splitlines()
        return sum(self.points[int(x.rpartition("_")[2])] for x in lines if x.startswith("PASSED"))


class Check50(Peer):
    name = "check50"

    def files(self):
        check = '''
            @check50.check()
            def check_{n}():
                """check {n}"""
                checking.run(vars(check50.py.import_("submission.py")), {n})
        '''
        head = f"import sys\nsys.path.append({str(self.folder)!r})\nimport checking, check50.py\n"
        return {
            "checks/.cs50.yml": "check50: true",
            "checks/__init__.py": head + _each(check, self.points),
        }

    def score(self):
        done = self.python("-m", "check50", "--dev", "checks", "-o", "json")
        results = json.loads(done.stdout)["results"]
        return sum(p for p, result in zip(self.points, results, strict=True) if result["passed"])


class Otter(Peer):
    """Through its API in this already warm process, which is its quickest way."""

    name, sample = "otter-grader", 6

    def files(self):
        test = """
            from otter.test_files import test_case
            OK_FORMAT = False
            name = "q{n}"
            @test_case(points={points})
            def test(env):
                import checking
                checking.run(env, {n})
        """
        return {f"tests/q{n}.py": test.format(n=n, points=p) for n, p in enumerate(self.points)}

    def __init__(self, suite, folder):
        super().__init__(suite, folder)
        os.environ["PYTHONPATH"] = str(folder)  # it takes only one .py file beside a submission
        sys.path.append(str(folder))
        otter = Path(sys.executable).with_name("otter")
        generate = [otter, "generate", "--no-requirements"]
        subprocess.run(generate, cwd=folder, check=True, capture_output=True)
        from otter.api import grade_submission

        self.api = grade_submission

    def score(self):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # its kernel warns on every start
        paths = (str(self.folder / name) for name in ("submission.py", "autograder.zip"))
        return self.api(*paths, quiet=True).total


class Floor(Peer):
    """The students' code on every case, in one process, with nothing checked or reported."""

    name, sample = "bare loop", None

    def files(self):
        return {}

    def grade(self, file):
        if str(self.folder) not in sys.path:
            sys.path.insert(0, str(self.folder))
        checking, namespace = __import__("checking"), {"__name__": "submission"}
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
            exec(compile(file.read_bytes(), file.name, "exec"), namespace)
            for names, short, cases in checking.CHECKS:
                function = checking.find(namespace, names, short)
                for arguments, _ in cases:
                    try:
                        function(*pickle.loads(arguments))
                    except Exception:
                        continue


PEERS = (Floor, GradescopeUtils, Pytest, Check50, Otter)
