"""Faults that can be recognised in any exercise: in names, parameters and returned values."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from grader.grading.feedback.exceptions import REASSIGNED, Diagnosis, of_error
from grader.grading.findings import Tally
from grader.grading.student_code import Program
from grader.records.encoding import Tree
from grader.records.showing import kind, show
from grader.records.suite import FunctionCases, Suite
from grader.records.values import tag
from grader.running.worker.interpreter import as_dict

MISSPELT = "misspelt name"
MEDDLING = "helper changes its argument"
REPLACED = "replaced by the stub"

_CONTAINERS = ("list", "tuple", "set", "dict", "iterator", "array")


def of_absence(function: FunctionCases, program: Program, graded: set[str]) -> Diagnosis | None:
    """Why a function that the student meant to write was not found."""
    definitions = program.outline["definitions"]
    if lines := program.outline["defined_twice"].get(function.name):
        return Diagnosis(
            REPLACED,
            f"The unwritten version on line {lines[-1]} replaces the one on line {lines[-2]}, "
            "because it comes later. Delete it.",
        )
    if function.name in definitions and definitions[function.name]["kind"] == "function":
        return Diagnosis(
            REASSIGNED,
            f"Code outside your functions uses {function.name} as a variable, which replaces the "
            "function. Give the variable another name.",
        )
    spare = {
        _loosely(name): name
        for name, definition in definitions.items()
        if definition["kind"] in ("function", "broken") and name not in graded
        # Beside the untouched stub, a similar name that is called is only a helper.
        if function.name not in definitions or name.lower() == function.name.lower()
    }
    for wanted in function.names:
        for near in get_close_matches(_loosely(wanted), spare, n=1, cutoff=0.85):
            return Diagnosis(
                MISSPELT,
                f"Your file defines {spare[near]}. The name must be exactly {function.name}, "
                "with the same capitals and underscores.",
            )
    text = program.outline["texts"][program.main]
    nested = re.search(rf"^[ \t]+def {function.name}\(", text, re.MULTILINE)
    if nested and not program.is_stub(function.name):
        line = text.count("\n", 0, nested.start()) + 1
        return Diagnosis(
            "indented definition",
            f"The def on line {line} is indented, so it belongs to the block above it. "
            "Start it at the left margin.",
        )
    return None


def _loosely(name: str) -> str:
    return name.lower().replace("_", "")


def of_outcome(
    run: Tally, index: int, outcome: dict[str, Any], program: Program, suite: Suite
) -> Diagnosis | None:
    function = run.key.function
    expected = as_dict(function.expected[index])
    if "raised" in outcome:
        error, message = outcome["raised"][0], outcome.get("message", "")
        if error == "TypeError" and outcome.get("trace") == [] and "argument" in message:
            return _wrong_parameters(function, index)
        line = program.line(*outcome["trace"][-1]) if outcome.get("trace") else ""
        return of_error(error, message, line, program, suite)
    if "value" in outcome and "value" in expected:
        return next(_of_value(run, expected, outcome), None)
    return None


def _wrong_parameters(function: FunctionCases, index: int) -> Diagnosis:
    count, all_of_them = len(function.arguments[index]), function.parameters
    optional = f" This call leaves out {', '.join(all_of_them[count:])}, which needs a default."
    return Diagnosis(
        "wrong parameters",
        f"The function must take the parameters ({', '.join(all_of_them)})."
        + optional * (count < len(all_of_them)),
    )


def _of_value(run: Tally, expected: dict[str, Any], outcome: dict[str, Any]) -> Iterator[Diagnosis]:
    function = run.key.function
    wanted, got, mutation = expected["value"], outcome["value"], function.settings.mutation
    if mutation == "required" and "changed" in expected and "changed" not in outcome:
        yield Diagnosis(
            "argument not changed",
            f"The function must change {changed_names(function, expected)} in place. Assigning a "
            "new value to the parameter does not change what the caller passed in.",
        )
    others = {kind(each["value"]) for each in run.wrong.values() if "value" in each}
    if other_kinds := got is None and others - {"None", kind(wanted)}:
        yield Diagnosis(
            "wrong type",
            f"It must always return {kind(wanted)}, but returns None or {min(other_kinds)}.",
        )
    if got is None and wanted is not None:
        if _shows(outcome.get("printed", ""), wanted):
            yield Diagnosis(
                "printed instead of returned",
                "The function printed something but returned None. Printing only shows a value; "
                "use return to hand it back.",
            )
        yield Diagnosis(
            "missing return",
            "The function returned None. Check that every path through it ends in a return, and "
            "that you do not return the result of a method that works in place.",
        )
    if mutation == "forbidden" and "changed" in outcome:
        yield Diagnosis(
            "changed argument",
            f"The function changed {changed_names(function, outcome)}, which belongs to the "
            "caller. Build a new value, or work on a copy.",
        )
    if tag(wanted) in _CONTAINERS and kind(wanted) != kind(got):
        empty = " Note that {} is an empty dict; an empty set is set()." * (
            tag(wanted) == "set" and got == ["dict", [], []]
        )
        yield Diagnosis(
            "wrong container type",
            f"The function must return {kind(wanted)}, and {kind(got)} is not {kind(wanted)}, "
            f"even with the same contents.{empty}"
            if tag(got) in (*_CONTAINERS, "other")
            else f"The function must return {kind(wanted)}, not {kind(got)}.",
        )


def _shows(printed: str, value: Tree) -> bool:
    """Whether the value is among what was printed, as opposed to mere debugging."""

    def words(text: str) -> set[str]:
        found = re.findall(r"\d+\.?\d*(?:e-?\d+)?|[^\W\d]+", text)
        return {f"{float(word):.6g}" if word[0].isdecimal() else word for word in found}

    return bool(printed.strip()) and words(show(value)) <= words(printed)


def changed_names(function: FunctionCases, outcome: dict[str, Any]) -> str:
    positions = {position for position, _ in outcome["changed"]}
    return " and ".join(name for n, name in enumerate(function.parameters) if n in positions)
