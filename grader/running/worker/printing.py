"""Catches what a student's code prints."""

import builtins
import io
import sys
from typing import Any

globals()["__builtins__"] = dict(vars(builtins))

MAX_PRINTED = 2000


class Printed(io.RawIOBase):
    """Takes the place of standard output and error, and keeps only the start of it."""

    def __init__(self) -> None:
        self.kept = b""
        self.stream = io.TextIOWrapper(
            io.BufferedWriter(self), "utf-8", "backslashreplace", newline="\n"
        )
        sys.stdout = sys.stderr = self.stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: MAX_PRINTED + 1 - len(self.kept)])
        return len(data)

    def take(self) -> str:
        """What has been printed since it was last taken."""
        try:
            self.stream.flush()
        except ValueError:  # the student closed it
            return ""
        kept, self.kept = self.kept, b""
        text = kept[:MAX_PRINTED].decode(errors="replace")
        return f"{text}…" if len(kept) > MAX_PRINTED else text
