"""One result as terminal text. It needs no library, because the kit uses it too."""

import os
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

from grader.records.results import CREDITED, Example, FunctionResult, Result, first_to_fix
from grader.records.showing import Shown, shorten
from grader.records.text import LABELS, graph_in_words, one_line

_COLOURS = {"passed": "32", "carried": "36", "missing": "2", "bold": "1", "warning": "33"}
_PLAIN = str.maketrans({"→": "->", "←": "<-", "…": "...", "×": "x", "·": "*", "−": "-"})  # noqa: RUF001
_WIDTH = 96
_MAX_ROWS = 8


def say(text: str = "", error: bool = False) -> None:
    """Prints on any console, whatever it can encode."""
    stream = sys.stderr if error else sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_PLAIN)
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def has_colour() -> bool:
    understands = sys.platform != "win32" or "WT_SESSION" in os.environ
    is_idle = "idlelib" in type(sys.stdout).__module__
    return sys.stdout.isatty() and understands and not is_idle and not os.environ.get("NO_COLOR")


def summary(result: Result, colour: bool) -> str:
    """A line for each function, then all about the one to fix next."""

    def paint(text: str, style: str) -> str:
        return f"\x1b[{_COLOURS.get(style, '31')}m{text}\x1b[0m" if colour else text

    if result["problem"]:
        return "\n".join(_wrapped(result["problem"]))
    lines = []
    width = max(len(function["name"]) for function in result["functions"])
    for function in result["functions"]:
        status = paint(f"{LABELS[function['status']]:9}", function["status"])
        points = f"{function['score']:g}/{function['max_score']:g}"
        remark = shorten(one_line(_remark(function)), 100)
        lines.append(f"  {status}  {function['name']:{width}}  {points:>8}  {remark}".rstrip())
    lines += ["", paint(f"Score: {result['score']:g} of {result['max_score']:g}", "bold")]
    for warning in result["warnings"]:
        lines += (paint(line, "warning") for line in _wrapped(f"Warning: {warning}"))
    if first := first_to_fix(result):
        lines += ["", paint(f"Fix next: {first['name']}", "bold"), details(first)]
    return "\n".join(lines)


def details(function: FunctionResult) -> str:
    lines = _wrapped(function["summary"])
    if failed := [check["name"] for check in function["checks"] if not check["passed"]]:
        lines += _wrapped(f"Failed checks: {'; '.join(failed)}")
    if function["example"]:
        lines += _example(function["example"])
    for code in function["code"]:
        if number := code["marked_line"]:
            line = code["text"].split("\n")[number - code["first_line"]].strip()
            lines.append(one_line(f"Line {number} of {code['file']}: {line}"))
    if function["hint"]:
        lines += _wrapped(f"Hint: {function['hint']}")
    for note in function["notes"]:
        lines += _wrapped(f"Note: {note}")
    return textwrap.indent("\n".join(lines), "  ")


def _remark(function: FunctionResult) -> str:
    if function["helpers"] and function["status"] != "passed":
        return f"relies on {', '.join(function['helpers'])}"
    if function["status"] in CREDITED:
        return " ".join(note.partition(". ")[0].rstrip(".") + "." for note in function["notes"])
    return ""


def _example(example: Example) -> Iterator[str]:
    yield "Smallest failing call:"
    for name, value in example["arguments"]:
        yield f"    {name} = {one_line(shorten(value, 600))}"
    yield f"  expected: {_joined(example['expected'])}"
    yield f"  yours:    {_joined(example['actual'])}"
    yield from _wrapped(example["difference"])
    if example["printed"]:
        yield f"It printed: {one_line(shorten(example['printed'].strip(), 200))}"
    for figure in example["explanation"]:
        yield from _figure(figure)


def _figure(figure: dict[str, Any]) -> list[str]:
    if figure["kind"] == "table":
        if len(figure["rows"]) > _MAX_ROWS:
            return []
        rows = [figure["header"], *figure["rows"]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
        table = ("    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return [*_wrapped(figure["caption"]), *table]
    if figure["kind"] == "graph":
        return _wrapped(f"Graph: {graph_in_words(figure)}")
    return _wrapped(figure.get("text") or figure.get("description", ""))


def _joined(shown: Shown) -> str:
    return one_line(shown["before"] + shown["differs"] + shown["after"])


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(one_line(text), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
