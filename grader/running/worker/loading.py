"""Runs a student's compiled files into a fresh module, skipping the statements that fail."""

import builtins
import os
import random
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.running.source.reader import Statement, module_name
from grader.running.worker.interpreter import describe
from grader.running.worker.protocol import BETWEEN_CALLS, Trouble

globals()["__builtins__"] = dict(vars(builtins))

_MAX_TROUBLES = 100


class Program:
    """A student's files. It is also the import hook through which they import each other."""

    def __init__(
        self,
        main: str,
        compiled: dict[str, list[Statement]],
        status: memoryview,
        extra_globals: dict[str, Any],
    ) -> None:
        self.compiled = compiled
        self.status = status
        self.extra_globals = extra_globals
        self.files = {module_name(file): file for file in compiled if file != main}
        self.packages = {name[:at] for name in self.files for at in _dots(name)}
        taken = module_name(main) in sys.modules or module_name(main) in sys.stdlib_module_names
        self.main = "submission" if taken or "." in module_name(main) else module_name(main)
        self.files[self.main] = main
        self.modules = {*self.files, *self.packages}
        self.skip: Sequence[int] = ()
        self.stand_ins: dict[str, Callable[..., Any]] = {}
        self.troubles: list[Trouble] = []
        self.loading = False
        sys.meta_path.insert(0, self)

    def load(self) -> dict[str, Any]:
        for name in self.modules:
            sys.modules.pop(name, None)
        random.seed(0)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(0)
        self.troubles = []
        self.loading = True
        sys.modules[self.main] = module = ModuleType(self.main)
        self.exec_module(module)
        self.loading = False
        self.status[0] = BETWEEN_CALLS
        return vars(module)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        package = name in self.packages or self.files[name].endswith("/__init__.py")
        return ModuleSpec(name, self, is_package=package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        namespace, file = vars(module), self.files.get(module.__name__)
        if file is None:
            return
        namespace.update(self.extra_globals, __file__=os.path.abspath(file))
        is_main, importer = module.__name__ == self.main, self.status[0]
        if is_main:
            namespace.update(self.stand_ins)
        for number, code, defines in self.compiled[file]:
            if self.loading:
                self.status[0] = ~number
            try:
                if code is not None and number not in self.skip:
                    exec(code, namespace)
                    defines = []
            except BaseException as error:
                self._record(error, file, defines)
            for name in defines:  # the last definition counts, even when it is broken
                namespace.pop(name, None)
            if is_main and self.stand_ins:
                self._replace_helpers(namespace)
        self.status[0] = importer

    def _replace_helpers(self, namespace: dict[str, Any]) -> None:
        """After every statement, so that aliases and decorators pick up the stand-ins too."""
        for name, stand_in in self.stand_ins.items():
            home = getattr(namespace.get(name), "__globals__", {})
            if home.get("__name__") in self.files and name in home:
                home[name] = stand_in
            namespace[name] = stand_in

    def _record(self, error: BaseException, file: str, defines: list[str]) -> None:
        if len(self.troubles) < _MAX_TROUBLES:
            message, trace = describe(error, self.compiled)
            self.troubles.append(
                {
                    "file": file,
                    "line": trace[0][1] if trace else 1,
                    "kind": type(error).__name__,
                    "message": message,
                    "defines": defines,
                }
            )


def _dots(name: str) -> list[int]:
    return [at for at, character in enumerate(name) if character == "."]


def stand_in(
    source: str, name: str, parameters: list[str], theirs: list[str]
) -> Callable[..., Any]:
    """The reference's function, taking arguments as the student's own version does."""
    sys.modules["stand_in"] = ModuleType("stand_in")  # dataclasses look for their module
    namespace: dict[str, Any] = {"__name__": "stand_in"}
    exec(source, namespace)
    function = namespace[name]
    if theirs == parameters:
        return function  # type: ignore[no-any-return]
    if sorted(theirs) == sorted(parameters):  # the same names in another order
        meaning = {own: own for own in theirs}
    else:
        meaning = dict(zip(theirs, parameters, strict=False))

    def by_their_names(*args: object, **named: object) -> object:
        given = {**dict(zip([*theirs, *parameters[len(theirs) :]], args, strict=False)), **named}
        known = {meaning.get(key, key): value for key, value in given.items()}
        return function(**{key: value for key, value in known.items() if key in parameters})

    return by_their_names
