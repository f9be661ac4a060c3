"""Faults that can be recognised in any exercise."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from grader.exercise.model import Settings
from grader.judge.program import Program
from grader.suite.model import FunctionCases
from grader.values.show import kind
from grader.values.trees import tag
from grader.worker.calling import as_dict
from grader.worker.protocol import Trouble
from grader.worker.refusals import REFUSED


class Diagnosis(NamedTuple):
    name: str
    hint: str


PYTHON2 = "Python 2"
IMPORT = "import not available"
REFUSAL = "refused action"

_PYTHON2_ERRORS = {
    r"Missing parentheses in call to '(print|exec)'": "in Python 3, {0} needs parentheses",
    r"has no attribute '(iteritems|iterkeys|itervalues|has_key)'": "Python 3 has no .{0}()",
    r"name '(xrange|raw_input|unicode|basestring|long)' is not defined": "Python 3 has no {0}",
    r"name '(reduce)' is not defined": "in Python 3, {0} comes from functools",
    r"'(dict_keys|dict_values|dict_items|map|filter|zip)' object (?:is not subs|has no attr)"
    r"|object of type '(map|filter|zip)' has no len"
    r"|unsupported operand type\(s\) for \+: '(dict_keys|dict_values|dict_items)'": (
        "in Python 3, a {0} object is not a list until you call list() on it"
    ),
    r"inconsistent use of (tabs) and spaces": "in Python 3, indentation cannot mix {0} and spaces",
}
_PYTHON2_SYNTAX = re.compile(
    r"\bprint\s+[^\s(=]|\blambda\s*\(|\bdef\s+\w+\s*\((?:[^()=]*,\s*)?\(|<>|`\w+`"
    r"|\bexcept\s+[\w.]+\s*,\s*[a-z]\w*\s*:|\braise\s+\w+\s*,|\b\d+L\b"
)
_CONTAINERS = ("list", "tuple", "set", "dict", "iterator", "array")


def of_absence(function: FunctionCases, program: Program, graded: set[str]) -> Diagnosis | None:
    """Why a function that the student meant to write was not found."""
    definitions = program.outline["definitions"]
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
                "misspelt name",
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


def of_trouble(trouble: Trouble, program: Program, settings: Settings) -> Diagnosis | None:
    """For a top-level statement that could not be compiled or run."""
    line = program.line(trouble["file"], trouble["line"])
    found = _of_error(trouble["kind"], trouble["message"], program, settings)
    if not found and trouble["kind"] == "SyntaxError" and _PYTHON2_SYNTAX.search(line):
        return Diagnosis(PYTHON2, "This line is Python 2 syntax, and this lab runs on Python 3.")
    return found


def of_outcome(
    function: FunctionCases,
    index: int,
    outcome: dict[str, Any],
    program: Program,
    settings: Settings,
) -> Diagnosis | None:
    expected = as_dict(function.expected[index])
    if "raised" in outcome:
        error, message = outcome["raised"][0], outcome.get("message", "")
        if error == "TypeError" and outcome.get("trace") == [] and "argument" in message:
            return _wrong_parameters(function, index)
        return _of_error(error, message, program, settings)
    if "value" in outcome and "value" in expected:
        return next(_of_value(function, expected, outcome), None)
    return None


def _wrong_parameters(function: FunctionCases, index: int) -> Diagnosis:
    count, all_of_them = len(function.arguments[index]), function.parameters
    optional = f" This call leaves out {', '.join(all_of_them[count:])}, which needs a default."
    return Diagnosis(
        "wrong parameters",
        f"The function must take the parameters ({', '.join(all_of_them)})."
        + optional * (count < len(all_of_them)),
    )


def _of_value(
    function: FunctionCases, expected: dict[str, Any], outcome: dict[str, Any]
) -> Iterator[Diagnosis]:
    wanted, got, mutation = expected["value"], outcome["value"], function.settings.mutation
    if mutation == "required" and "changed" in expected and "changed" not in outcome:
        yield Diagnosis(
            "argument not changed",
            f"The function must change {changed_names(function, expected)} in place. Assigning a "
            "new value to the parameter does not change what the caller passed in.",
        )
    if got is None and wanted is not None:
        if outcome.get("printed", "").strip():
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


def changed_names(function: FunctionCases, outcome: dict[str, Any]) -> str:
    positions = {position for position, _ in outcome["changed"]}
    return " and ".join(name for n, name in enumerate(function.parameters) if n in positions)


def _of_error(error: str, message: str, program: Program, settings: Settings) -> Diagnosis | None:
    for pattern, advice in _PYTHON2_ERRORS.items():
        if found := re.search(pattern, message):
            word = next(filter(None, found.groups()))
            return Diagnosis(PYTHON2, f"This looks like Python 2: {advice.format(word)}.")
    if message.startswith(REFUSED):
        return Diagnosis(REFUSAL, message)
    if error == "PermissionError":
        return Diagnosis(REFUSAL, f"{REFUSED}reach anything outside its own folder.")
    if error == "EOFError":
        return Diagnosis("asks for input", "Nobody is there to answer input() during grading.")
    if error in ("ModuleNotFoundError", "ImportError"):
        return _of_import(message, settings)
    if error == "NameError" and (undefined := re.search(r"name '(\w+)'", message)):
        definition = program.definition(undefined[1]) or program.definition("*")
        for trouble in program.troubles if definition else ():
            is_import = trouble["kind"] in ("ModuleNotFoundError", "ImportError")
            if is_import and definition and trouble["line"] == definition["first_line"]:
                return _of_import(trouble["message"], settings)
    return None


def _of_import(message: str, settings: Settings) -> Diagnosis:
    found = re.match(r"No module named '(\w+)'", message)
    if found and any(found[1] == name.partition(".")[0] for name in settings.libraries):
        return Diagnosis(IMPORT, f"Grading has {found[1]}, but this Python does not. Install it.")
    allowed = "".join(f", {name}" for name in settings.libraries)
    return Diagnosis(
        IMPORT,
        f"An import failed ({message}). Grading has only the standard library{allowed}, the "
        "course's own modules and the files that you hand in.",
    )
