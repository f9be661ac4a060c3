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
from grader.authoring.decorators import Check, Function, Mistake, marks
from grader.errors import Fault, place_of
from grader.hookspecs import hookimpl
from grader.records.settings import Exercise

SOLUTION = "solution.py"
STARTER = "starter.py"
_NOT_CODE = ("support", "data", "samples", "templates", "tests", "build", "dist", "venv", "kit")
_NOT_MODULES = ("starter", "setup", "conftest", "__init__", "__main__")


class Folder:
    """Importing the folder runs secret code, so this exists only while a suite is built."""

    def __init__(self, exercise: Exercise) -> None:
        self.modules = [m for n, f in enumerate(exercise.folders) for m in _import_all(f, n)]
        paths = [str(folder / SOLUTION) for folder in exercise.folders]
        self.solutions = [module for module in self.modules if module.__file__ in paths]
        self.marked: dict[tuple[str, str], list[Any]] = defaultdict(list)
        self.places: dict[str, Function] = {}
        for module in self.modules:
            for function in _own_functions(module):
                for name, kind, item in marks(function):
                    self.marked[name, kind].append(item)
                    self.places[name] = function
        self._refuse_unmarked_generators()

    def public_functions(self) -> list[str]:
        names = (f.__name__ for module in self.solutions for f in _own_functions(module))
        return [name for name in names if name != "main" and not name.startswith(("_", "test_"))]

    def _refuse_unmarked_generators(self) -> None:
        """Or else its cases would silently give way to those from the type hints."""
        for module in (each for each in self.modules if each not in self.solutions):
            for function in _own_functions(module):
                if list(inspect.signature(function).parameters) == ["rng"] and not any(
                    marks(function)
                ):
                    texts = (Path(each.__file__ or "").read_bytes() for each in self.modules)
                    if len(re.findall(rf"\b{function.__name__}\b".encode(), b" ".join(texts))) == 1:
                        raise Fault(
                            f"{place_of(function)}: {function.__name__} is never used. "
                            'Put @check("the graded function") above it, or delete it.'
                        )

    @hookimpl(trylast=True)
    def grader_reference(self, function: str) -> Function | None:
        found = (getattr(module, function, None) for module in reversed(self.solutions))
        return next(filter(None, found), None)

    @hookimpl
    def grader_checks(self, function: str) -> list[Check]:
        return self.marked[function, "check"]

    @hookimpl
    def grader_mistakes(self, function: str) -> list[Mistake]:
        return self.marked[function, "mistake"]

    @hookimpl(trylast=True)
    def grader_compare(self, function: str) -> Function | None:
        return next(reversed(self.marked[function, "comparison"]), None)

    @hookimpl(trylast=True)
    def grader_explain(self, function: str) -> Function | None:
        return next(reversed(self.marked[function, "explanation"]), None)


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
    spec = ModuleSpec(f"_exercise{number}", None, is_package=True)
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
