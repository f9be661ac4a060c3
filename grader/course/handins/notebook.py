"""A Jupyter notebook's code as a script."""

import json
import re

from grader.course.handins.limits import RefusedFile

_LINE_MAGIC = re.compile(r"^([ \t]*)(?=%{1,2}[A-Za-z]|![^=]|\?|[\w.]+\?{1,2}[ \t]*$)", re.M)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|(?:write)?file .*\.py\b)")


def script_of(name: str, data: bytes) -> bytes:
    try:
        cells = json.loads(data)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise RefusedFile(f"{name} is damaged, or is not a Jupyter notebook.") from None
    python = [source for source in sources if not _OTHER_LANGUAGE.match(source)]
    script = "\n\n\n".join(_LINE_MAGIC.sub(_without_magic, source) for source in python)
    return f"{script}\n".encode(errors="replace")


def _without_magic(found: re.Match[str]) -> str:
    """An indented magic may be the whole of a block, which then needs a statement."""
    return f"{found[1]}pass  # " if found[1] else "# "
