"""One plugin manager for each run, and finding an exercise through it."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import pluggy

from grader import hookspecs
from grader.authoring import config
from grader.errors import Fault, place_of, suggest
from grader.records.settings import Exercise

GROUP = "labgrader"
_HOOKS = [name for name in vars(hookspecs) if name.startswith("grader_")]


class Plugins(pluggy.PluginManager):
    def __init__(self, *built_in: str) -> None:
        """A command names the built-in plugins that it uses, and pays to import no others."""
        super().__init__(GROUP)
        self.add_hookspecs(hookspecs)
        for name in built_in:
            self.register(import_module(name))
        try:
            self.load_setuptools_entrypoints(GROUP)
        except (ImportError, AttributeError, SyntaxError) as error:
            raise Fault(f"A plugin cannot be loaded: {error}. Mend or uninstall it.") from None

    def register(self, plugin: object, name: str | None = None) -> str | None:
        """Rejects a misspelt, unmarked or wrongly declared hook as the plugin is loaded."""
        file = getattr(plugin, "__file__", name)
        for attribute in dir(plugin):
            options = self.parse_hookimpl_opts(plugin, attribute)
            if options is not None:
                _require_fit(getattr(plugin, attribute), options.get("specname") or attribute)
            elif attribute in _HOOKS:
                where = place_of(getattr(plugin, attribute))
                raise Fault(f"{where}: {attribute} will never be called. Put @hookimpl above it.")
        try:
            return super().register(plugin, name)
        except pluggy.PluginValidationError as error:
            raise Fault(f"{file}: {error}") from None

    def registered_exercises(self) -> dict[str, Path]:
        folders = [Path(folder) for found in self.hook.grader_exercises() for folder in found]
        return {config.read_table(folder).get("name", folder.name): folder for folder in folders}

    def exercise(self, name_or_path: str) -> Exercise:
        return config.load(self._locate(name_or_path, Path()), self._locate)

    def _locate(self, name_or_path: str, beside: Path) -> Path:
        registered = self.registered_exercises()
        if name_or_path in registered:
            return registered[name_or_path]
        path = beside / name_or_path
        if path.is_dir():
            return path
        if path.name == config.FILE and path.is_file():
            return path.parent
        raise Fault(
            f"{name_or_path} is neither an installed exercise nor a folder. "
            + suggest(name_or_path, registered)
        )


def _require_fit(function: Callable[..., object], hook: str) -> None:
    if hook not in _HOOKS:
        raise Fault(
            f"{place_of(function)}: there is no hook called {hook}. {suggest(hook, _HOOKS)}"
        )
    allowed = inspect.signature(getattr(hookspecs, hook)).parameters
    for name in inspect.signature(function).parameters:
        if name not in allowed:
            fix = suggest(name, allowed)
            raise Fault(f"{place_of(function)}: {hook} has no argument {name}. {fix}")
