"""Every other command, on a usual input and on one ten times as large."""

import sys
from itertools import product
from string import ascii_lowercase

import lms_data
from harness import BAYES, VOI, solution, write
from lms_gradebooks import LMS, ON_TIME, Person
from measuring import command, cost_of, grader, table, typical

FUNCTION = """
def task{n}(items: list[int], limit: int) -> list[int]:
    return [item + {n} for item in items if item > limit]
"""


def _python(*arguments, cwd):
    return typical(lambda _: cost_of(lambda: command(sys.executable, *arguments, cwd=cwd)), 3)


def _staff_and_students(lab, work, home):
    """Seconds for `verify`, `kit`, the kit's check and the pytest plugin."""
    costs = [
        grader("verify", lab),
        grader("kit", lab, "--out", home / "kit"),
        _python("kit/check.pyz", work, cwd=home),
        _python("-m", "pytest", "--exercise", lab, work, cwd=home),
    ]
    return [f"{cost.seconds:.2f}" for cost in costs]


def _exercises(folder):
    for lab in (VOI, BAYES):
        home = write(folder / lab, {"work.py": solution(lab)})
        yield lab, "", *_staff_and_students(lab, "work.py", home)
    for count in (10, 100):
        source = "".join(FUNCTION.format(n=n + 1) for n in range(count))
        home = write(folder / f"made{count}", {"work.py": source})
        new = grader("new", home / "lab", "--from", home / "work.py").seconds
        yield (
            f"{count} functions",
            f"{new:.2f}",
            *_staff_and_students(home / "lab", "work.py", home),
        )


def _round_trip(folder, lms, size):
    """A second run, so that it reads the zip and writes every file but grades nothing."""
    names = ("".join(letters).title() for letters in product(ascii_lowercase, repeat=4))
    people = [Person("Sam", next(names), f"s{n}", 1000 + n, "A") for n in range(size)]
    download, export = LMS[lms]
    work = [(person, ON_TIME, f"{lms_data.RIGHT}# {person.login}") for person in people]
    home = write(
        folder / f"{lms}{size}", {"book.csv": lms_data.table(export({}, {}, {}, people)).encode()}
    )
    source = lms_data.write(home / "download.zip", download(work))
    options = ("--out", home / "out", "--gradebook", home / "book.csv", "--column", "Lab 4")
    return f"{typical(lambda _: grader('grade', VOI, source, *options), 3).seconds:.2f}"


def run(folder):
    table(
        ("Seconds", "`new`", "`verify`", "`kit`", "The kit's check", "pytest"), *_exercises(folder)
    )
    rows = ((lms, _round_trip(folder, lms, 200), _round_trip(folder, lms, 2000)) for lms in LMS)
    table(("Download to upload with no regrading, seconds", "200 students", "2,000"), *rows)
