"""Decorators for the Python files of an exercise folder.

Each one only marks a function. The folder plugin finds the marks and answers the hooks with them.
Each takes the name of a graded function, or a list of names, and they can be stacked.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Function = Callable[..., Any]
Marked = TypeVar("Marked", bound=Function)
Names = str | Sequence[str]

_MARKS = "_grader_marks"


@dataclass(frozen=True)
class Check:
    """A named group of cases that earns its share of the points, all or nothing."""

    name: str
    cases: Function
    weight: float = 1
    count: int = 60


@dataclass(frozen=True)
class Mistake:
    """A wrong version of a function, and the hint for a student whose code behaves like it."""

    name: str
    function: Function
    hint: str


def check(
    functions: Names, name: str | None = None, *, weight: float = 1, count: int = 60
) -> Callable[[Marked], Marked]:
    """Mark a source of cases. A case is a tuple of arguments.

    The function takes a seeded `random.Random`, or nothing. It yields cases, returns a list of
    them, or returns a Hypothesis strategy, from which `count` cases are drawn.
    """
    return _mark(
        functions, "check", lambda f: Check(name or f.__name__.replace("_", " "), f, weight, count)
    )


def examples(functions: Names) -> Callable[[Marked], Marked]:
    """Mark a function that gives fixed cases. They join the graded function's first check."""
    return _mark(functions, "examples")


def precondition(functions: Names) -> Callable[[Marked], Marked]:
    """Mark a test on the arguments. A case for which it is false is left out."""
    return _mark(functions, "precondition")


def mistake(functions: Names, hint: str) -> Callable[[Marked], Marked]:
    """Mark a wrong version. Versions of one mistake, such as other orders, share their hint."""
    return _mark(functions, "mistake", lambda f: Mistake(f.__name__, f, hint))


def comparison(functions: Names) -> Callable[[Marked], Marked]:
    """Mark `accept(actual, expected, *arguments)`, which says whether an answer is right.

    This makes it public: its source, with what it uses from its file, goes into the kit.
    """
    return _mark(functions, "comparison")


def explanation(functions: Names) -> Callable[[Marked], Marked]:
    """Mark `explain(expected, *arguments)`, which yields sentences, Tables, Graphs and Svgs.

    Where the right outcome is an exception, `expected` is that exception.
    """
    return _mark(functions, "explanation")


class _Solution:
    """`solution.name(...)` calls the reference of a graded function, as its hook supplied it."""

    def __getattr__(self, name: str) -> Function:
        raise AttributeError(
            f"solution.{name} is not available. It holds the graded functions, "
            "and is for use inside functions, not at the top of a file."
        )


solution = _Solution()


def marks(value: object) -> Iterator[tuple[str, str, Any]]:
    """(graded function, kind, item) for each decorator on `value`, from the top down."""
    yield from getattr(value, "__dict__", {}).get(_MARKS, ())


def _mark(
    functions: Names, kind: str, item: Callable[[Function], object] = lambda f: f
) -> Callable[[Marked], Marked]:
    if callable(functions):
        raise TypeError(f'@{kind} needs the name of a graded function: @{kind}("name")')
    names = [functions] if isinstance(functions, str) else functions

    def decorate(function: Marked) -> Marked:
        added = [(name, kind, item(function)) for name in names]
        setattr(function, _MARKS, [*added, *marks(function)])
        return function

    return decorate
