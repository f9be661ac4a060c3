"""What a student's file seems to define and import.

These are patterns over bytes, because only a confined worker may parse a student's Python.
They choose files and never decide a grade.
"""

import re
from collections.abc import Collection, Iterator

_PROSE = re.compile(rb'""".*?"""|\'\'\'.*?\'\'\'|"[^"\n]*"|\'[^\'\n]*\'|#[^\n]*', re.S)
_DEFINITION = re.compile(rb"\n(?:def[ \t]+([\w\x80-\xff]+)|([\w\x80-\xff]+)[ \t]*=(?!=))")
_NEXT_STATEMENT = re.compile(rb"\n[^\s)]")
_BODY = re.compile(rb"\)[ \t]*(?:->[^:\n]{0,200})?:")
_STUB = re.compile(rb"(?:pass|\.\.\.|return(?: \w+)?|raise NotImplemented.*)?")
_IMPORT = re.compile(
    rb"[\n;:][ \t]*(?:from[ \t]+([\w.]{1,200})[ \t]+import\b[ \t]*(\([\w\s,]*|[\w \t,]*)"
    rb"|import[ \t]+([\w. \t,]+))"
)
_RUN = re.compile(rb"(?:%run |'run', ')[^\n]{0,100}?(\w+)\.(?:py|ipynb)\b")


def code_of(data: bytes) -> bytes:
    """The text that the other functions here search: no comments, strings or UTF-16 padding."""
    text = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\r", b"\n")
    return b"\n" + _PROSE.sub(b"", text)


def definitions(code: bytes, functions: Collection[str]) -> dict[str, bool]:
    """For each of the functions that is defined, whether it is more than a stub."""
    names = {name.encode() for name in functions}
    return {
        name.decode(): not _is_stub(code, found.end())
        for found in _DEFINITION.finditer(code)
        if (name := found[1] or found[2]) in names
    }


def _is_stub(code: bytes, start: int) -> bool:
    following = _NEXT_STATEMENT.search(code, start)
    end = following.start() if following else len(code)
    body = _BODY.search(code, start, end)
    return bool(body and _STUB.fullmatch(code[body.end() : end].strip()))


def imports(code: bytes) -> Iterator[str]:
    """Every dotted name that might be a module which the code imports."""
    for origin, members, plain in _IMPORT.findall(code):
        names = [
            part.split()[0] for part in (members or plain).strip(b"(").split(b",") if part.split()
        ]
        prefix = origin + b"." if origin.strip(b".") else origin
        yield from (name.decode() for name in [origin, *(prefix + n for n in names)] if name)


def scripts_run(data: bytes) -> list[str]:
    """The modules that a notebook runs with `%run`, in any of the forms that it is exported in."""
    return [name.decode() for name in _RUN.findall(data)]


def borrows_from(code: bytes) -> set[str]:
    """The modules whose names the code takes as its own, with `from`."""
    return {origin.decode() for origin, _, _ in _IMPORT.findall(code) if origin}
