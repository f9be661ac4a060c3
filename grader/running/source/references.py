"""Which names a statement binds and uses."""

import ast
from collections.abc import Iterator
from types import CodeType

LOOPS = ("for", "while")


def names_used(code: CodeType, defines: list[str]) -> set[str]:
    """Its globals, attributes and imports. Bytecode lists these for free, and leaves out locals."""
    names = set(code.co_names).difference(defines)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= names_used(constant, [])
    return names


def names_bound(node: ast.AST) -> Iterator[str]:
    """The module's names that a statement assigns, or may change in place."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, alias):
            yield alias or name.split(".")[0]
        case ast.Name(name, ast.Store()):
            yield name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            yield name
        case ast.Attribute(ast.Name(name), _, ast.Store()):
            yield name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            yield name
        case ast.Tuple() | ast.List() | ast.stmt() | ast.excepthandler():
            for child in ast.iter_child_nodes(node):
                yield from names_bound(child)


def touches(statement: ast.stmt, uses: set[str]) -> set[str]:
    """What the exercise's rules look at: `name`, `.attribute`, `import module`, loops."""
    found: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()) if name in uses:
                found.add(name)
            case ast.Attribute(_, attribute):
                found.add(f".{attribute}")
            case ast.For() | ast.comprehension():
                found.add("for")
            case ast.While():
                found.add("while")
            case ast.Import(names):
                found.update(f"import {alias.name.split('.')[0]}" for alias in names)
            case ast.ImportFrom(str(module), names):
                found.add(f"import {module.split('.')[0]}")
                found.update(f".{alias.name}" for alias in names)
    return found
