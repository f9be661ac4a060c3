"""Tries a solution on generated cases, for `grader new`. This runs only in the isolated process."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.authoring.build.part_builder import Builder, Unexpected
from grader.authoring.build.secret_code import Sources
from grader.authoring.build.starters import starter_for
from grader.authoring.build.suite_builder import place_data
from grader.errors import Fault
from grader.records.showing import shorten
from grader.records.suite import FunctionCases

_GENERATOR = '''

@check("{name}", "typical cases")
def {name}_cases(rng):
    """Fill this in: yield tuples of arguments for {name}({parameters}).

    Draw from `rng`, a random.Random, and include cases whose answers differ.
    """
    yield from []  # for example: for _ in range(30): yield ({example})
'''


def study(folder: str, hangs: dict[str, str]) -> bytes:
    """Each function's settings, the generators that it lacks, the starter, and what to say."""
    sources = Sources(Path(folder))
    place_data(sources)
    found: dict[str, Any] = {"functions": {}, "generators": [], "remarks": []}
    for name, piece in list(sources.slices.items()):
        if _is_for_a_console(piece.definition):
            found["remarks"].append(f"{name} is left out: it reads input, or only prints.")
            del sources.slices[name]
    if not (count := len(sources.slices)):
        raise Fault("No function returns or changes a value. Printed output cannot be graded.")
    for number, (name, piece) in enumerate(sources.slices.items()):
        keys: dict[str, Any] = {
            "points": 100 // count + (number < 100 % count),
            "raises": sorted(set(_raised_in(piece.statements))),
            "mutation": "required" if _returns_nothing(piece.definition) else None,
            "skip_raises": [],
        }
        found["functions"][name] = keys
        cases = hangs.get(name) or _typed_cases(sources, name, keys)
        if isinstance(cases, str):
            parameters = [parameter.arg for parameter in piece.definition.args.args]
            example = ", ".join(["rng.randint(1, 9)"] * len(parameters)) + ","
            blanks = {"name": name, "parameters": ", ".join(parameters), "example": example}
            found["generators"].append(_GENERATOR.format(**blanks))
            found["remarks"].append(f"Fill in the generator for {name} in cases.py: {cases}")
        else:
            found["remarks"] += _described(cases, Builder(sources, name, 0).domain().in_words())
    if len(found["generators"]) < count:
        found["remarks"].append("If a case lies outside the task, rule it out with @precondition.")
    return json.dumps({**found, "starter": starter_for(sources)}).encode()


def _typed_cases(sources: Sources, name: str, keys: dict[str, Any]) -> FunctionCases | str:
    """Adds to `skip_raises` what the solution raises by accident. Gives the reason if it fails."""
    functions = sources.settings.functions
    while True:
        functions[name] = replace(functions[name], **{k: v for k, v in keys.items() if v})
        try:
            return Builder(sources, name, sources.settings.seed).build()
        except Unexpected as error:
            keys["skip_raises"].append(error.kind)
        except Fault as fault:
            kinds, keys["skip_raises"] = keys["skip_raises"], []
            if kinds and "has no cases" in str(fault):
                return f"it raises {' or '.join(kinds)} on every generated case."
            return re.sub(r"^.*?, line \d+: | Write a generator.*", "", str(fault))


def _described(function: FunctionCases, assumptions: list[str]) -> Iterator[str]:
    """The author has to see what will be asked, since only the author knows the task."""
    calls, name = function.arguments, function.name
    shown = [
        calls[0],
        calls[len(calls) // 2],
        next((c for c in calls if "-" in "".join(c)), calls[-1]),
    ]
    listed = dict.fromkeys(f"{name}({shorten(', '.join(call), 70)})" for call in shown)
    yield f"{name} has {len(calls)} cases{''.join(f'; {x}' for x in assumptions)}. For example:"
    yield from (f"    {call}" for call in listed)
    if skipped := " or ".join(function.settings.skip_raises):
        yield (
            f"{name} raises {skipped} on some inputs, which are left out. "
            "If students must raise it too, move it from skip_raises to raises."
        )


def _is_for_a_console(function: ast.FunctionDef) -> bool:
    called = {ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call)}
    return "input" in called or ("print" in called and _returns_nothing(function))


def _raised_in(statements: list[ast.stmt]) -> Iterator[str]:
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Raise(ast.Name(kind) | ast.Call(ast.Name(kind))) if kind[0].isupper():
                yield kind


def _returns_nothing(function: ast.FunctionDef) -> bool:
    gives = (ast.Return, ast.Yield, ast.YieldFrom)
    return not any(isinstance(node, gives) and node.value for node in ast.walk(function))
