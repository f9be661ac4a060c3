"""Calls a function on one case and reports the outcome as plain data.

The reference and the known mistakes are called through here too, so all outcomes are alike.
"""

import builtins
import io
import sys
from collections.abc import Callable, Container
from pickle import dumps, loads
from typing import Any

from grader.records.encoding import TooLarge, Tree, encode, without_addresses
from grader.running.worker.protocol import Outcome

globals()["__builtins__"] = dict(vars(builtins))

MAX_PRINTED = 2000
_MAX_MESSAGE = 500
_MAX_TRACE = 12


def call(
    function: Callable[..., Any],
    case: bytes,
    own_modules: Container[str],
    watch_arguments: bool,
    errors: list[BaseException] | None = None,
    kept: list[object] | None = None,
) -> Outcome:
    arguments = loads(case)
    if kept is not None:
        kept.append(arguments)
    before = dumps(arguments) if watch_arguments else None
    try:
        outcome = encode(function(*arguments))
    except TooLarge as error:
        return {"too_large": str(error)}
    except BaseException as error:
        outcome = {"raised": _kinds(type(error), own_modules)}
        if errors is not None:
            errors.append(error)
    if before and (changed := _changes(arguments, before, case)):
        return {**as_dict(outcome), "changed": changed}
    return outcome


def as_dict(outcome: Outcome) -> dict[str, Any]:
    return outcome if type(outcome) is dict else {"value": outcome}


def _kinds(error: type, own_modules: Container[str]) -> list[str]:
    """What it counts as: the author's own classes, and their nearest bases from elsewhere."""
    if getattr(error, "__module__", None) not in own_modules:
        return [str(error.__name__)[:100]]
    bases = (base for base in error.__bases__ if issubclass(base, BaseException))
    inherited = [kind for base in bases for kind in _kinds(base, own_modules)]
    return [f".{error.__name__[:100]}", *inherited[:20]]


def _changes(arguments: tuple[Any, ...], before: bytes, case: bytes) -> list[list[Tree]]:
    try:
        if dumps(arguments) == before:  # far quicker than encoding both
            return []
    except Exception:
        pass
    changed = []
    for position, (old, new) in enumerate(zip(loads(case), arguments, strict=True)):
        try:
            tree = encode(new)
        except Exception:
            tree = ["other", "value", "a value that is too large to show"]
        if repr(tree) != repr(encode(old)):  # as text, so that NaN equals itself
            changed.append([position, tree])
    return changed


def describe(error: BaseException, files: Container[str]) -> tuple[str, list[tuple[str, int]]]:
    """An exception's message, and the lines of the student's files that it passed through."""
    trace, step = [], error.__traceback__
    while step:
        if (file := step.tb_frame.f_code.co_filename) in files:
            trace.append((file, step.tb_lineno or 1))
        step = step.tb_next
    try:
        message = without_addresses(str(error)[:_MAX_MESSAGE])
    except BaseException:
        message = ""
    return message, trace[:1] + trace[1:][-_MAX_TRACE:]


class Printed(io.RawIOBase):
    """Takes the place of standard output and error, and keeps only the start of it."""

    def __init__(self) -> None:
        self.kept = b""
        self.stream = io.TextIOWrapper(
            io.BufferedWriter(self), "utf-8", "backslashreplace", newline="\n"
        )
        sys.stdout = sys.stderr = self.stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: MAX_PRINTED + 1 - len(self.kept)])
        return len(data)

    def take(self) -> str:
        try:
            self.stream.flush()
        except ValueError:  # the student closed it
            return ""
        kept, self.kept = self.kept, b""
        return kept[:MAX_PRINTED].decode(errors="replace") + "…" * (len(kept) > MAX_PRINTED)
