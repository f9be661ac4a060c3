"""Names the file of each student's report."""

import re
import unicodedata
from collections.abc import Iterable

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class ReportNames:
    """Gives out names that are safe on every system, and that differ in more than letter case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {report.casefold() for report in taken}

    def new(self, student: str) -> str:
        stem = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", student))[:50].lstrip(".-")
        if not stem or _RESERVED_ON_WINDOWS.match(stem):
            stem = f"_{stem}"
        report, number = f"reports/{stem}.html", 1
        while report.casefold() in self._taken:
            number += 1
            report = f"reports/{stem}~{number}.html"
        self._taken.add(report.casefold())
        return report
