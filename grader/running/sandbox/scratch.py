"""A worker's private folder: filled before it starts, measured as it runs, emptied after."""

import errno
import os
from itertools import count
from pathlib import Path

MAX_BYTES = 16 * 2**20
MAX_ENTRIES = 500


class Scratch:
    def __init__(self, path: Path) -> None:
        path.mkdir()
        self.path = str(path)
        self.given_bytes = self.given_entries = 0

    def fill(self, files: dict[str, bytes]) -> None:
        """Adds files, which do not count towards the limits."""
        for name, content in files.items():
            path = os.path.join(self.path, name)
            try:
                if "/" in name:
                    os.makedirs(os.path.dirname(path), exist_ok=True)
                with open(path, "wb", buffering=0) as file:
                    file.write(content)
            except OSError as error:  # an archive can hold names that no disk takes
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise
            self.given_bytes += len(content)
            self.given_entries += name.count("/") + 1

    def is_overfull(self) -> bool:
        room, entries = MAX_BYTES + self.given_bytes, MAX_ENTRIES + self.given_entries
        folders = [self.path]
        try:
            while folders:
                with os.scandir(folders.pop()) as found:
                    for entry in found:
                        entries -= 1
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
                        else:
                            room -= entry.stat(follow_symlinks=False).st_size
                        if room < 0 or entries < 0:
                            return True
        except FileNotFoundError:  # removed while it was being counted
            return False
        except OSError:  # what cannot be measured is taken to be too much
            return True
        return False

    def empty(self) -> None:
        """Unlike shutil.rmtree, this copes with any depth and with folders that deny reading."""
        self.given_bytes = self.given_entries = 0
        fresh_names = (os.path.join(self.path, f"{os.urandom(4).hex()}{n}") for n in count())
        while entries := list(os.scandir(self.path)):
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry.path)
                    continue
                os.chmod(entry.path, 0o700)
                for inner in list(os.scandir(entry.path)):
                    if inner.is_dir(follow_symlinks=False):
                        os.chmod(inner.path, 0o700)
                    os.rename(inner.path, next(fresh_names))
                os.rmdir(entry.path)
