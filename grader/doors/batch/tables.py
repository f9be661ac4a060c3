"""Writes the tables that a TA may have edited by hand, and keeps a copy of any that was."""

import hashlib
from itertools import count

from grader.course.store.database import Store
from grader.files import write_atomically
from grader.records.notices import Notice, for_staff


class GuardedTables:
    def __init__(self, store: Store) -> None:
        self._store, self._out = store, store.path.parent
        self.notices: list[Notice] = []

    def write(self, name: str, content: bytes) -> None:
        ours = self._keep_if_edited(name, content)
        # Both count as ours, so that a run that is killed here is not taken for an edit.
        digests = {name: [*ours, _digest(content)]}
        self._store.save_published(self._store.published() | digests)
        write_atomically(self._out / name, content)

    def remove(self, name: str) -> None:
        self._keep_if_edited(name, None)
        (self._out / name).unlink(missing_ok=True)

    def _keep_if_edited(self, name: str, new: bytes | None) -> list[str]:
        """Gives the digest of the file that is there, if it is as we wrote it."""
        path = self._out / name
        if not path.is_file():
            return []
        found, known = path.read_bytes(), self._store.published().get(name)
        if found == new or _digest(found) in (known or ()):
            return [_digest(found)]
        copies = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
        copy = next(each for each in copies if not each.exists())
        write_atomically(copy, found)
        was = "was" if known else "may have been"  # labgrader 0.1.0 kept no digests
        text = (
            f"{name} {was} edited by hand, and is kept as {copy.name}. Its edits are not in the "
            "new files: to change a grade, use --adjustments."
        )
        self.notices.append(for_staff("edited-file-kept", text))
        return []


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
