"""Gives the suite for an exercise, building it only when something behind it has changed."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from grader.errors import Fault
from grader.records.settings import Exercise
from grader.files import write_atomically
from grader.authoring.plugins import Plugins
from grader.authoring.build import isolated
from grader.records.suite import Suite

_KEPT = 60


@dataclass(frozen=True)
class Built:
    suite: Suite
    secrets: list[str]  # the files that it was made from, and its own


def suite_for(
    plugins: Plugins, exercise: Exercise, seed: int | None = None, for_students: bool = False
) -> Built:
    settings = exercise.settings
    require_libraries(settings.libraries)
    seed = settings.seed if seed is None else seed
    if for_students:
        seed = practice_seed(seed)
    own = _own_files(exercise)
    plugin_names = sorted(name for name, _ in plugins.list_name_plugin() if "grader." not in name)
    key = json.dumps([own, plugin_names, seed, grader_digest()])
    path = cache_folder() / f"{sha256(key.encode()).hexdigest()[:32]}.suite"
    behind, digest, text = _read(path)
    if digest != (current := _digest(sorted({*own, *behind}))):
        folder = str(exercise.folders[-1])
        built = isolated.run("grader.authoring.build.suite_builder:build", folder=folder, seed=seed)
        listed, _, text = built.partition(b"\n")
        behind = json.loads(listed)
        current = _digest(sorted({*own, *behind}))
        _save(path, json.dumps([behind, current]).encode() + b"\n" + text)
    suite = replace(Suite.from_json(text), digest=current)
    return Built(
        suite.for_students() if for_students else suite, sorted({*own, *behind, str(path)})
    )


def require_libraries(libraries: list[str]) -> None:
    for name in libraries:
        if find_spec(name.partition(".")[0]) is None:
            raise Fault(f"exercise.toml lists the library {name}, which is missing. Install it.")


def practice_seed(seed: int) -> int:
    """It cannot be turned back into the grading seed."""
    return int.from_bytes(sha256(f"practice {seed}".encode()).digest()[:6], "big")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LABGRADER_CACHE") or user_cache_path("labgrader")).absolute()


@cache
def grader_digest() -> str:
    """Changes with any change to the grader's own code, or to the Python that runs it."""
    files = (
        os.path.join(folder, name)
        for folder, _, names in os.walk(Path(__file__).parents[2])
        for name in names
        if not name.endswith(".pyc")
    )
    return f"{_digest(sorted(files))} on Python {sys.version_info[0]}.{sys.version_info[1]}"


def _own_files(exercise: Exercise) -> list[str]:
    patterns = ("exercise.toml", "*.py", "*/__init__.py")
    files = [path for f in exercise.folders for pattern in patterns for path in f.glob(pattern)]
    files += [x for path in files if path.stem == "__init__" for x in path.parent.glob("*.py")]
    for subfolder in ("support", "data", "templates"):
        files += exercise.files_in(subfolder).values()
    return sorted(set(map(str, files)))


def _digest(files: Iterable[str]) -> str:
    """Of their names and contents, but not of where they lie."""
    parts = []
    for file in files:
        with suppress(OSError), open(file, "rb") as stream:
            parts.append(sha256(os.fsencode(os.path.basename(file)) + stream.read()).digest())
    return sha256(b"".join(sorted(parts))).hexdigest()[:16]


def _read(path: Path) -> tuple[list[str], str, bytes]:
    try:
        header, _, text = path.read_bytes().partition(b"\n")
        behind, digest = json.loads(header)
    except (OSError, ValueError):
        return [], "", b""
    return behind, digest if text.endswith(b"}") else "", text


def _save(path: Path, content: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, content)
        for old in sorted(path.parent.glob("*.suite"), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()
