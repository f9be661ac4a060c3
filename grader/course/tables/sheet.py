"""Tables as spreadsheets save them, and the numbers in their cells."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.errors import Fault

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TITLE_ROWS = 20
_SAVE_AGAIN = 'Save it as "CSV UTF-8" and try again.'


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]  # by line number, each as wide as the header

    def column(self, *names: str) -> int | None:
        """The first column that has one of these headings."""
        headings = [heading(cell) for cell in self.header]
        return next((headings.index(h) for h in map(heading, names) if h in headings), None)

    def fault(self, line: int, message: str) -> Fault:
        return Fault(f"{self.path}, line {line}: {message}")


def heading(text: str) -> str:
    """A heading without the differences that typing makes."""
    return " ".join(text.replace("_", " ").casefold().split())


def text_at(cells: list[str], column: int | None) -> str:
    return "" if column is None else cells[column].strip()


def number(text: str) -> float | None:
    """A number with either decimal mark. None for anything else, such as the ambiguous 1,000."""
    text = text.strip()
    if re.fullmatch(r"\d{1,3}(?:([,. \xa0])\d{3})+(?!\1)[.,]\d+", text):
        text = re.sub(r"\D(?=.*\D)", "", text)
    elif not re.fullmatch(r"\d+|\d*[.,]\d+", text) or re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return None
    return float(text.replace(",", "."))


def read_sheet(path: Path, is_header: Callable[[set[str]], bool], expected: str) -> Sheet:
    """The table below the first row whose headings fit, whatever separates the cells."""
    text = _text(path)
    for delimiter in ",;\t":
        top = islice(_rows(path, text, delimiter, strict=False), _TITLE_ROWS)
        for start, header in top:
            if is_header(set(map(heading, header))):
                body = "".join(islice(io.StringIO(text, newline=""), start, None))
                return _sheet(path, header, _rows(path, body, delimiter, True, start))
    raise Fault(f"{path} has no row of headings that is recognised. {expected}")


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
        if data.startswith(_WORKBOOKS):
            raise Fault(f"{path} is a workbook or a zip, not a CSV file. {_SAVE_AGAIN}")
        return data.decode(json.detect_encoding(data))  # Blackboard exports UTF-16
    except OSError as error:
        raise Fault(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise Fault(f"{path} is not in the UTF-8 encoding. {_SAVE_AGAIN}") from None


def _rows(
    path: Path, text: str, delimiter: str, strict: bool, skipped: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the number of its last line."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    line = skipped
    try:
        for cells in reader:
            line = skipped + reader.line_num
            if "".join(cells).strip():
                yield line, cells
    except csv.Error as error:
        if strict:
            raise Fault(f"{path}, line {line + 1}: {error}. Check its quotation marks.") from None


def _sheet(path: Path, header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Sheet:
    while not header[-1].strip():
        header.pop()
    width = len(header)
    sheet = Sheet(path, [cell.strip() for cell in header], {})
    for line, cells in rows:
        if "".join(cells[width:]).strip():
            raise sheet.fault(
                line, "there are more cells than headings. Put quotes around text with commas."
            )
        if cells[:width] != header:
            sheet.rows[line] = cells[:width] + [""] * (width - len(cells))
    return sheet
