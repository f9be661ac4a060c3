"""The file given as --gradebook, whichever LMS exported it."""

from dataclasses import dataclass
from pathlib import Path

from grader.course.lms.gradebook_format import GradebookExport, GradebookFormat
from grader.course.lms.known import KNOWN
from grader.course.lms.profile import Lms
from grader.course.tables.sheet import heading, read_sheet


@dataclass(frozen=True)
class Gradebook:
    lms: Lms
    format: GradebookFormat
    export: GradebookExport


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    formats = [(lms, lms.gradebook) for lms in KNOWN if lms.gradebook]

    def fitting(headings: set[str]) -> list[tuple[Lms, GradebookFormat]]:
        return [(lms, its_format) for lms, its_format in formats if its_format.fits(headings)]

    *others, last = (its_format.description for _, its_format in formats)
    expected = (
        f"Give {', '.join(others)} or {last}, downloaded with the site's language set to English."
    )
    sheet = read_sheet(path, lambda headings: bool(fitting(headings)), expected)
    lms, its_format = fitting(set(map(heading, sheet.header)))[0]
    return Gradebook(lms, its_format, its_format.read(sheet, column))
