"""The plugin that supplies the solutions of both labs."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from grader import hookimpl

if TYPE_CHECKING:
    from grader.records.settings import Exercise

_MODULES = {"bayes-nets": "bayes_nets", "value-of-information": "value_of_information"}


@hookimpl
def grader_reference(exercise: Exercise, function: str) -> Callable[..., Any] | None:
    if exercise.name not in _MODULES:
        return None
    return vars(import_module(f"{__name__}.{_MODULES[exercise.name]}")).get(function)
