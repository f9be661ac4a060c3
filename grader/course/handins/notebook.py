"""Reads a Jupyter notebook's file."""

import json
from collections.abc import Iterator
from typing import Any

from grader.course.handins.limits import RefusedFile
from grader.records.cells import Cell, join_cells


def text_of_notebook(name: str, data: bytes) -> bytes:
    """Its code cells as they are, and any other cell in which a function may have been left."""
    try:
        cells = [cell for cell in _cells(json.loads(data)) if cell.is_code or "def " in cell.text]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise RefusedFile(f"{name} is damaged, or is not a Jupyter notebook.") from None
    if not any(cell.text.strip() for cell in cells):
        return b""
    return join_cells(cells).encode(errors="replace")


def _cells(notebook: dict[str, Any]) -> Iterator[Cell]:
    # Before format 4, cells lay in worksheets, and a code cell's text was its "input".
    sheets = notebook.get("worksheets") or [notebook]
    cells = (cell for sheet in sheets for cell in sheet["cells"])
    for number, cell in enumerate(cells, 1):
        text = "".join(cell.get("source") or cell.get("input") or "")
        yield Cell(number, cell["cell_type"] == "code", text)
