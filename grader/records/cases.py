"""What code is asked to do."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Case:
    """One call. It tells nothing of the answer, so a worker may hold it."""

    arguments: bytes  # a pickled tuple, from which each call gets a fresh copy
    written: tuple[str, ...]  # each argument as Python source
    size: int  # a smaller case makes a better example
