"""The plugin that answers the hooks from an exercise folder's Python files."""

import inspect
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.authoring import config
from grader.authoring.decorators import (
    MARKS,
    Check,
    Function,
    Mark,
    MarkKind,
    Mistake,
    variables_seen_by,
)
from grader.errors import Fault, place_of
from grader.hookspecs import hookimpl
from grader.records.settings import Exercise

SOLUTION = "solution.py"
STARTER = "starter.py"
_PACKAGE = "_exercise"
_NOT_CODE = ("support", "data", "samples", "templates", "tests", "build", "dist", "venv", "kit")
_NOT_MODULES = ("starter", "setup", "conftest", "__init__", "__main__")


class Folder:
    """Importing the folder runs secret code, so this exists only while a suite is built."""

    def __init__(self, exercise: Exercise) -> None:
        self.modules = [m for n, f in enumerate(exercise.folders) for m in _import_all(f, n)]
        paths = [str(folder / SOLUTION) for folder in exercise.folders]
        self.solutions = [module for module in self.modules if module.__file__ in paths]
        self.marks = self._own_marks()
        self._refuse_shared_loop_variables()
        self._refuse_unmarked_generators()

    def marked(self, part: str, kind: MarkKind) -> list[Any]:
        return [mark.item for mark in self.marks if (mark.part, mark.kind) == (part, kind)]

    def public_functions(self) -> list[str]:
        names = (f.__name__ for module in self.solutions for f in _own_functions(module))
        return [name for name in names if name != "main" and not name.startswith(("_", "test_"))]

    def _own_marks(self) -> list[Mark]:
        """In the order of the files. One that is also imported by its plain name counts once."""
        order = {module.__name__: number for number, module in enumerate(self.modules)}
        own = [mark for mark in MARKS if mark.module.startswith(_PACKAGE)]
        return sorted(own, key=lambda mark: order.get(mark.module, len(order)))

    def _refuse_shared_loop_variables(self) -> None:
        """Functions made in a loop run after it, and so would all see its last round's values."""
        copies = defaultdict(set)
        for mark in self.marks:
            copies[place_of(mark.function)].add(mark.function)
        for mark in self.marks:
            if len(copies[place_of(mark.function)]) == 1:
                continue
            for name, value in variables_seen_by(mark.function).items():
                if mark.variables.get(name, value) is not value:
                    raise Fault(
                        f"{place_of(mark.function)}: this is made in a loop, and each copy would "
                        f"see only the last value of {name}. Add the parameter {name}={name}."
                    )

    def _refuse_unmarked_generators(self) -> None:
        """Or else its cases would silently give way to those from the type hints."""
        marked = [mark.function for mark in self.marks]
        for module in self.modules:
            for function in _own_functions(module):
                takes_rng = list(inspect.signature(function).parameters) == ["rng"]
                is_spare = takes_rng and module not in self.solutions and function not in marked
                if is_spare and self._times_written(function.__name__) == 1:
                    raise Fault(
                        f"{place_of(function)}: {function.__name__} is never used. "
                        'Put @check("the graded function") above it, or delete it.'
                    )

    def _times_written(self, name: str) -> int:
        texts = (Path(module.__file__ or "").read_bytes() for module in self.modules)
        return len(re.findall(rf"\b{name}\b".encode(), b" ".join(texts)))

    @hookimpl(trylast=True)
    def grader_reference(self, function: str) -> Function | None:
        found = (getattr(module, function, None) for module in reversed(self.solutions))
        return next(filter(None, found), None)

    @hookimpl
    def grader_checks(self, function: str) -> list[Check]:
        return self.marked(function, "check")

    @hookimpl
    def grader_mistakes(self, function: str) -> list[Mistake]:
        return self.marked(function, "mistake")

    @hookimpl(trylast=True)
    def grader_compare(self, function: str) -> Function | None:
        return next(reversed(self.marked(function, "comparison")), None)

    @hookimpl(trylast=True)
    def grader_explain(self, function: str) -> Function | None:
        return next(reversed(self.marked(function, "explanation")), None)


def exercise_files(exercise: Exercise) -> list[str]:
    """Every file that building a suite is sure to read."""
    files = [folder / name for folder in exercise.folders for name in (config.FILE, STARTER)]
    for folder in exercise.folders:
        files += code_files(folder)
    for subfolder in ("support", "data", "templates"):
        files += exercise.files_in(subfolder).values()
    return sorted({str(file) for file in files if file.is_file()})


def code_files(folder: Path) -> list[Path]:
    """The folder's own Python files, and those of the packages in it."""
    files = [path for path in sorted(folder.glob("*.py")) if path.stem not in _NOT_MODULES]
    for package in sorted(folder.glob("*/__init__.py")):
        if package.parent.name not in _NOT_CODE:
            files += code_files(package.parent)
    return [path for path in files if not path.name.startswith((".", "test_"))]


def _import_all(folder: Path, number: int) -> Iterator[ModuleType]:
    """As a package, for relative imports, and on the path too, for plain ones."""
    spec = ModuleSpec(f"{_PACKAGE}{number}", None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(folder))
    for path in code_files(folder):
        parts = path.relative_to(folder).with_suffix("").parts
        if "." in parts[-1]:
            raise Fault(f"{path} cannot be imported. Take the extra dot out of its name.")
        yield import_module(".".join((spec.name, *parts)))


def _own_functions(module: ModuleType) -> Iterator[Function]:
    for name, value in vars(module).items():
        is_function = callable(value) and inspect.isfunction(inspect.unwrap(value))
        if is_function and value.__module__ == module.__name__ and value.__name__ == name:
            yield value
