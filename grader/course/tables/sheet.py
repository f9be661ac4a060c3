"""Tables as spreadsheets save them, and the numbers in their cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from grader.course.tables.workbook import NumberedRow, worksheets
from grader.errors import Fault

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TITLE_ROWS = 20
# What an LMS exports, and what Excel saves as "CSV" in each part of the world.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5hkscs"),
)

# Is given a row's headings, and the cells of the row below it.
IsHeader = Callable[[set[str], list[str]], bool]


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


def read_sheet(path: Path, is_header: IsHeader, expected: str) -> Sheet:
    """The table below the first row whose headings fit, however the file was saved."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Fault(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if data.startswith(_WORKBOOKS):
        sheet = _from_workbook(path, data, is_header)
    else:
        sheet = _from_text(path, _decoded(path, data), is_header)
    if sheet is None:
        raise Fault(f"{path} has no row of headings that is recognised. {expected}")
    return sheet


def _from_workbook(path: Path, data: bytes, is_header: IsHeader) -> Sheet | None:
    sheets = []
    for rows in worksheets(path, data):
        if found := _header_among(rows, is_header):
            start, header = found
            sheets.append(_sheet(path, header, (row for row in rows if row[0] > start)))
    if len(sheets) > 1:
        raise Fault(f"{path} has {len(sheets)} sheets that could be meant. Save one by itself.")
    return sheets[0] if sheets else None


def _from_text(path: Path, text: str, is_header: IsHeader) -> Sheet | None:
    for delimiter in ",;\t":
        if found := _header_among(_rows(path, text, delimiter, strict=False), is_header):
            start, header = found
            body = "".join(islice(io.StringIO(text, newline=""), start, None))
            return _sheet(path, header, _rows(path, body, delimiter, True, start))
    return None


def _header_among(rows: Iterable[NumberedRow], is_header: IsHeader) -> NumberedRow | None:
    top: list[NumberedRow] = [*islice(rows, _TITLE_ROWS), (0, [])]
    for (line, cells), (_, below) in pairwise(top):
        if is_header(set(map(heading, cells)), below):
            return line, cells
    return None


def _decoded(path: Path, data: bytes) -> str:
    import chardet

    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        return data.decode(guess["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise Fault(f'{path} cannot be read as text. Save it as "CSV UTF-8".') from None


def _rows(
    path: Path, text: str, delimiter: str, strict: bool, skipped: int = 0
) -> Iterator[NumberedRow]:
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


def _sheet(path: Path, header: list[str], rows: Iterable[NumberedRow]) -> Sheet:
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
