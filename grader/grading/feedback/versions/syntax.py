"""The syntax that is new since Python 3.10, in code that has no strings or comments."""

import re
from collections.abc import Iterator

from grader.grading.feedback.versions.need import Need

_GENERIC = r"^[ \t]*(?:(?:async )?def|class|type) +\w+ *\["
_EXCEPTION = r"(?:\w+\.)*[A-Z]\w*"  # `except ValueError, e:` is Python 2
_BEFORE_A_LIST = ("return", "yield", "in", "if", "else", "and", "or", "not", "case", "assert")
_INDEX = r"\[(?<=[\w)\]]\[)" + "".join(rf"(?<!\b{word}\[)" for word in _BEFORE_A_LIST)
_FORMS = [
    (re.compile(pattern, re.MULTILINE), version, what)
    for pattern, version, what in (
        (r"^[ \t]*except *\*", (3, 11), "except*"),
        (rf"{_INDEX}(?:[^][(){{}}\n]{{0,80}},)? *\*", (3, 11), "* in an index"),
        (r"\*\w+ *: *\*\w", (3, 11), "* in an annotation"),
        (r"^[ \t]*type +\w+ *=", (3, 12), "a type statement"),
        (_GENERIC, (3, 12), "type parameters in square brackets"),
        (rf"{_GENERIC}[^][=]{{0,200}}=", (3, 13), "a default for a type parameter"),
        (
            rf"^[ \t]*except\b[ *]*{_EXCEPTION}(?: *, *{_EXCEPTION})+ *:",
            (3, 14),
            "several exceptions with no brackets around them",
        ),
    )
]
_TOP_LEVEL = re.compile(r"^(?=[^\s)\]}])", re.MULTILINE)
_CLASS = re.compile(r"class +(\w+)[^:]{0,500}:\s*?(?:\n([ \t]+)\S|\S)")
_DEF = r"(?:async )?def +\w+ *\((?:[^()]|\([^()]{0,200}\)){0,1000}\)[^:\n]{0,200}"
_ANNOTATION = re.compile(r"(?::|->)((?:[^][=,:]|\[[^=:]{0,200}\])*)")
_HEADER = re.compile(rf"^([ \t]*)({_DEF}|\w+ *:[^=\n]{{1,200}})", re.MULTILINE)
_KEYWORD = re.compile(r"(?:else|try|finally|except|lambda)\b")
_IMPORT = re.compile(r"^(?:import|from) [^\n]*", re.MULTILINE)
_NAME = re.compile(r"(?<![\w.])\w+")


def needs(code: str) -> Iterator[Need]:
    for pattern, version, what in _FORMS:
        for found in pattern.finditer(code):
            yield Need(found.start(), version, what, is_syntax=True)
    if "class " in code:
        yield from _early_annotations(code)


def _early_annotations(code: str) -> Iterator[Need]:
    """Before 3.14 an annotation is evaluated at once, so it cannot name a class yet to be made."""
    imported = set(_NAME.findall(" ".join(_IMPORT.findall(code))))
    if {"__future__", "annotations"} <= imported:
        return
    starts = [found.start() for found in _TOP_LEVEL.finditer(code)]
    blocks = list(zip(starts, [*starts[1:], len(code)], strict=False))
    classes = {start: found for start, end in blocks if (found := _CLASS.match(code, start, end))}
    unmade = {found[1] for found in classes.values()} - imported
    for start, end in blocks:
        made = classes.get(start)
        for header in _HEADER.finditer(code, start, end) if unmade else ():
            runs_now = header[1] == (made[2] if made else "") and not _KEYWORD.match(header[2])
            annotations = " ".join(_ANNOTATION.findall(header[2])) if runs_now else ""
            for name in sorted(unmade.intersection(_NAME.findall(annotations))):
                what = f"{name} in an annotation, unquoted, before that class is complete"
                yield Need(header.start(), (3, 14), what)
        if made:
            unmade.discard(made[1])
