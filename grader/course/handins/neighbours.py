"""The modules that a file imports from a folder which it shares with other people's files."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from grader.course.handins import limits, scan
from grader.course.handins.entries import Entry
from grader.course.handins.limits import Unreadable
from grader.course.handins.programs import Program, is_provided, load
from grader.course.handins.submission import Wanted


class Neighbours:
    """A folder's modules, each read once however many files import it."""

    def __init__(self, entries: list[Entry], wanted: Wanted) -> None:
        self._wanted = wanted
        self._listings = {"": {entry.name: entry for entry in entries}}
        self._helpers: dict[str, Program | None] = {}

    def imported_by(self, main: Program) -> list[Program]:
        """Its helpers and theirs. A file that defines the lab's functions is nobody's helper."""
        found = {main.path: main}
        pending = [main]
        while pending and len(found) < limits.ENTRIES:
            for path in _module_paths(pending.pop()):
                if path not in found and (helper := self._helper(path)):
                    found[path] = helper
                    pending.append(helper)
        return [program for program in found.values() if program is not main]

    def entry(self, path: str) -> Entry | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._listings:
            parent = self.entry(folder)
            children = parent.children() if parent and parent.children else []
            self._listings[folder] = {child.name: child for child in children}
        return self._listings[folder].get(name)

    def _helper(self, path: str) -> Program | None:
        if path not in self._helpers:
            self._helpers[path] = None
            with suppress(Unreadable):  # the import then fails, which grading reports
                if (entry := self.entry(path)) and not is_provided(path, self._wanted):
                    program = load(entry.renamed(path), self._wanted)
                    self._helpers[path] = None if program.defined else program
        return self._helpers[path]


def _module_paths(program: Program) -> Iterator[str]:
    """The files that the program's imports could load."""
    for module in scan.imports(program.code):
        name = module.lstrip(".")
        dots = len(module) - len(name)
        path = posixpath.normpath(program.folder + "../" * (dots - 1)) if dots else ""
        for part in name.split(".")[: limits.FOLDER_DEPTH]:
            path = f"{path}/{part}".removeprefix("./").lstrip("/")
            if path.count("/") < limits.FOLDER_DEPTH:
                yield from (f"{path}.py", f"{path}/__init__.py")
