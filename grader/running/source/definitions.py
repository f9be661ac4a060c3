"""Keeps, for each name in a student's files, the definition that counts."""

import ast
import re
from collections.abc import Container
from types import CodeType

from grader.records.outline import Definition
from grader.running.source import references

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


def body_of(function: FunctionNode) -> list[ast.stmt]:
    """Its statements, without the docstring and other bare constants."""
    return [
        statement
        for statement in function.body
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]


def span_of(statement: ast.stmt) -> tuple[int, int]:
    """Its first and last line, with any decorators."""
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return first, statement.end_lineno or first


def name_defined_by(statement: ast.stmt) -> tuple[str, ...]:
    return (statement.name,) if isinstance(statement, FunctionNode | ast.ClassDef) else ()


class Definitions:
    def __init__(
        self, graded: Container[str], starter_bodies: dict[str, list[ast.stmt]], has_rules: bool
    ) -> None:
        self.graded = graded
        self.starter_bodies = starter_bodies
        self.has_rules = has_rules
        self.by_name: dict[str, Definition] = {}
        self.defined_twice: dict[str, list[int]] = {}
        self.mentioned: set[str] = set()  # any of these may be a module of the student's

    def add(self, file: str, statement: ast.stmt, code: CodeType) -> None:
        defines = name_defined_by(statement)
        uses = references.names_used(code, list(defines))
        self.mentioned.update(name.split(".")[0] for name in uses)
        definition = Definition(file, *span_of(statement), "other", uses=tuple(sorted(uses)))
        if self.has_rules:
            touches = tuple(sorted(references.touches(statement, uses)))
            definition = definition._replace(touches=touches)
        if isinstance(statement, FunctionNode):
            definition = definition._replace(
                kind="stub" if self._is_stub(statement) else "function",
                parameters=_parameters(statement),
            )
        for name in defines or references.names_bound(statement):
            self._define(name, definition)

    def add_broken(self, name: str, file: str, lines: tuple[int, int], text: str) -> None:
        # Its callers may name its parameters, so its stand-in must know them.
        header = re.search(rf"def\s+{name}\s*\(([^()]*)\)", text)
        parameters = tuple(re.findall(r"(?:^|,)\s*(\w+)", header[1])) if header else None
        self._define(name, Definition(file, *lines, "broken", parameters))

    def _define(self, name: str, definition: Definition) -> None:
        earlier = self.by_name.get(name)
        if earlier is None:
            self.by_name[name] = definition
            return
        if earlier.file != definition.file:
            if self._outranks_other_files(earlier):
                return
        elif name in self.graded and "other" not in (earlier.kind, definition.kind):
            self.defined_twice.setdefault(name, [earlier.first_line]).append(definition.first_line)
        if definition.kind == "other" and earlier.kind in ("function", "other"):
            # It may only wrap or extend the earlier one, as `f = cache(f)` does.
            kept = definition if name == "*" else earlier
            definition = kept._replace(
                uses=tuple(sorted({*earlier.uses, *definition.uses})),
                touches=tuple(sorted({*earlier.touches, *definition.touches})),
            )
        self.by_name[name] = definition

    def _outranks_other_files(self, definition: Definition) -> bool:
        """The main file is read first. Its function counts, unless `import *` replaces a stub."""
        star = self.by_name.get("*")
        if definition.kind == "stub" and star and star.first_line > definition.first_line:
            return False
        return definition.kind != "other"

    def _is_stub(self, function: FunctionNode) -> bool:
        """Whether it does nothing, or only what the starter's version does."""
        body = body_of(function)
        if all(map(_does_nothing, body)):
            return True
        given = self.starter_bodies.get(function.name, [])
        same_shape = list(map(type, body)) == list(map(type, given))  # quicker than dumping
        return same_shape and list(map(ast.dump, body)) == list(map(ast.dump, given))


def _parameters(function: FunctionNode) -> tuple[str, ...]:
    return tuple(each.arg for each in (*function.args.posonlyargs, *function.args.args))


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name in ("NotImplementedError", "NotImplemented")
    return False
