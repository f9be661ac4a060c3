"""The names under which a student's files can import each other."""

import ast
import posixpath
from collections.abc import Iterable


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def importable(main: str, files: Iterable[str]) -> dict[str, str]:
    """The file behind each name, as seen from the main file's folder or from any above it.

    We cannot know where the student ran it from. The nearest folder wins.
    """
    folders = [""]
    for part in main.split("/")[:-1]:
        folders.append(f"{folders[-1]}{part}/")
    return {
        module_name(file.removeprefix(folder)): file
        for folder in folders
        for file in files
        if file.startswith(folder) and file.endswith(".py")
    }


class AbsoluteImports(ast.NodeTransformer):
    """Rewrites relative imports, so that a package's module can be graded by itself."""

    def __init__(self, file: str, names: dict[str, str]) -> None:
        self.folder = posixpath.dirname(file)
        self.names = names

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if not node.level:
            return node
        folder = posixpath.normpath(posixpath.join(self.folder, *[".."] * (node.level - 1)))
        package = [] if folder.startswith(".") else folder.split("/")
        whole = ".".join([*package, *filter(None, [node.module])])
        # Its nearest name, or else the same file would be loaded twice.
        same = [name for name, file in self.names.items() if file == self.names.get(whole)]
        name = min(same, key=len, default=whole)
        absolute = ast.ImportFrom(name, node.names, 0) if name else ast.Import(node.names)
        return ast.copy_location(absolute, node)
