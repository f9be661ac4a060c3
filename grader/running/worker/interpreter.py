"""Runs one case, and says what happened in the form that `Observation.from_plain` reads.

The solution and the known mistakes are run through here too, so all observations are alike.
"""

import builtins
from collections.abc import Callable, Container
from pickle import dumps, loads

from grader.records.cases import Case
from grader.records.encoding import TooLarge, encode, without_addresses
from grader.records.outline import Place
from grader.records.plain import Json

# A private copy, so that a student who patches `isinstance` or `len` does not break this module.
globals()["__builtins__"] = dict(vars(builtins))

_MAX_MESSAGE = 500
_MAX_TRACE = 12
_MAX_KINDS = 50
_BUILT_IN = dict(vars(builtins))


class Interpreter:
    """Calls one function, case after case."""

    def __init__(
        self, function: Callable[..., object], keep_order: bool, keep_arguments: bool = False
    ) -> None:
        self.function = function
        self.keep_order = keep_order
        self.error: BaseException | None = None  # what the last call raised
        # Arguments that stay alive share no address, so a cache keyed by `id` is steady.
        self.earlier_arguments: list[object] | None = [] if keep_arguments else None

    def observe(self, case: Case, watch_arguments: bool) -> Json:
        arguments = loads(case.arguments)
        if self.earlier_arguments is not None:
            self.earlier_arguments.append(arguments)
        before = dumps(arguments) if watch_arguments else None
        self.error = None
        observed: Json
        try:
            observed = encode(self.function(*arguments), self.keep_order)
        except TooLarge as error:
            return {"oversized": error.limit}
        except BaseException as error:
            self.error = error
            observed = {"raised": str(type(error).__name__)[:100], "kinds": _kinds(type(error))}
        if before and (changed := _changes(arguments, before, case)):
            return {**in_full(observed), "changed": changed}
        return observed


def in_full(observed: Json) -> dict[str, Json]:
    """The long form of an observation, to which details can be added."""
    return observed if type(observed) is dict else {"value": observed}


def _kinds(error: type) -> list[Json]:
    """The classes that it is an instance of, nearest first.

    They go by name, since a student's own exception class is never the solution's. But one that
    only borrows a built-in name is not that exception.
    """
    kinds: list[Json] = []
    for cls in error.__mro__[:_MAX_KINDS]:
        name = str(cls.__name__)[:100]
        kinds.append(name if _BUILT_IN.get(name, cls) is cls else f"own {name}")
    return kinds


def _changes(arguments: tuple[object, ...], before: bytes, case: Case) -> dict[str, Json]:
    """The arguments that are no longer as they were, by position: each before and after."""
    try:
        if dumps(arguments) == before:  # far quicker than encoding both
            return {}
    except Exception:
        pass
    changed: dict[str, Json] = {}
    for position, (old, new) in enumerate(zip(loads(case.arguments), arguments, strict=True)):
        was, now = _encoded_argument(old), _encoded_argument(new)
        if repr(was) != repr(now):  # as text, so that NaN equals itself
            changed[str(position)] = [was, now]
    return changed


def _encoded_argument(argument: object) -> Json:
    try:
        return encode(argument)
    except Exception:
        return ["opaque", "value", "a value that is too large to show"]


def message_of(error: BaseException) -> str:
    try:
        return without_addresses(str(error)[:_MAX_MESSAGE])
    except BaseException:  # a student's own exception can fail to print
        return ""


def trace_of(error: BaseException, files: Container[str]) -> list[Place]:
    """The lines of these files that it passed through: the first, and the last few."""
    trace, step = [], error.__traceback__
    while step:
        if (file := step.tb_frame.f_code.co_filename) in files:
            trace.append(Place(file, step.tb_lineno or 1))
        step = step.tb_next
    return trace[:1] + trace[1:][-_MAX_TRACE:]
