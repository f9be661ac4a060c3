"""Puts the solution's functions in place of a student's faulty helpers."""

import builtins
import os
import sys
from collections.abc import Callable, Iterable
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

    def put_into(self, main: ModuleType, others: list[ModuleType]) -> None:
        """Replaces each helper wherever the student's modules hold it. A `.name` is a method."""
        for key, stand_in in self.functions.items():
            name = key.removeprefix(".")
            if key == name:
                vars(main)[name] = stand_in
            else:
                for cls in _classes_in([main, *others]):
                    if name in vars(cls):
                        setattr(cls, name, staticmethod(stand_in))
            for module in others:
                if name in vars(module):
                    vars(module)[name] = stand_in


def _classes_in(modules: list[ModuleType]) -> list[type]:
    names = {module.__name__ for module in modules}
    values = (value for module in modules for value in vars(module).values())
    return [value for value in values if isinstance(value, type) and value.__module__ in names]


def _function(stand_in: StandIn, parameters: list[str]) -> Callable[..., object]:
    """The solution's function, taking its arguments as the student's own version does."""
    sys.modules[_MODULE] = module = ModuleType(_MODULE)  # dataclasses look for their module
    module.__file__ = os.path.abspath(f"{_MODULE}.py")
    exec(stand_in.source, vars(module))
    function = cast(Callable[..., object], vars(module)[stand_in.part])
    theirs = list(stand_in.their_parameters)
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
