"""What every LMS's gradebook export is read into, and helpers for reading one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from grader.course.tables.sheet import Sheet, heading, number
from grader.errors import Fault


@dataclass(frozen=True)
class ListedAttempt:
    """What a row says about the student's newest attempt."""

    submitted: str  # the time, as written
    late: bool
    draft: bool
    extended: bool  # the LMS records an extension
    due: str = ""  # this student's own due date, as written


@dataclass(frozen=True, eq=False)
class GradebookRow:
    cells: list[str]
    id: str  # what the LMS matches on
    name: str = ""
    other_ids: tuple[str, ...] = ()  # student number, login, email
    section: str = ""
    group: str = ""  # a download under this name is the work of all the group's rows
    attempt: ListedAttempt | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass(frozen=True)
class GradebookExport:
    """An export, with one assignment chosen. A column is given by its index."""

    rows: list[GradebookRow]
    headings: dict[int, str]  # the columns that go back, as the LMS spells them
    grade_column: int
    maximum: float
    name_columns: Sequence[int | None] = ()  # they are kept from being read as formulas
    maximum_column: int | None = None
    comment_column: int | None = None
    beside_comment: dict[int, str] = field(default_factory=dict)  # cells that a comment needs
    preamble: list[list[str]] = field(default_factory=list)  # rows that go before the students'
    encoding: str = "utf-8-sig"
    decimals: int | None = None  # to which it rounds the grades that it shows, if it does


@dataclass(frozen=True)
class GradebookFormat:
    description: str  # which of the LMS's files to give, for when none is recognised
    fits: Callable[[set[str]], bool]  # whether a row, as lower-case headings, is its header
    read: Callable[[Sheet, str | None], GradebookExport]  # takes --column too
    # Whether a row of cells is one of its students, for an export with headings in any language.
    fits_row: Callable[[list[str]], bool] = lambda cells: False
    placeholder: str = ""  # a pattern for what stands, in lower case, where there is no grade yet
    # What stands, in lower case, in a cell that takes no grade, with the reason for it.
    closed_cells: dict[str, str] = field(default_factory=dict)
    skips_blank_grades: bool = False  # whether its importer leaves the grade alone for a blank
    takes_comments: bool = False  # whether it can be exported with a column for them
    # Whether a name in a download allows the row that has its id to be that person's.
    name_fits: Callable[[str, GradebookRow], bool] = lambda name, row: True


def columns_among(sheet: Sheet, *names: str) -> dict[int, str]:
    """Those of the columns that the sheet has, in the order of the names."""
    return {column: name for name in names if (column := sheet.column(name)) is not None}


def choose_column(sheet: Sheet, titles: dict[int, str], wish: str | None) -> int:
    """The column to fill. `titles` are those that take a grade, and `wish` is --column."""
    if not titles:
        raise Fault(f"{sheet.path} has no column for points. Create the assignment, then export.")
    chosen = list(titles)
    if wish:
        key = heading(wish)
        exact = [c for c in titles if key in (heading(titles[c]), heading(sheet.header[c]))]
        chosen = exact or [c for c in titles if key in heading(sheet.header[c])]
    if len(chosen) == 1:
        return chosen[0]
    cause = "more than one assignment" if chosen else "no assignment"
    choices = "".join(f"\n  {sheet.header[column]}" for column in chosen or titles)
    like = f" that matches {wish!r}" if wish else ""
    raise Fault(f"{sheet.path} has {cause}{like}. Name one of these with --column:{choices}")


def read_maximum(sheet: Sheet, text: str, where: str) -> float:
    if most := number(text):
        return most
    raise Fault(
        f"{sheet.path} gives {text.strip() or 'nothing'} as the maximum grade, in {where}. "
        "It must be a number above zero, such as 100 or 1000.00."
    )
