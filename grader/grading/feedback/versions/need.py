"""One use of something that older Pythons lack."""

from typing import NamedTuple

from grader.records.settings import PythonVersion


class Need(NamedTuple):
    at: int  # an offset in the file's text
    version: PythonVersion
    what: str  # as in "Line 3 uses ..."
    is_syntax: bool = False  # whether an older Python cannot even compile it
