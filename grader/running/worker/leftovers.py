"""Whether a program could leave state outside its own modules.

One that cannot is isolated well enough by a fresh module for each function, which is far cheaper
than a fresh process. Any doubt counts as yes, and costs only time.
"""

import ast
import sys
from collections.abc import Iterable
from opcode import opmap
from types import CodeType, ModuleType

_STATELESS = """
    __future__ abc annotations array bisect cmath collections contextlib copy dataclasses datetime
    enum fractions functools graphlib heapq itertools json math numbers operator pprint queue
    random re statistics string textwrap time typing
"""
_REACHING_OUT = """
    compile delattr eval exec getattr globals id locals open setattr vars __builtins__ __class__
    __defaults__ __delattr__ __dict__ __getattribute__ __globals__ __import__ __self__ __setattr__
"""
_SETS_ATTRIBUTE = (opmap["STORE_ATTR"], opmap["DELETE_ATTR"])


def shared_names(support: Iterable[ModuleType], libraries: Iterable[str]) -> frozenset[str]:
    """The names through which a function could change what another one sees."""
    names = {*sys.stdlib_module_names, *libraries, *_REACHING_OUT.split()}
    for module in support:
        classes = [value for value in vars(module).values() if isinstance(value, type)]
        for holder in (module, *classes):
            names.update(name for name, value in vars(holder).items() if _can_change(value))
    return frozenset(names.difference(_STATELESS.split()))


def _can_change(value: object) -> bool:
    is_code = callable(value) or hasattr(value, "__get__")
    return not (is_code or isinstance(value, str | int | float | None))


def reaches_out(statement: ast.stmt, code: CodeType, shared: frozenset[str]) -> bool:
    if _is_main_guard(statement):
        return False
    codes = [code]
    for each in codes:
        codes += (constant for constant in each.co_consts if type(constant) is CodeType)
    if any(name.partition(".")[0] in shared for each in codes for name in each.co_names):
        return True
    # Walking the tree is slow, so the bytecode says first whether there is anything to find.
    sets_any = any(op in each.co_code[::2] for each in codes for op in _SETS_ATTRIBUTE)
    return sets_any and any(map(_sets_foreign_attribute, ast.walk(statement)))


def is_inert(statement: ast.stmt) -> bool:
    """Whether it gives functions nothing to reach out with, as a trial call or `import os` does.

    A function that goes on to use `os` names it, and is judged by itself.
    """
    match statement:
        case (
            ast.Import([ast.alias(_, None)]) | ast.Expr(ast.Call(ast.Name("print"))) | ast.Assert()
        ):
            return True
    return False


def _sets_foreign_attribute(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(owner, _, ast.Store() | ast.Del()):
            return getattr(owner, "id", None) != "self"
    return False


def _is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant(name)]), _, []):
            return name == "__main__"
    return False
