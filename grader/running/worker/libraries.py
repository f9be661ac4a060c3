"""What a student's code can import besides the standard library."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from grader.running.source.module_names import module_name


class Libraries:
    """Finds the course's support modules and the listed libraries, and nothing beside them."""

    def __init__(self, support: dict[str, str], folders: dict[str, str]) -> None:
        self.support = {module_name(file): (file, text) for file, text in support.items()}
        self.folders = folders
        self.status: memoryview | None = None

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if self.status and name.partition(".")[0] in self.folders:
            self.status[1] += 1  # restarts the clock: importing a listed library does not count
        if name in self.support:
            package = self.support[name][0].endswith("/__init__.py")
            return ModuleSpec(name, self, is_package=package)  # type: ignore[arg-type]
        return PathFinder.find_spec(name, [self.folders[name]]) if name in self.folders else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, text = self.support[module.__name__]
        exec(compile(text, f"<support>/{file}", "exec", dont_inherit=True), vars(module))
