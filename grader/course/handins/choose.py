"""Which of a student's files is the lab."""

import re

from grader.course.handins import scan
from grader.course.handins.python_files import PythonFile

_TESTER = re.compile(r"(^|/)test[^/]*$|_tests?\.py$", re.I)
BACKUP = re.compile(r"(?<![a-z])(old|backup|bak|copy|draft)(?![a-z])", re.I)


def best(candidates: list[PythonFile]) -> list[PythonFile]:
    """The likeliest file, or all those that nothing tells apart. Copies count once."""
    if len(candidates) < 2:
        return candidates
    by_path = {file.path: file for file in candidates}
    ranks = {file: _rank(file, by_path) for file in candidates}
    top = max(ranks.values())
    tied = sorted((p for p in candidates if ranks[p] == top), key=lambda p: (len(p.path), p.path))
    distinct: dict[bytes, PythonFile] = {}
    for file in tied:
        distinct.setdefault(file.data, file)
    return list(distinct.values())


def rivals(main: PythonFile, candidates: list[PythonFile]) -> list[PythonFile]:
    """The candidates that hold another version of something which `main` defines."""
    return [p for p in candidates if p.data != main.data and p.written & main.defined.keys()]


def _rank(file: PythonFile, by_path: dict[str, PythonFile]) -> tuple[int, ...]:
    """Larger for a likelier file. Each item only settles a tie in those before it."""
    # A lab may be split over modules. The one that gathers the functions is the one to grade.
    gathered = file.written
    for module in scan.borrows_from(file.code):
        if other := by_path.get(f"{file.folder}{module.replace('.', '/')}.py"):
            gathered |= other.written
    return (
        bool(gathered),
        not _TESTER.search(file.path),
        len(gathered),
        len(file.written),
        len(file.defined),
        not BACKUP.search(file.path),
        not file.from_notebook,
        file.path.endswith(".py"),
    )
