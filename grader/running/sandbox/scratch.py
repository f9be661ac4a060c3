"""A worker's private folder: filled before it starts, measured as it runs, emptied after."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from grader.running.sandbox.held_files import held_by

MAX_BYTES = 16 * 2**20
MAX_ENTRIES = 500
_STATUS_FILE_BYTES = 4096  # room for the one file outside the folder that a worker has open


class Scratch:
    def __init__(self, path: Path) -> None:
        path.mkdir()
        self.path = str(path)
        self.given_bytes = self.given_entries = 0

    def fill(self, files: dict[str, bytes]) -> None:
        """Adds files, which do not count towards the limits."""
        for name, content in files.items():
            try:
                self._add(name, content)
            except OSError as error:  # an archive can hold names that no disk takes
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise
            self.given_bytes += len(content)
            self.given_entries += name.count("/") + 1

    def _add(self, name: str, content: bytes) -> None:
        """Open to all, since a jailed worker is another user. The folder above keeps others out."""
        *folders, file_name = name.split("/")
        path = self.path
        for folder in folders:
            path = os.path.join(path, folder)
            os.makedirs(path, exist_ok=True)
            os.chmod(path, 0o777)
        path = os.path.join(path, file_name)
        with open(path, "wb") as file:
            file.write(content)
        os.chmod(path, 0o666)

    def is_overfull(self, pid: int) -> bool:
        """Counts what lies in the folder, and what this worker holds elsewhere or nameless."""
        most_entries = MAX_ENTRIES + self.given_entries
        try:
            entries = list(islice(self._walk(), most_entries + 1))
        except OSError:  # what cannot be measured is taken to be too much
            return True
        if len(entries) > most_entries:
            return True
        held = held_by(pid, self.path)
        # A file that is only mapped could have any size. But each mapped file is in that state
        # for a moment as Python closes it, so one is let pass.
        if list(held.values()).count(None) > 1:
            return True
        named = (file for file in entries if not stat.S_ISDIR(file.st_mode))
        used = sum(file.st_size for file in named if file.st_ino not in held)
        used += sum(size for size in held.values() if size is not None)
        return used > MAX_BYTES + self.given_bytes + _STATUS_FILE_BYTES

    def _walk(self) -> Iterator[os.stat_result]:
        """Passes over whatever is removed while it is being counted."""
        folders = [self.path]
        while folders:
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(folders.pop()) as found,
            ):
                for entry in found:
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    with suppress(FileNotFoundError):
                        yield entry.stat(follow_symlinks=False)

    def empty(self) -> None:
        """Unlike shutil.rmtree, this copes with any depth and with folders that deny reading."""
        self.given_bytes = self.given_entries = 0
        if not os.access(self.path, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(self.path, 0o700)
        while entries := list(os.scandir(self.path)):
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    self._dissolve(entry.path)
                else:
                    _remove_file(entry.path)

    def _dissolve(self, folder: str) -> None:
        """Moves its content up to the top and removes it, so that no path grows too long."""
        os.chmod(folder, 0o700)
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
            os.rename(entry.path, os.path.join(self.path, os.urandom(8).hex()))
        os.rmdir(folder)


def _remove_file(path: str) -> None:
    try:
        os.unlink(path)
    except PermissionError:  # Windows will not remove a read-only file
        os.chmod(path, 0o600)
        os.unlink(path)
