"""Puts the solution's functions in place of a student's faulty helpers."""

import builtins
import sys
from collections.abc import Callable, Container, Iterable
from types import ModuleType
from typing import cast

from grader.running.worker.protocol import StandIn, Target

globals()["__builtins__"] = dict(vars(builtins))

_MODULE = "stand_in"


class StandIns:
    def __init__(self, stand_ins: Iterable[StandIn], targets: dict[str, Target]) -> None:
        self.functions = {
            each.their_name: _function(each, targets[each.part].parameters) for each in stand_ins
        }

    def put_into(self, namespace: dict[str, object], own_modules: Container[str]) -> None:
        """Replaces the helpers in the main module, and in the module that each came from."""
        for name, stand_in in self.functions.items():
            home = getattr(namespace.get(name), "__globals__", {})
            if home.get("__name__") in own_modules and name in home:
                home[name] = stand_in
            namespace[name] = stand_in


def _function(stand_in: StandIn, parameters: list[str]) -> Callable[..., object]:
    """The solution's function, taking its arguments as the student's own version does."""
    sys.modules[_MODULE] = ModuleType(_MODULE)  # dataclasses look for their module
    namespace: dict[str, object] = {"__name__": _MODULE}
    exec(stand_in.source, namespace)
    function = cast(Callable[..., object], namespace[stand_in.part])
    theirs = stand_in.their_parameters
    if theirs == parameters:
        return function
    if sorted(theirs) == sorted(parameters):  # the same names in another order
        meaning = {name: name for name in theirs}
    else:
        meaning = dict(zip(theirs, parameters, strict=False))
    by_position = [*theirs, *parameters[len(theirs) :]]

    def by_their_names(*positional: object, **named: object) -> object:
        given = {**dict(zip(by_position, positional, strict=False)), **named}
        ours = {meaning.get(name, name): value for name, value in given.items()}
        return function(**{name: value for name, value in ours.items() if name in parameters})

    return by_their_names
