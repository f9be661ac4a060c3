"""Which inputs a task seems to be about. Where it is silent, generated cases stay ordinary."""

import ast
import inspect
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from grader.authoring.decorators import Function

_POSITIVE = r"\bpositive (int|num|whole)|>= ?1\b|> ?0\b|at least (1|one)\b|from 1\b"
_NOT_NEGATIVE = r"non-?negative|(>=|≥) ?0\b|natural number|at least (0|zero)\b"
_SORTED_INPUT = (
    r"\b(in|of|from|two|given|into) (an? |the )?sorted(?! order)|\b(is|are) (already )?sorted"
)
_MATRIX = r"\b2-?d\b|matrix|\brows?\b|\bcolumns?\b|axis=|\.shape\[1\]|\.t\b"


@dataclass(frozen=True)
class Domain:
    least: int | None  # for a parameter that is a whole number
    least_item: int | None  # for any other number
    is_sorted: bool
    has_matrices: bool
    has_whitespace: bool
    is_recursive: bool
    constants: list[Any]  # the solution's own, which mark likely boundaries
    examples: list[tuple[Any, ...]]  # the literal calls on its docstring's `>>>` lines

    def in_words(self) -> list[str]:
        assumptions = []
        if self.is_sorted:
            assumptions.append("lists are sorted")
        if self.has_matrices:
            assumptions.append("arrays are 2-D")
        if self.least_item is not None:
            assumptions.append(f"all numbers are at least {self.least_item}")
        return assumptions


def domain_of(function: Function, source: str) -> Domain:
    docstring = inspect.getdoc(function) or ""

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, " ".join(docstring.lower().split())))

    stated = 0 if says(_NOT_NEGATIVE) else 1 if says(_POSITIVE) else None
    refuses_some = "raise " in source
    minds_sign = says(r"(?<!non)(?<!non-)negative") or bool(re.search(r"\babs\(|< 0\b", source))
    compares_with_zero = bool(re.search(r"[<>]=? [01]\b", source))
    if stated is None:
        least = None if minds_sign or (refuses_some and compares_with_zero) else 0
    else:
        least = None if refuses_some and compares_with_zero else stated
    nodes = list(ast.walk(ast.parse(source)))
    return Domain(
        least=least,
        # "The sum of the positive numbers" is about a list that holds others too.
        least_item=None if compares_with_zero or minds_sign else stated,
        is_sorted=says(_SORTED_INPUT)
        and not says("whether|true if")
        and "sort" not in _calls(nodes),
        has_matrices=bool(re.search(_MATRIX, f"{docstring} {source}".lower())),
        has_whitespace=says("white ?space"),
        is_recursive=any(
            node.name in _calls(list(ast.walk(node))).split()
            for node in nodes
            if isinstance(node, ast.FunctionDef)
        ),
        constants=[node.value for node in nodes if isinstance(node, ast.Constant)],
        examples=_examples(docstring, function.__name__),
    )


def _calls(nodes: list[ast.AST]) -> str:
    return " ".join(ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))


def _examples(docstring: str, name: str) -> list[tuple[Any, ...]]:
    examples = []
    for text in re.findall(r"^\s*>>> (.*)", docstring, re.MULTILINE):
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(text)):
                match node:
                    case ast.Call(ast.Name(called), arguments, []) if called == name:
                        examples.append(tuple(map(ast.literal_eval, arguments)))
    return examples
