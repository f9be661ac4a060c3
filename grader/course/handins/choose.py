"""Which of a student's files is the lab."""

import re

from grader.course.handins import scan
from grader.course.handins.programs import Program

_TESTER = re.compile(r"(^|/)test[^/]*$|_tests?\.py$", re.I)
BACKUP = re.compile(r"(?<![a-z])(old|backup|bak|copy|draft)(?![a-z])", re.I)


def best(programs: list[Program]) -> list[Program]:
    """The likeliest program, or all those that nothing tells apart. Copies count once."""
    if len(programs) < 2:
        return programs
    by_path = {program.path: program for program in programs}
    ranks = {program: _rank(program, by_path) for program in programs}
    top = max(ranks.values())
    tied = sorted((p for p in programs if ranks[p] == top), key=lambda p: (len(p.path), p.path))
    distinct: dict[bytes, Program] = {}
    for program in tied:
        distinct.setdefault(program.data, program)
    return list(distinct.values())


def rivals(main: Program, programs: list[Program]) -> list[Program]:
    """The programs that hold another version of something which `main` defines."""
    return [p for p in programs if p.data != main.data and p.written & main.defined.keys()]


def _rank(program: Program, by_path: dict[str, Program]) -> tuple[int, ...]:
    # A lab may be split over modules. The one that gathers the functions is the one to grade.
    gathered = program.written
    for module in scan.borrows_from(program.code):
        if other := by_path.get(f"{program.folder}{module.replace('.', '/')}.py"):
            gathered |= other.written
    return (
        bool(gathered),
        not _TESTER.search(program.path),
        len(gathered),
        len(program.written),
        len(program.defined),
        not BACKUP.search(program.path),
        not program.from_notebook,
        program.path.endswith(".py"),
    )
