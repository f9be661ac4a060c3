"""What a worker reports about a student's files as a whole.

These are named tuples, so that JSON can write them as they are.
"""

from typing import Literal, NamedTuple


class Place(NamedTuple):
    file: str
    line: int


class Definition(NamedTuple):
    """The last top-level statement that binds a name."""

    file: str
    first_line: int
    last_line: int
    kind: Literal["function", "stub", "broken", "other"]
    parameters: tuple[str, ...] | None = None
    uses: tuple[str, ...] = ()  # the names that it refers to
    touches: tuple[str, ...] = ()  # what the exercise's rules look at, if it has any

    def holds(self, place: Place) -> bool:
        return self.file == place.file and self.first_line <= place.line <= self.last_line


class Statement(NamedTuple):
    """A top-level statement. Its position in the outline is its number."""

    place: Place
    defines: tuple[str, ...]  # the function or class that it is the definition of
    uses: tuple[str, ...]


class FailedStatement(NamedTuple):
    """A top-level statement that could not be compiled, or that raised."""

    place: Place
    defines: tuple[str, ...]
    error: str  # the name of the exception's class
    message: str


class Outline(NamedTuple):
    """What a worker learns by reading. No student's code has run yet, so it can be believed."""

    texts: dict[str, str]
    definitions: dict[str, Definition]
    defined_twice: dict[str, list[int]]  # the lines, for graded names
    syntax_errors: list[FailedStatement]
    statements: list[Statement]
    reaches_out: bool
    may_leave_state: bool
    compiled: str  # opaque: only ever handed to this student's later workers


class Loaded(NamedTuple):
    """What there is once the top-level code has run."""

    failures: list[FailedStatement]
    callables: list[str]  # the graded names that are bound to something callable
    short_forms: list[str]  # those of them that leave out the parameters in `may_omit`
    survey: dict[str, str]
