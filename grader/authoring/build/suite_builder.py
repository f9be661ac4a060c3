"""Builds a whole suite. This runs only in the isolated process."""

import ast
import json
import os
import sys
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from grader.errors import Fault, suggest
from grader.authoring.folder import STARTER
from grader.authoring.build import isolated
from grader.authoring.build import secrecy
from grader.authoring.build.part_builder import Builder
from grader.records.suite import FunctionCases, Suite
from grader.authoring.build.secret_code import Sources
from grader.authoring.build.starters import starter_for


def build(folder: str, seed: int) -> bytes:
    """A line that lists the files that were read, and then the suite."""
    opened: set[str] = set()

    def note_reads(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | Path):
            opened.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note_reads)
    sources = Sources(Path(folder))
    suite = assemble(sources, seed)
    secrecy.refuse_copies(_public_code(suite), sources.slices)
    return json.dumps(_files_behind(sources, opened)).encode() + b"\n" + suite.to_json()


def assemble(sources: Sources, seed: int) -> Suite:
    exercise, settings = sources.exercise, sources.settings
    isolated.allow_calls_of(settings.limits.call_seconds)
    data = place_data(sources)
    functions = {name: Builder(sources, name, seed).build() for name in sources.references}
    isolated.working_on(None, str)
    starter = exercise.find(STARTER)
    code = [*sources.support.values(), *(x for f in functions.values() for x in f.imports)]
    needed = {name.partition(".")[0] for text in code for name in secrecy.imported(ast.parse(text))}
    return Suite(
        settings=settings,
        functions=_with_the_course_hints(functions, sources),
        support=sources.support,
        data=data,
        starter=decode_source(starter.read_bytes()) if starter else starter_for(sources),
        templates={
            name: path.read_text("utf-8-sig")
            for name, path in exercise.files_in("templates").items()
        },
        always_imported=sorted(needed & {name.partition(".")[0] for name in settings.libraries}),
        seed=seed,
    )


def place_data(sources: Sources) -> dict[str, bytes]:
    """The reference finds data files in its working directory, as students' code does."""
    data = {name: path.read_bytes() for name, path in sources.exercise.files_in("data").items()}
    for name, content in data.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    return data


def _with_the_course_hints(
    functions: dict[str, FunctionCases], sources: Sources
) -> dict[str, FunctionCases]:
    """Versions of one mistake share their hint, so rewording one rewords them all."""
    hints = {m.name: m.hint for function in functions.values() for m in function.mistakes}
    for name in sources.settings.hints.keys() - hints.keys():
        raise Fault(
            f"{sources.config_file}: hints.{name} is no known mistake. {suggest(name, hints)}"
        )
    new = {
        mistake.hint: sources.settings.hints[mistake.name]
        for function in functions.values()
        for mistake in function.mistakes
        if mistake.name in sources.settings.hints
    }
    return {
        name: replace(f, mistakes=[replace(m, hint=new.get(m.hint, m.hint)) for m in f.mistakes])
        for name, f in functions.items()
    }


def _public_code(suite: Suite) -> dict[str, str | bytes]:
    return {
        **{f"support/{name}": source for name, source in suite.support.items()},
        **{f"data/{name}": data for name, data in suite.data.items() if b"def " in data},
        **{
            f"The comparison of {n}": f.comparison
            for n, f in suite.functions.items()
            if f.comparison
        },
        STARTER: suite.starter,
    }


def _files_behind(sources: Sources, opened: set[str]) -> list[str]:
    """Plugins' and references' modules, and what the exercise's own code read from its folder."""
    packages = {function.__module__.partition(".")[0] for function in sources.references.values()}
    for plugin, _ in sources.plugins.list_plugin_distinfo():
        packages.add(getattr(plugin, "__name__", type(plugin).__module__).partition(".")[0])
    folders = tuple(str(folder) + os.sep for folder in sources.exercise.folders)
    modules = {
        name: getattr(module, "__file__", None) for name, module in list(sys.modules.items())
    }
    files = {
        file
        for name, file in modules.items()
        if file and (name.partition(".")[0] in packages or file.startswith(folders))
    }
    files |= {file for file in opened if file.startswith(folders) and "__pycache__" not in file}
    return sorted(filter(os.path.isfile, files))
