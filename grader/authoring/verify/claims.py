"""Proves that an exercise is sound, with the same engine that grades it."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from grader.authoring.build import isolated
from grader.grading.engine import Engine
from grader.grading.feedback.known_mistakes import known_mistake
from grader.grading.findings import Tally
from grader.grading.runner import Runner, Unrunnable
from grader.records.results import Result
from grader.records.settings import Exercise
from grader.records.suite import Suite
from grader.records.work import Work
from grader.running.source.recovery import recover
from grader.running.worker.interpreter import as_dict

_CONSTANTS = ("None", "0", "1", "True", "False", "[]", "{}", "set()", "''", "args[0]", "args[-1]")


def verify(exercise: Exercise, engine: Engine) -> Iterator[tuple[str, list[str]]]:
    """Each claim, with the findings against it."""
    suite, folder = engine.suite, str(exercise.folders[-1])
    suite_file = engine.folder / "suite.json"
    suite_file.write_bytes(suite.to_json())
    found = json.loads(
        isolated.run(
            "grader.authoring.verify.inspection:inspect",
            1,
            folder=folder,
            suite_file=str(suite_file),
        )
    )
    yield "The solution earns full marks", list(_solution(_grade(engine, found["solution"])))
    starter = [*_earned(_grade(engine, suite.starter), "The starter"), *_signatures(suite)]
    yield "The starter earns nothing, and fits the solution", starter
    yield "Constant answers earn nothing", list(_constants(engine))
    yield "Cases and answers are the same each time", [*found["unsteady"], *_rebuilt(suite, folder)]
    yield "Every line of the solution runs", [*found["unrun"], *_never_raised(suite)]
    yield "The solution is 100 times inside the time limits", found["slow"]
    count = sum(len(function.mistakes) for function in suite.functions.values())
    yield f"Known mistakes ({count}) are caught and told apart", list(_mistakes(engine))
    excused = sum(len(function.settings.equivalent) for function in suite.functions.values())
    claim = f"Mutants ({len(found['mutants'])}) are caught, or known to be equivalent ({excused})"
    yield claim, list(_survivors(engine, found["mutants"]))


def _submission(engine: Engine, source: str) -> Work:
    file = engine.suite.settings.file
    return Work(file, {file: source.encode()})


def _grade(engine: Engine, source: str) -> Result:
    return engine.grade(_submission(engine, source), alone=True)


def _solution(result: Result) -> Iterator[str]:
    if result["problem"]:
        yield result["problem"]
    for function in result["functions"]:
        if function["status"] != "passed":
            yield f"{function['name']}: {function['summary']} {function['hint'] or ''}"


def _earned(result: Result, who: str) -> Iterator[str]:
    for function in result["functions"]:
        if function["score"]:
            yield f"{who} earns {function['score']} for {function['name']}."


def _signatures(suite: Suite) -> Iterator[str]:
    given = {
        node.name: [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
        for node in recover(suite.starter)
        if isinstance(node, ast.FunctionDef)
    }
    for function in suite.functions.values():
        found = next((given[name] for name in function.names if name in given), None)
        shorter = [name for name in function.parameters if name not in function.settings.may_omit]
        if found not in (None, function.parameters, shorter):
            wanted = ", ".join(function.parameters)
            yield f"starter.py: {function.name} must take ({wanted}), as the solution's does."


def _never_raised(suite: Suite) -> Iterator[str]:
    for name, function in suite.functions.items():
        raised = {as_dict(x).get("raised", [""])[0].lstrip(".") for x in function.expected}
        for kind in sorted(set(function.settings.raises) - raised):
            yield f"exercise.toml says that {name} raises {kind}, but no case makes it. Add one."


def _constants(engine: Engine) -> Iterator[str]:
    functions = engine.suite.functions.values()
    bodies = [f"return {constant}" for constant in _CONSTANTS]
    bodies += {f"raise {kind}" for function in functions for kind in function.settings.raises}
    for body in bodies:
        source = "".join(f"def {function.name}(*args):\n    {body}\n" for function in functions)
        yield from _earned(_grade(engine, source), f"`{body}`")


def _rebuilt(suite: Suite, folder: str) -> Iterator[str]:
    built = isolated.run(
        "grader.authoring.build.suite_builder:build", folder=folder, seed=suite.seed
    )
    for name, function in Suite.from_json(built.partition(b"\n")[2]).functions.items():
        if function.arguments != suite.functions[name].arguments:
            yield f"{name} gets other cases from the same seed. Draw only from the generator's rng."


def _mistakes(engine: Engine) -> Iterator[str]:
    for name, key in engine.keys.items():
        for mistake in key.function.mistakes:
            wrong = {index: as_dict(outcome) for index, outcome in mistake.wrong.items()}
            recognised = known_mistake(Tally(key, wrong))
            costs = any(key.function.check_of(index).hundredths for index in wrong)
            if not costs and key.function.settings.points:
                yield f"{name}: the mistake {mistake.name} loses nothing. Add a case for it."
            elif recognised and recognised.hint != mistake.hint:
                yield (
                    f"{name}: the mistakes {recognised.name} and {mistake.name} behave alike. "
                    "Add a case that tells them apart, or give them one hint."
                )


def _survivors(engine: Engine, mutants: list[dict[str, Any]]) -> Iterator[str]:
    settings = engine.suite.settings.functions
    unused = {(name, change) for name, each in settings.items() for change in each.equivalent}
    for mutant in mutants:
        if all(_passes(engine, name, source) for name, source in mutant["programs"].items()):
            name, change = next(iter(mutant["programs"])), mutant["change"]
            unused.discard((name, change))
            if not settings[name].equivalent.get(change, "").strip():
                key = json.dumps(change, ensure_ascii=False)
                yield (
                    f"No case notices this change to {mutant['in']}:\n{mutant['diff']}\n"
                    "Add a case that does. If it can change no answer, say why in exercise.toml:\n"
                    f'[functions.{name}.equivalent]\n{key} = "the reason"'
                )
    for name, change in sorted(unused):
        yield f'{name}: "{change}" is listed as equivalent, but is no survivor. Remove it.'


def _passes(engine: Engine, name: str, source: str) -> bool:
    runner = Runner(engine, _submission(engine, source), alone=True)
    with suppress(Unrunnable):
        runner.read()
        key = engine.keys[name]
        return runner.try_quickly(key, name, key.function.checks) is not None
    return False
