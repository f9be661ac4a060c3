"""The standard library's names and keywords that are new since Python 3.10."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from grader.grading.feedback.versions.added import ADDED
from grader.grading.feedback.versions.need import Need
from grader.records.observations import Raised
from grader.records.settings import PythonVersion

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +([\w.]+) +)?import\b *(\([\w\s,]*|[\w., *]*)", re.MULTILINE
)
_IMPORTED = re.compile(r"(\*|[\w.]+)(?:\s+as\s+(\w+))?")
_OWN = re.compile(r"\b(?:def|class) +(\w+)|^[ \t]*(\w+) *=(?!=)", re.MULTILINE)
_DOTTED = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.\w+){0,3}")
_METHOD_CALL = re.compile(r"\.(\w+)\(")
_IN_CALL = re.compile(r"\b(\w+) *=(?!=)|[][(){}]")
_NO_ATTRIBUTE = re.compile(r"'(?:\w+\.)*(\w+)' object has no attribute '(\w+)'")
_WORD = re.compile(r"\w+")
_LONGEST_CALL, _MOST_MARKS = 500, 24

_VERSIONS = {name: version for version, names in ADDED.items() for name in names.split()}
_WITH_NEW_KEYWORDS = {name.partition("(")[0] for name in _VERSIONS if "(" in name}
_TELLING_WORDS = {name.replace("(", ".").rpartition(".")[2].rstrip("=)") for name in _VERSIONS}


def needs(code: str, own_modules: set[str]) -> Iterator[Need]:
    """`code` has no strings or comments."""
    if _TELLING_WORDS.isdisjoint(_WORD.findall(code)):
        return  # as for most files, so it is worth the saving
    meanings: dict[str, str] = {}  # of the names that are imported
    starred = {"builtins"}
    for statement in _IMPORT.finditer(code):
        for item in _IMPORTED.finditer(code, *statement.span(2)):
            name = f"{statement[1]}.{item[1]}" if statement[1] else item[1]
            if name.partition(".")[0] in own_modules:
                continue
            yield from _named(item.start(), name)
            if item[1] == "*":
                starred.add(statement[1])
            elif item[2] or statement[1]:
                meanings[item[2] or item[1]] = name
            else:
                meanings[name.partition(".")[0]] = name.partition(".")[0]
    own = {function or variable for function, variable in _OWN.findall(code)}
    starred &= _modules()  # only these can give a new name
    for use in _DOTTED.finditer(code):
        first, dot, rest = use[0].partition(".")
        if first in meanings:
            names = [meanings[first] + dot + rest]
        elif first in own:
            continue
        else:
            names = [f"{module}.{use[0]}" for module in sorted(starred)]
        for name in names:
            yield from _named(use.start(), name)
            yield from _keywords(code, use.end(), name)
    modules = starred | {name.partition(".")[0] for name in meanings.values()}
    for call in _METHOD_CALL.finditer(code):
        method = _methods_with_new_keywords().get(call[1], "")
        if method and call[1] not in own and method.partition(".")[0] in modules:
            yield from _keywords(code, call.end() - 1, method)


def missing_method(error: Raised) -> tuple[PythonVersion, str] | None:
    """Reading cannot tell a value's class, but Python's own message does."""
    if error.name == "AttributeError" and (found := _NO_ATTRIBUTE.match(error.message)):
        for name, version in _VERSIONS.items():
            if name.endswith(f".{found[1]}.{found[2]}"):
                return version, f"{found[1]}.{found[2]}"
    return None


def _named(at: int, name: str) -> Iterator[Need]:
    while name and name not in _VERSIONS:
        name = name.rpartition(".")[0]
    if name:
        yield Need(at, _VERSIONS[name], name.removeprefix("builtins."))


def _keywords(code: str, at: int, function: str) -> Iterator[Need]:
    if function not in _WITH_NEW_KEYWORDS or not code.startswith("(", at):
        return
    depth = 0
    for mark in islice(_IN_CALL.finditer(code, at, at + _LONGEST_CALL), _MOST_MARKS):
        if not mark[1]:
            depth += 1 if mark[0] in "([{" else -1
        elif depth == 1 and (version := _VERSIONS.get(f"{function}({mark[1]}=)")):
            yield Need(mark.start(), version, f"{mark[1]}= in {function.removeprefix('builtins.')}")
        if depth == 0:
            return


@cache
def _modules() -> set[str]:
    return {name.rpartition(".")[0] for name in _VERSIONS}


@cache
def _methods_with_new_keywords() -> dict[str, str]:
    names = sorted(_WITH_NEW_KEYWORDS, reverse=True)
    return {name.rpartition(".")[2]: name for name in names if name.count(".") == 2}
