"""Dresses the solution as a student's work, for the proof and for `verify`'s mutants."""

import ast
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.authoring.building.secrecy import imported, is_public, refuse_private_imports
from grader.authoring.building.secret_code import SecretCode
from grader.authoring.building.slicing import Slice
from grader.records.suite import Reference
from grader.records.work import Work
from grader.running.source.recovery import recover
from grader.running.source.references import names_bound


@dataclass(frozen=True)
class Cut:
    """One way of cutting a function out of the solution."""

    work: Work
    reference: Reference | None  # the same, as a stand-in


class SolutionAsWork:
    def __init__(self, code: SecretCode) -> None:
        self.code = code
        self.own_data = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for folder in code.exercise.folders
            for path in map(Path, code.files_read())
            if path.is_relative_to(folder) and path.suffix not in (".py", ".toml")
        }
        self.secret_modules = {
            name: file
            for name, file in code.secret_modules().items()
            if file.endswith(".py") and not is_public(name, code.public)
        }
        # A solution that never stands in may use libraries that students cannot.
        self.own_libraries: set[str] = set()

    def cuts(self, part: str) -> list[Cut]:
        """From the narrowest, which gives least away, to the whole file."""
        narrow = self.code.slices[part]
        stands_in = len(self.code.slices) > 1
        if stands_in:
            source = narrow.source(part)
            refuse_private_imports(str(narrow.file), source, self.code.public, relative=False)
        only_others = set().union(*(x.code_names() for x in self.code.slices.values()))
        only_others -= narrow.code_names()
        pieces = (
            narrow,
            narrow.with_set_up(keeping_out=only_others),
            narrow.with_set_up(keeping_out=set()),
            narrow.whole_file(),
        )
        distinct = {piece.source(part): piece for piece in pieces}
        return [
            Cut(self.work(part, piece), self._reference(part, piece) if stands_in else None)
            for piece in distinct.values()
        ]

    def work(self, part: str, piece: Slice) -> Work:
        """With the secret modules and files that it uses, as a student would hand in helpers."""
        source, folder = piece.source(part), ""
        files: dict[str, bytes] = {}
        if any(module.startswith(".") for module in _imports_in(source.encode())):
            package = self.code.references[part].__module__.rpartition(".")[0]
            folder, files = (
                package.replace(".", "/") + "/",
                self._files_of(package.partition(".")[0]),
            )
        main = folder + self.code.settings.file
        files[main] = source.encode()
        waiting = list(files)
        while waiting:
            for top in self._private_imports(files[waiting.pop()]):
                found = self._files_of(top)
                if not found:
                    self.own_libraries.add(top)
                waiting += found.keys() - files.keys()
                files = found | files
        return Work(main, {folder + name: data for name, data in self.own_data.items()} | files)

    def _private_imports(self, source: bytes) -> set[str]:
        tops = {module.partition(".")[0] for module in _imports_in(source)}
        return {
            top
            for top in tops - {"", "grader"}
            if top in sys.modules and not is_public(top, self.code.public)
        }

    def _files_of(self, package: str) -> dict[str, bytes]:
        files = {}
        for name, file in self.secret_modules.items():
            if name.partition(".")[0] == package:
                ending = "/__init__.py" if Path(file).stem == "__init__" else ".py"
                files[name.replace(".", "/") + ending] = Path(file).read_bytes()
        return files

    def _reference(self, part: str, piece: Slice) -> Reference:
        held = piece.code_names()
        added = held - self.code.slices[part].code_names()
        reaches = [
            name
            for name, other in self.code.slices.items()
            if name != part and (other.definition.name in held or other.code_names() & added)
        ]
        twin = piece.delegates_to()
        names = vars(sys.modules[self.code.references[part].__module__])
        bound = (
            name for each in piece.statements if not _is_import(each) for name in names_bound(each)
        )
        classes = [name for name in bound if isinstance(names.get(name), type)]
        same_task_as = twin if twin in self.code.slices else None
        return Reference(piece.source(part), reaches, same_task_as, classes)


@cache  # the whole file is one of the cuts of every function
def _imports_in(source: bytes) -> frozenset[str]:
    statements = (x for x in recover(source.decode(errors="replace")) if isinstance(x, ast.stmt))
    return frozenset(module for each in statements for module in imported(each))


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)
