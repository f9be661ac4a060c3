"""The answer key of one function: whether an outcome is right."""

import pickle
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

from grader.errors import Fault
from grader.records.encoding import Tree
from grader.records.equality import same
from grader.records.suite import FunctionCases
from grader.records.values import decode
from grader.running.worker.interpreter import as_dict
from grader.running.worker.libraries import Libraries
from grader.running.worker.protocol import Outcome


class Key:
    def __init__(self, function: FunctionCases, support: dict[str, str]) -> None:
        self.function = function
        self.tolerance = function.settings.tolerance
        self.accept: Callable[..., object] | None = None
        if function.comparison:
            self.support = _import_support(support)
            sys.modules["_comparison"] = module = ModuleType("_comparison")
            exec(compile(function.comparison, "<comparison>", "exec"), vars(module))
            self.accept = module.accept

    def accepts(self, index: int, outcome: Outcome) -> bool:
        expected, actual = as_dict(self.function.expected[index]), as_dict(outcome)
        return self.result_agrees(index, actual) and self.changes_agree(expected, actual)

    def result_agrees(self, index: int, actual: dict[str, Any]) -> bool:
        expected = as_dict(self.function.expected[index])
        if "raised" in expected:
            return expected["raised"][0] in actual.get("raised", ())
        if "value" not in actual:
            return False
        if expected["value"] is None and self.function.settings.mutation == "required":
            return True  # the task is the change, so returning the changed value does no harm
        if self.accept is None:
            return same(expected["value"], actual["value"], self.tolerance)
        return expected["value"] == actual["value"] or self.author_accepts(index, actual["value"])

    def changes_agree(self, expected: dict[str, Any], actual: dict[str, Any]) -> bool:
        if self.function.settings.mutation == "note":
            return True
        return same(_changes(expected), _changes(actual), self.tolerance)

    def alike(self, one: Outcome, other: Outcome) -> bool:
        """Whether two wrong outcomes are wrong in the same way."""
        one, other = as_dict(one), as_dict(other)
        if "value" in one and "value" in other:
            return same(one["value"], other["value"], self.tolerance) and self.changes_agree(
                one, other
            )
        return "raised" in one and one["raised"] == other.get("raised")

    def author_accepts(self, index: int, value: Tree) -> bool:
        """The comparison may assume a sensible answer: one that trips it up is a wrong one."""
        assert self.accept
        expected = decode(as_dict(self.function.expected[index])["value"], self._instance)
        arguments = pickle.loads(self.function.cases[index])
        try:
            return bool(self.accept(decode(value, self._instance), expected, *arguments))
        except (NameError, ImportError) as error:
            raise Fault(f"The comparison of {self.function.name} failed: {error}.") from None
        except Exception:
            return False

    def _instance(self, name: str, state: dict[str, Any]) -> object:
        classes = (getattr(module, name, None) for module in self.support)
        cls: Any = next((each for each in classes if isinstance(each, type)), SimpleNamespace)
        instance = cls.__new__(cls)
        for attribute, value in state.items():
            object.__setattr__(instance, attribute, value)
        return instance


def _changes(outcome: dict[str, Any]) -> Tree:
    return ["list", [["tuple", change] for change in outcome.get("changed", ())]]


def _import_support(support: dict[str, str]) -> list[ModuleType]:
    libraries = Libraries(support, {})
    libraries.install()
    return [import_module(name) for name in libraries.support]
