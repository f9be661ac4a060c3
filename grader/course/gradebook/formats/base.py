"""What every LMS's export comes down to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.course.gradebook.sheet import Sheet, heading, number
from grader.errors import Fault


@dataclass(frozen=True, eq=False)
class Row:
    cells: list[str]
    id: str  # what the LMS matches on
    name: str = ""
    other_ids: tuple[str, ...] = ()  # student number, login, email
    section: str = ""
    group: str = ""
    status: str = ""
    submitted: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass(frozen=True)
class Export:
    lms: str  # as the layout of that LMS is named
    rows: list[Row]
    headings: dict[int, str]  # the columns that go back, as the LMS spells them
    grade: int
    maximum: float
    name_columns: Sequence[int | None] = ()
    maximum_column: int | None = None
    comment: int | None = None
    beside_comment: dict[int, str] = field(default_factory=dict)  # cells that a comment needs
    preamble: list[list[str]] = field(default_factory=list)
    encoding: str = "utf-8-sig"


def present(sheet: Sheet, *names: str) -> dict[int, str]:
    """Those of the columns that the sheet has, in the order of the names."""
    return {column: name for name in names if (column := sheet.column(name)) is not None}


def pick(sheet: Sheet, titles: dict[int, str], wish: str | None) -> int:
    """The column to fill, among those that take a grade."""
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


def maximum(sheet: Sheet, text: str, where: str) -> float:
    if most := number(text):
        return most
    raise Fault(
        f"{sheet.path} gives {text.strip() or 'nothing'} as the maximum grade, in {where}. "
        "It must be a number above zero, such as 100 or 1000.00."
    )
