"""Writing files so that a reader, or the next run, never finds half of one."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

PARTIAL = ".partial"


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    partial = f"{path}.{os.getpid()}{PARTIAL}"
    try:
        with open(partial, "wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        os.replace(partial, path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError):
            error.filename = str(path)
        raise
