"""The smallest failing call as plain text, for the terminal and for feedback inside a file."""

import textwrap
from collections.abc import Iterator

from grader.records.figure_data import FigureData
from grader.records.results import Example
from grader.records.showing import Shown, shorten
from grader.records.text import graph_in_words, one_line

_WIDTH = 96
_MAX_ROWS = 8


def example_lines(example: Example) -> Iterator[str]:
    yield "Smallest failing call:"
    for name, value in example["arguments"]:
        yield f"    {name} = {one_line(shorten(value, 600))}"
    yield f"  expected: {_joined(example['expected'])}"
    yield f"  yours:    {_joined(example['actual'])}"
    yield from wrapped(example["difference"])
    if example["printed"]:
        yield f"It printed: {one_line(shorten(example['printed'].strip(), 200))}"
    for figure in example["explanation"]:
        yield from _figure(figure)


def _figure(figure: FigureData) -> list[str]:
    if figure["kind"] == "table":
        if len(figure["rows"]) > _MAX_ROWS:
            return []
        rows = [figure["header"], *figure["rows"]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
        table = ("    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return [*wrapped(figure["caption"]), *table]
    if figure["kind"] == "graph":
        return wrapped(f"Graph: {graph_in_words(figure)}")
    return wrapped(figure["text"] if figure["kind"] == "text" else figure["description"])


def _joined(shown: Shown) -> str:
    return one_line(shown["before"] + shown["differs"] + shown["after"])


def wrapped(text: str) -> list[str]:
    return textwrap.wrap(one_line(text), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
