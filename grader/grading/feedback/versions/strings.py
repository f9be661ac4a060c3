"""Tells code from strings and comments as the newest Python does, and notes what is new in them."""

import re

from grader.grading.feedback.versions.need import Need

_QUOTE = r"""(?P<quote>'''|\"\"\"|'|")"""
_PROSE = re.compile(rf"(?=[#'\"])(?:#[^\n]*|{_QUOTE})")
_IN_FIELD = re.compile(rf"#[^\n]*|{_QUOTE}|[][(){{}}:]")
_PREFIX = re.compile(r"(?<!\w)(?:r?([ft])|([ft])r)\Z", re.I)
_QUOTES = ("'''", '"""', "'", '"')
_IN_PLAIN = {q: re.compile(rf"\\.|{q}" + ("|\n" if len(q) == 1 else ""), re.S) for q in _QUOTES}
_IN_FORMATTED = {q: re.compile(rf"\\[^{{}}]|[{{}}\n]|{q}") for q in _QUOTES}
_VISIBLE = re.compile(r"[^\n]+")
_DEEPEST = 10
_MOST_BROKEN = 20  # each may be followed to the end of the file


class _Unclosed(Exception):
    """A string that no Python could read."""


class Strings:
    """`code` is the text with comments and strings blanked out, apart from f-strings' fields."""

    def __init__(self, text: str) -> None:
        self.needs: list[Need] = []
        self._text = text
        self._blanks: list[tuple[int, int]] = []
        self._scan()
        parts, done = [], 0
        for start, end in self._blanks:
            parts += [text[done:start], _VISIBLE.sub(_spaces, text[start:end])]
            done = end
        self.code = "".join(parts) + text[done:]

    def _scan(self) -> None:
        at = broken = 0
        while found := _PROSE.search(self._text, at):
            needs, blanks = len(self.needs), len(self._blanks)
            try:
                at = self._prose(found, 0)
            except _Unclosed:
                del self.needs[needs:], self._blanks[blanks:]
                broken += 1
                line_end = self._text.find("\n", found.end())
                at = len(self._text) if line_end < 0 or broken > _MOST_BROKEN else line_end
                self._blanks.append((found.start(), at))

    def _prose(self, found: re.Match[str], depth: int) -> int:
        """Gives the end of this comment or string."""
        quote, start = found["quote"], found.start()
        if not quote:
            self._blanks.append(found.span())
            return found.end()
        if prefix := _PREFIX.search(self._text, max(start - 2, 0), start):
            if (prefix[1] or prefix[2]).lower() == "t":
                self.needs.append(Need(start, (3, 14), "a t-string", is_syntax=True))
            return self._formatted(found.end(), quote, depth, until=quote)
        for mark in _IN_PLAIN[quote].finditer(self._text, found.end()):
            if mark[0] == quote:
                self._blanks.append((found.end(), mark.start()))
                return mark.end()
            if mark[0] == "\n":
                break
        raise _Unclosed

    def _formatted(self, at: int, quote: str, depth: int, until: str) -> int:
        """Reads an f-string's text to its quote, or a format to its closing brace."""
        start = at
        while depth < _DEEPEST and (mark := _IN_FORMATTED[quote].search(self._text, at)):
            at = mark.end()
            if mark[0] == until:
                self._blanks.append((start, mark.start()))
                return at
            if mark[0] == quote or (mark[0] == "\n" and len(quote) == 1):
                break
            if mark[0] == "{" and until == quote and self._text.startswith("{", at):
                at += 1
            elif mark[0] == "{":
                self._blanks.append((start, mark.start()))
                start = at = self._field(at, quote, depth + 1)
        raise _Unclosed

    def _field(self, start: int, quote: str, depth: int) -> int:
        at, brackets, has_comment = start, 0, False
        while (mark := _IN_FIELD.search(self._text, at)) and brackets >= 0:
            at = mark.end()
            if mark["quote"] or mark[0][0] == "#":
                has_comment = has_comment or not mark["quote"]
                at = self._prose(mark, depth)
            elif brackets == 0 and mark[0] in "}:":
                if what := _new_in_field(self._text[start : mark.start()], quote, has_comment):
                    self.needs.append(Need(start, (3, 12), what, is_syntax=True))
                return at if mark[0] == "}" else self._formatted(at, quote, depth, until="}")
            elif mark[0] != ":":
                brackets += 1 if mark[0] in "([{" else -1
        raise _Unclosed


def _new_in_field(field: str, quote: str, has_comment: bool) -> str | None:
    if has_comment:
        return "a comment inside an f-string's braces"
    if quote in field:
        return "an f-string's own kind of quote inside its braces"
    if "\\" in field:
        return "a backslash inside an f-string's braces"
    if "\n" in field and len(quote) == 1:
        return "a line break inside an f-string's braces"
    return None


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
