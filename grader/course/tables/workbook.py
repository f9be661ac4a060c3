"""The cells of an Excel workbook, as the text that a CSV file would hold."""

import io
import warnings
from datetime import datetime
from pathlib import Path

from grader.errors import Fault

NumberedRow = tuple[int, list[str]]


def worksheets(path: Path, data: bytes) -> list[list[NumberedRow]]:
    """For each visible worksheet, the rows that hold anything."""
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are about styles that it would not save
            book = load_workbook(io.BytesIO(data), data_only=True)
    except Exception:  # a damaged file can fail in the zip, in the XML or in openpyxl
        raise Fault(
            f"{path} is not a workbook that can be read. "
            'Save it as .xlsx with no password, or as "CSV UTF-8".'
        ) from None
    found = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            rows = ([_text(cell.value, cell.number_format) for cell in row] for row in sheet.rows)
            found.append([(n, cells) for n, cells in enumerate(rows, 1) if "".join(cells).strip()])
    return found


def _text(value: object, shown_as: str) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        # A day that is shown without a time lasts to its end, as it does when typed.
        has_time = "h" in shown_as.lower() or value.hour or value.minute
        return value.isoformat(" ", "minutes") if has_time else value.date().isoformat()
    if isinstance(value, int | float) and "%" in shown_as:
        return f"{value * 100:.15g}%"  # or else 85% would be a score of 0.85
    return f"{value:.15g}" if isinstance(value, float) else str(value)
