"""Cuts one function, with only what it needs, out of its source file."""

import ast
import inspect
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from grader.authoring.decorators import Function
from grader.errors import Fault
from grader.running.source.definitions import body_of
from grader.running.source.references import names_bound, names_used

_DECORATORS = ("comparison", "hookimpl", "mistake")


@dataclass(frozen=True)
class Slice:
    file: Path
    definition: ast.FunctionDef
    statements: list[ast.stmt]  # in file order, the definition among them

    def source(self, exported_as: str) -> str:
        lines = ["from __future__ import annotations", *map(ast.unparse, self.statements)]
        if exported_as != self.definition.name:
            lines.append(f"{exported_as} = {self.definition.name}")
        return "\n".join(lines) + "\n"

    def names(self) -> set[str]:
        return {name for statement in self.statements for name in names_bound(statement)}

    def delegates_to(self) -> str | None:
        """The function that it hands all its arguments to, if that is all that it does."""
        match body_of(self.definition):
            case [ast.Return(ast.Call(ast.Name(name), passed, named))]:
                given = [ast.unparse(each) for each in (*passed, *(k.value for k in named))]
                if given == [parameter.arg for parameter in self.definition.args.args]:
                    return name
        return None


def slice_out(function: Function) -> Slice:
    plain = inspect.unwrap(function)
    file = Path(plain.__code__.co_filename) if inspect.isfunction(plain) else None
    statements = _statements(file) if file and file.is_file() else []
    found = [
        statement
        for statement, _, _ in statements
        if isinstance(statement, ast.FunctionDef) and statement.name == plain.__qualname__
    ]
    if not (file and found):
        raise Fault(f"{function!r} must be a `def` at the top level of a file. Move it there.")
    needed, size = {found[-1].name}, 0
    while len(needed) > size:
        size = len(needed)
        for _, binds, uses in statements:
            if binds & needed:
                needed |= uses | {"*"}
    return Slice(
        file, found[-1], [statement for statement, binds, _ in statements if binds & needed]
    )


@cache
def _statements(file: Path) -> list[tuple[ast.stmt, set[str], set[str]]]:
    """Each top-level statement without its annotations, with the names it binds and uses."""
    described = []
    for statement in _split_imports(ast.parse(decode_source(file.read_bytes())).body):
        if isinstance(statement, ast.If) and ast.unparse(statement.test).endswith(
            ("'__main__'", "TYPE_CHECKING")
        ):
            continue
        _strip(statement)
        code = compile(ast.Module([statement], []), "", "exec", dont_inherit=True)
        loaded = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        described.append((statement, set(names_bound(statement)), names_used(code, []) & loaded))
    return described


def _split_imports(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            yield statement
        elif getattr(statement, "module", "") != "__future__":
            for name in statement.names:
                single = deepcopy(statement)
                single.names = [name]
                yield single


def _strip(statement: ast.stmt) -> None:
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = body_of(node) or [ast.copy_location(ast.Pass(), node)]
            node.decorator_list = [d for d in node.decorator_list if not _is_ours(d)]
            for inner in ast.walk(node):
                if isinstance(inner, ast.AnnAssign):
                    inner.annotation = ast.copy_location(ast.Name("object", ast.Load()), inner)


def _is_ours(decorator: ast.expr) -> bool:
    return ast.unparse(decorator).partition("(")[0].rpartition(".")[2] in _DECORATORS
