"""The parts of `verify` that need the secret code. This runs only in the isolated process."""

import ast
import json
import random
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from grader.authoring.build.part_builder import Builder
from grader.authoring.build.secret_code import Sources
from grader.authoring.build.slicing import Slice
from grader.authoring.build.suite_builder import place_data
from grader.authoring.verify.mutants import describe, mutants
from grader.grading.judge import Key
from grader.records.showing import shorten
from grader.records.suite import Suite

HEADROOM = 100
_TIMINGS = 3


def inspect(folder: str, suite_file: str) -> bytes:
    """Findings, the reference as a submission, and its mutants, under another hash seed."""
    sources, suite = Sources(Path(folder)), Suite.from_json(Path(suite_file).read_bytes())
    place_data(sources)
    builders = [Builder(sources, name, suite.seed) for name in suite.functions]
    found = {
        "unsteady": [line for builder in builders for line in _unsteady(builder, suite)],
        "unrun": list(_unrun_lines(builders, suite)),
        "slow": [line for builder in builders for line in _too_slow(builder, suite)],
        "solution": _as_submission(sources),
        "mutants": list(_mutants(sources)),
    }
    return json.dumps(found).encode()


def _unsteady(builder: Builder, suite: Suite) -> Iterator[str]:
    function = suite.functions[builder.name]
    key = Key(function, suite.support)
    random.seed()
    for index in reversed(range(len(function.cases))):
        if not key.accepts(index, builder.outcome(builder.reference, function.cases[index])):
            yield (
                f"{builder.name}({shorten(', '.join(function.arguments[index]), 200)}) gives "
                "another answer on a second run. Does it depend on set order, chance or state? "
                "Fix the order in the task, or accept several answers with @comparison."
            )
            return


def _unrun_lines(builders: list[Builder], suite: Suite) -> Iterator[str]:
    slices = builders[0].sources.slices.values()
    wanted = {
        (str(piece.file), line)
        for piece in slices
        for statement in piece.statements
        if isinstance(statement, ast.FunctionDef)
        for line in _lines_in(compile(ast.Module([statement], []), "", "exec"))
    }
    files = {file for file, _ in wanted}

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        wanted.discard((frame.f_code.co_filename, frame.f_lineno))
        return trace if wanted and frame.f_code.co_filename in files else None

    sys.settrace(trace)
    for builder in builders:
        for case in suite.functions[builder.name].cases:
            builder.outcome(builder.reference, case)
    sys.settrace(None)
    for file, line in sorted(wanted):
        text = Path(file).read_bytes().splitlines()[line - 1].decode(errors="replace").strip()
        yield f"{file}, line {line}: no case runs `{text}`. Add one that does, or delete the line."


def _lines_in(code: CodeType) -> Iterator[int]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (
                line for _, _, line in inner.co_lines() if line and line != inner.co_firstlineno
            )
            yield from _lines_in(inner)


def _too_slow(builder: Builder, suite: Suite) -> Iterator[str]:
    def seconds(case: bytes) -> float:
        start = time.thread_time()
        builder.outcome(builder.reference, case)
        return time.thread_time() - start

    limits = suite.settings.limits
    times = [min(seconds(c) for _ in range(_TIMINGS)) for c in suite.functions[builder.name].cases]
    for what, taken, limit in (
        ("call", max(times), "call_seconds"),
        ("calls", sum(times), "function_seconds"),
    ):
        if taken * HEADROOM > getattr(limits, limit):
            yield (
                f"{builder.name}'s {'slowest' if what == 'call' else 'summed'} {what}: "
                f"{taken * 1000:.0f} ms, so a slower but right answer could time out. Use smaller "
                f"cases, or raise {limit} under [limits] to {taken * HEADROOM * 2:.2g}."
            )


def _as_submission(sources: Sources) -> str:
    statements = {id(s): s for piece in sources.slices.values() for s in piece.statements}
    first = next(iter(sources.slices.values()))
    whole = replace(first, statements=sorted(statements.values(), key=lambda s: s.lineno))
    renamed = (
        f"{name} = {piece.definition.name}\n"
        for name, piece in sources.slices.items()
        if name != piece.definition.name
    )
    return whole.source(first.definition.name) + "".join(renamed)


def _mutants(sources: Sources) -> Iterator[dict[str, Any]]:
    """A graded function's own cases must notice its mutants. A helper's may fall to any caller."""
    graded = [piece.definition for piece in sources.slices.values()]
    users: dict[ast.FunctionDef, dict[str, Slice]] = {}
    for name, piece in sources.slices.items():
        for statement in piece.statements:
            is_own = statement is piece.definition or statement not in graded
            if is_own and isinstance(statement, ast.FunctionDef):
                users.setdefault(statement, {})[name] = piece
    for original, pieces in users.items():
        for mutant in mutants(original):
            change, diff = describe(original, mutant)
            programs = {
                name: replace(
                    piece, statements=[mutant if s is original else s for s in piece.statements]
                ).source(name)
                for name, piece in pieces.items()
            }
            if diff:
                yield {"change": change, "diff": diff, "in": original.name, "programs": programs}
