"""An exercise's settings. Each field of these classes is a key of exercise.toml."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

PythonVersion = tuple[int, int]
SurveyRule = Literal["required", "may-be-empty", "optional", "hours"]

THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


@dataclass(frozen=True)
class Limits:
    call_seconds: float = 1
    function_seconds: float = 10
    memory_mb: int = 512


@dataclass(frozen=True)
class FunctionSettings:
    points: float = 10
    checks: dict[str, float] = field(default_factory=dict)
    tolerance: float = 1e-9
    raises: list[str] = field(default_factory=list)
    refuse_raises: list[str] = field(default_factory=list)
    skip_raises: list[str] = field(default_factory=list)
    mutation: Literal["note", "forbidden", "required"] = "note"
    aliases: list[str] = field(default_factory=list)
    may_omit: list[str] = field(default_factory=list)
    must_call: list[str] = field(default_factory=list)
    must_not_use: list[str] = field(default_factory=list)
    should_call: list[str] = field(default_factory=list)
    should_call_points: float = 0
    wild_values: bool = False
    equivalent: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    name: str
    title: str = ""
    format: int = 1
    seed: int = 0
    file: str = "lab.py"
    file_pattern: str = ""
    file_example: str = ""
    python: str = ""  # such as "3.11". In a suite it is never empty, unless 0.1.0 stored that.
    libraries: list[str] = field(default_factory=list)
    carried_credit: float = 1
    limits: Limits = field(default_factory=Limits)
    survey: dict[str, SurveyRule] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)
    functions: dict[str, FunctionSettings] = field(default_factory=dict)

    @property
    def python_version(self) -> PythonVersion:
        major, minor = (self.python or THIS_PYTHON).split(".")
        return int(major), int(minor)

    @property
    def accepted_names(self) -> dict[str, str]:
        """The graded name behind each name that students may use: itself, or an alias."""
        return {
            accepted: name
            for name, function in self.functions.items()
            for accepted in (name, *function.aliases)
        }


def from_table(table: dict[str, Any]) -> Settings:
    """The inverse of `dataclasses.asdict`."""
    functions = {name: FunctionSettings(**f) for name, f in table.get("functions", {}).items()}
    limits = Limits(**table.get("limits", {}))
    return Settings(**{**table, "limits": limits, "functions": functions})


@dataclass(frozen=True)
class Exercise:
    """An exercise as hooks see it. `folders` is its own folder, after any that it extends."""

    settings: Settings
    folders: tuple[Path, ...]
    name: str  # the original exercise's, so that its plugins serve an extension of it too

    def find(self, name: str) -> Path | None:
        """The file of this name in the nearest folder that has one."""
        return next((f / name for f in reversed(self.folders) if (f / name).is_file()), None)

    def files_in(self, subfolder: str) -> dict[str, Path]:
        """The files below a subfolder, by relative name. Nearer folders win."""
        return {
            path.relative_to(folder / subfolder).as_posix(): path
            for folder in self.folders
            for path in sorted((folder / subfolder).rglob("*"))
            if path.is_file() and "__pycache__" not in path.parts and path.name[0] != "."
        }
