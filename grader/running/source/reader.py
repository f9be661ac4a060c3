"""Decodes and compiles a student's files, statement by statement, and outlines them."""

import __future__

import ast
import binascii
import marshal
import re
from collections.abc import Iterator
from importlib.util import decode_source
from types import CodeType, ModuleType

from grader.running.source import references
from grader.running.source.recovery import PARSE_ERRORS, Piece, recover
from grader.running.worker import leftovers
from grader.running.worker.protocol import Definition, Outline, Setup, Trouble

# Its id, its code (None if it is broken), and the functions that it defines.
Statement = tuple[int, CodeType | None, list[str]]

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Unreadable(Exception):
    """Python cannot decode the file."""


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def body_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
    """Its statements, without the docstring and other bare constants."""
    return [
        statement
        for statement in function.body
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]


class Lab:
    """What reading needs to know of the exercise. It is worked out once, before any fork."""

    def __init__(self, setup: Setup, support: list[ModuleType]) -> None:
        self.graded = {name for target in setup["targets"].values() for name in target["names"]}
        self.has_rules = setup["has_rules"]
        self.shared = leftovers.shared_names(support, setup["libraries"])
        self.starter = {
            node.name: body_of(node)
            for node in ast.parse(setup["starter"]).body
            if isinstance(node, ast.FunctionDef)
        }


class Reader:
    def __init__(self, lab: Lab, python2: bool) -> None:
        self.lab = lab
        self.python2 = python2
        self.compiled: dict[str, list[Statement]] = {}
        self.mentioned: set[str] = set()
        self.outline: Outline = {
            "texts": {},
            "definitions": {},
            "defined_twice": {},
            "syntax_errors": [],
            "statements": [],
            "reaches_out": False,
            "may_leave_state": False,
            "compiled": "",
        }

    def read(self, main: str, files: dict[str, bytes]) -> Outline:
        """Reads the main file, and then whichever of the others it may import."""
        waiting = [main]
        while waiting:
            self._read_file(waiting[0], _decode(waiting[0], files[waiting[0]]))
            waiting = [
                file
                for file in files
                if file.endswith(".py")
                and file not in self.compiled
                and module_name(file).split(".")[0] in self.mentioned
            ]
        self.outline["compiled"] = binascii.b2a_base64(marshal.dumps(self.compiled)).decode()
        return self.outline

    def _read_file(self, file: str, text: str) -> None:
        self.outline["texts"][file] = text
        self.compiled[file] = []
        flags = 0
        for node in self._statements(text):
            if isinstance(node, tuple):
                piece, error = node
                self._add_broken(file, piece.first_line, piece.last_line, piece.defines(), error)
                continue
            first = min(x.lineno for x in (node, *getattr(node, "decorator_list", ())))
            last = node.end_lineno or first
            defines = [node.name] if isinstance(node, (*_FUNCTIONS, ast.ClassDef)) else []
            try:
                code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
            except PARSE_ERRORS as error:
                self._add_broken(file, first, last, defines, error)
                continue
            flags |= code.co_flags & __future__.annotations.compiler_flag
            if leftovers.reaches_out(node, code, self.lab.shared):
                self.outline["reaches_out"] = True
                self.outline["may_leave_state"] |= not leftovers.is_inert(node)
            self._add(file, first, code, defines)
            self._describe(file, first, last, node, code, defines)

    def _statements(self, text: str) -> Iterator[ast.stmt | tuple[Piece, Exception]]:
        if self.python2:
            from grader.running.source.python2 import statements
        for node in statements(text) if self.python2 else recover(text):
            if isinstance(node, ast.Import):  # one missing module must not cost the others
                yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
            else:
                yield node

    def _add(self, file: str, line: int, code: CodeType | None, defines: list[str]) -> None:
        self.compiled[file].append((len(self.outline["statements"]), code, defines))
        self.outline["statements"].append(
            (file, line, defines, list(code.co_names if code else ()))
        )

    def _add_broken(
        self, file: str, first: int, last: int, defines: list[str], error: Exception
    ) -> None:
        self._add(file, first, None, defines)
        trouble: Trouble = {
            "file": file,
            "line": max(first, min(last, getattr(error, "lineno", None) or first)),
            "kind": type(error).__name__,
            "message": str(getattr(error, "msg", error))[:300],
            "defines": defines,
        }
        self.outline["syntax_errors"].append(trouble)
        text = "\n".join(self.outline["texts"][file].split("\n")[first - 1 : last])
        for name in defines:
            definition = _definition(file, first, last)
            # Its callers may name its parameters, so its stand-in must know them.
            if header := re.search(rf"def\s+{name}\s*\(([^()]*)\)", text):
                definition["parameters"] = re.findall(r"(?:^|,)\s*(\w+)", header[1])
            self._define(name, definition)

    def _describe(
        self, file: str, first: int, last: int, node: ast.stmt, code: CodeType, defines: list[str]
    ) -> None:
        definition = _definition(file, first, last)
        bound = defines or list(references.names_bound(node))
        uses = references.names_used(code, defines)
        self.mentioned.update(name.split(".")[0] for name in uses)
        definition["kind"] = "other"
        definition["uses"] = sorted(uses)
        if self.lab.has_rules:
            definition["touches"] = sorted(references.touches(node, uses))
        if isinstance(node, _FUNCTIONS):
            definition["kind"] = "stub" if self._is_stub(node) else "function"
            definition["parameters"] = [a.arg for a in (*node.args.posonlyargs, *node.args.args)]
        for name in bound:
            self._define(name, definition)

    def _define(self, name: str, definition: Definition) -> None:
        definitions = self.outline["definitions"]
        earlier = definitions.get(name)
        if earlier and earlier["file"] != definition["file"]:
            # The main file's own function outranks a helper's, unless `import *` replaces its stub.
            star = definitions.get("*", earlier)
            is_replaced = earlier["kind"] == "stub" and star["first_line"] > earlier["first_line"]
            if earlier["kind"] != "other" and not is_replaced:
                return
        elif (
            earlier
            and name in self.lab.graded
            and "other" not in (earlier["kind"], definition["kind"])
        ):
            lines = self.outline["defined_twice"].setdefault(name, [earlier["first_line"]])
            lines.append(definition["first_line"])
        if earlier and definition["kind"] == "other" and earlier["kind"] in ("function", "other"):
            # It may only wrap or extend the earlier one, as `f = cache(f)` does.
            definition = {
                **(definition if name == "*" else earlier),
                "uses": sorted({*earlier["uses"], *definition["uses"]}),
                "touches": sorted({*earlier["touches"], *definition["touches"]}),
            }
        definitions[name] = definition

    def _is_stub(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
        body = body_of(function)
        given = self.lab.starter.get(function.name, [])
        if all(map(_does_nothing, body)):
            return True
        same_shape = list(map(type, body)) == list(map(type, given))
        return same_shape and list(map(ast.dump, body)) == list(map(ast.dump, given))


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name in ("NotImplementedError", "NotImplemented")
    return False


def _definition(file: str, first: int, last: int) -> Definition:
    return {
        "file": file,
        "first_line": first,
        "last_line": last,
        "kind": "broken",
        "parameters": None,
        "uses": [],
        "touches": [],
    }


def _decode(file: str, source: bytes) -> str:
    try:
        return decode_source(source)
    except (SyntaxError, UnicodeError, LookupError) as error:
        before = source[: getattr(error, "start", 0)]
        line = len(re.split(rb"\r\n|\r|\n", before))
        raise Unreadable(
            f"Python cannot read {file}: line {line} is not valid text ({error}). "
            "Save the file with the UTF-8 encoding."
        ) from None
