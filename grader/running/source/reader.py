"""Decodes and compiles a student's files, statement by statement, and outlines them."""

import __future__

import ast
import binascii
import marshal
import re
from collections.abc import Iterator
from importlib.util import decode_source
from types import CodeType

from grader.records.outline import FailedStatement, Outline, Place, Statement
from grader.running.source import references
from grader.running.source.definitions import Definitions
from grader.running.source.recovery import PARSE_ERRORS, Piece, recover
from grader.running.source.shapes import (
    body_of,
    is_main_guard,
    name_defined_by,
    one_import_each,
    span_of,
)
from grader.running.worker.protocol import Setup

# For each file, each statement's number, its code (None if it is broken) and what it defines.
# These are bare tuples because `marshal` takes no others.
Compiled = dict[str, list[tuple[int, CodeType | None, tuple[str, ...]]]]


class Undecodable(Exception):
    """Python cannot turn the file into text."""


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Lab:
    """What reading needs to know of the exercise. It is worked out once, before any fork."""

    def __init__(self, setup: Setup) -> None:
        self.graded = {name for target in setup.targets.values() for name in target.names}
        self.has_rules = setup.has_rules
        self.starter_bodies = {
            node.name: body_of(node)
            for node in ast.parse(setup.starter).body
            if isinstance(node, ast.FunctionDef)
        }


class Reader:
    def __init__(self, lab: Lab, python2: bool) -> None:
        self.lab = lab
        self.python2 = python2
        self.texts: dict[str, str] = {}
        self.compiled: Compiled = {}
        self.statements: list[Statement] = []
        self.syntax_errors: list[FailedStatement] = []
        self.definitions = Definitions(lab.graded, lab.starter_bodies, lab.has_rules)
        self.mentioned: set[str] = set()  # any of these may be a module of the student's

    def read(self, main: str, files: dict[str, bytes]) -> Outline:
        """Reads the main file, and then whichever of the others it may import."""
        file: str | None = main
        while file:
            self._read_file(file, _decode(file, files[file]))
            file = next(filter(self._may_be_imported, files), None)
        return Outline(
            self.texts,
            self.definitions.by_name,
            self.definitions.defined_twice,
            self.syntax_errors,
            self.statements,
            binascii.b2a_base64(marshal.dumps(self.compiled)).decode(),
        )

    def _may_be_imported(self, file: str) -> bool:
        is_new = file.endswith(".py") and file not in self.compiled
        return is_new and module_name(file).split(".")[0] in self.mentioned

    def _read_file(self, file: str, text: str) -> None:
        self.texts[file], self.compiled[file] = text, []
        flags = 0
        for node in self._parse(text):
            if isinstance(node, tuple):
                piece, error = node
                lines = piece.first_line, piece.last_line
                self._add_broken(file, lines, tuple(piece.defines()), error)
                continue
            try:
                code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
            except PARSE_ERRORS as error:
                self._add_broken(file, span_of(node), name_defined_by(node), error)
                continue
            flags |= code.co_flags & __future__.annotations.compiler_flag
            if not is_main_guard(node):
                self._add_compiled(file, node, code)

    def _add_compiled(self, file: str, node: ast.stmt, code: CodeType) -> None:
        uses = references.names_used(code)
        binds = any(references.names_bound(node))
        place = Place(file, span_of(node)[0])
        self._add(Statement(place, name_defined_by(node), binds, tuple(sorted(uses))), code)
        self.definitions.add(file, node, code, uses)
        self.mentioned.update(name.split(".")[0] for name in references.names_mentioned(code))

    def _parse(self, text: str) -> Iterator[ast.stmt | tuple[Piece, Exception]]:
        if self.python2:
            from grader.running.source.python2 import statements

            nodes = statements(text)
        else:
            nodes = recover(text)
        for node in nodes:
            yield from [node] if isinstance(node, tuple) else one_import_each(node)

    def _add(self, statement: Statement, code: CodeType | None) -> None:
        self.compiled[statement.place.file].append((len(self.statements), code, statement.defines))
        self.statements.append(statement)

    def _add_broken(
        self, file: str, lines: tuple[int, int], defines: tuple[str, ...], error: Exception
    ) -> None:
        first, last = lines
        self._add(Statement(Place(file, first), defines, binds=True, uses=()), None)
        line = max(first, min(last, getattr(error, "lineno", None) or first))
        message = str(getattr(error, "msg", error))[:300]
        self.syntax_errors.append(
            FailedStatement(Place(file, line), defines, type(error).__name__, message)
        )
        text = "\n".join(self.texts[file].split("\n")[first - 1 : last])
        for name in defines:
            self.definitions.add_broken(name, file, lines, text)


def _decode(file: str, source: bytes) -> str:
    try:
        return decode_source(source)
    except (SyntaxError, UnicodeError, LookupError) as error:
        before = source[: getattr(error, "start", 0)]
        line = len(re.split(rb"\r\n|\r|\n", before))
        raise Undecodable(
            f"Python cannot read {file}: line {line} is not valid text ({error}). "
            "Save the file with the UTF-8 encoding."
        ) from None
