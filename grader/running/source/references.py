"""Which names a statement binds and uses."""

import ast
import re
import sys
from collections.abc import Iterator
from opcode import opmap
from types import CodeType

LOOPS = ("for", "while")

# The instructions that load a name: how it is written in `uses`, and how many low bits of the
# argument are flags. The `dis` module knows this too, but would take longer than all the grading.
_LOADS = {
    opmap["LOAD_NAME"]: ("", 0),
    opmap["LOAD_GLOBAL"]: ("", 1 if sys.version_info >= (3, 11) else 0),
    opmap["LOAD_ATTR"]: (".", 1 if sys.version_info >= (3, 12) else 0),
    opmap["IMPORT_FROM"]: (".", 0),
}
if sys.version_info < (3, 12):
    _LOADS[opmap["LOAD_METHOD"]] = (".", 0)
_ANY_LOAD = re.compile(b"[%b]" % re.escape(bytes(_LOADS)))
_EXTENDED_ARG = opmap["EXTENDED_ARG"]


def names_used(code: CodeType) -> set[str]:
    """The globals that it and the code inside it load, and the attributes, each as `.name`."""
    names = names_used_directly(code)
    for inner in inner_code(code):
        names |= names_used(inner)
    return names


def names_used_directly(code: CodeType) -> set[str]:
    instructions, known = code.co_code, code.co_names
    operations, arguments = instructions[::2], instructions[1::2]
    names = set()
    for found in _ANY_LOAD.finditer(operations):
        at = found.start()
        prefix, flag_bits = _LOADS[operations[at]]
        argument, shift = arguments[at], 8
        while at and operations[at - 1] == _EXTENDED_ARG:
            at -= 1
            argument, shift = argument | arguments[at] << shift, shift + 8
        names.add(prefix + known[argument >> flag_bits])
    return names


def inner_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if type(constant) is CodeType]


def names_mentioned(code: CodeType) -> set[str]:
    """Every name of any sort, and so each module that it may import."""
    return set(code.co_names).union(*map(names_mentioned, inner_code(code)))


def names_bound(node: ast.AST) -> Iterator[str]:
    """The module's names that a statement assigns, or may change in place."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
            yield from names_registered_with(node)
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


def names_registered_with(definition: ast.AST) -> Iterator[str]:
    """`area`, for a function under `@area.register`."""
    for decorator in getattr(definition, "decorator_list", ()):
        match decorator.func if isinstance(decorator, ast.Call) else decorator:
            case ast.Attribute(ast.Name(name), "register"):
                yield name


def touches(statement: ast.stmt, uses: set[str]) -> set[str]:
    """What the exercise's rules look at: `name`, `.attribute`, `import module`, and loops."""
    found = set(uses)
    for node in ast.walk(statement):
        match node:
            case ast.For() | ast.comprehension():
                found.add("for")
            case ast.While():
                found.add("while")
            case ast.Import(names):
                found.update(f"import {alias.name.split('.')[0]}" for alias in names)
            case ast.ImportFrom(str(module)):
                found.add(f"import {module.split('.')[0]}")
    return found
