"""Writes a starter from the solution's signatures and docstrings."""

import ast
import inspect
import textwrap
from importlib.util import decode_source

from grader.authoring.building.secrecy import is_public
from grader.authoring.building.secret_code import SecretCode
from grader.running.source.references import names_bound


def starter_for(code: SecretCode) -> str:
    """Only the graded functions, and the imports that their signatures need."""
    stubs = []
    imports: dict[str, None] = {}
    for name, piece in code.slices.items():
        module = ast.parse(decode_source(piece.file.read_bytes())).body
        function = [
            node
            for node in module
            if isinstance(node, ast.FunctionDef) and node.name == piece.definition.name
        ][-1]
        function.name, function.body, function.decorator_list = name, [ast.Pass()], []
        mentioned = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        for statement in module:
            needed = mentioned.intersection(names_bound(statement))
            is_wanted = _is_future(statement) or (needed and isinstance(statement, ast.Assign))
            if is_wanted or (needed and _is_public_import(statement, code.public)):
                imports[ast.unparse(statement)] = None
            elif needed:
                imports = {"from __future__ import annotations": None, **imports}
        header = ast.unparse(function).rpartition("\n")[0]
        stubs.append(f"{header}\n{_docstring(code.references[name])}    raise NotImplementedError")
    survey = "\n".join(f"{field} = None" for field in code.settings.survey)
    return "\n\n\n".join(filter(None, ["\n".join(imports), *stubs, survey])) + "\n"


def _is_future(statement: ast.stmt) -> bool:
    return getattr(statement, "module", None) == "__future__"


def _is_public_import(statement: ast.stmt, public: list[str]) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return is_public(statement.module or "", public)
    return isinstance(statement, ast.Import) and all(
        is_public(a.name, public) for a in statement.names
    )


def _docstring(function: object) -> str:
    text = (inspect.getdoc(function) or "").replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    ending = "\n" if "\n" in text or text.endswith('"') else ""
    return textwrap.indent(f'"""{text}{ending}"""\n', "    ") if text else ""
