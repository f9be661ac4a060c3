"""Why a function that the student meant to write was not found."""

import re
from difflib import get_close_matches

from grader.grading.feedback.hints import MISSPELT, REASSIGNED, REPLACED, Hint
from grader.grading.student_code import StudentCode
from grader.records.suite import Part, Suite


def hint_for_absence(part: Part, code: StudentCode, suite: Suite) -> Hint | None:
    if lines := code.outline.defined_twice.get(part.name):
        return Hint(
            REPLACED,
            f"The unwritten version on line {lines[-1]} replaces the one on line {lines[-2]}, "
            "because it comes later. Delete it.",
        )
    definition = code.definition(part.name)
    if definition and definition.kind == "function":
        return Hint(
            REASSIGNED,
            f"Code outside your functions uses {part.name} as a variable, which replaces the "
            "function. Give the variable another name.",
        )
    if near := _misspelling(part, code, suite):
        return Hint(
            MISSPELT,
            f"Your file defines {near}. The name must be exactly {part.name}, "
            "with the same capitals and underscores.",
        )
    text = code.outline.texts[code.main]
    nested = re.search(rf"^[ \t]+def {part.name}\(", text, re.MULTILINE)
    if nested and not code.has_empty_body(part.name):
        line = text.count("\n", 0, nested.start()) + 1
        return Hint(
            "indented definition",
            f"The def on line {line} is indented, so it belongs to the block above it. "
            "Start it at the left margin.",
        )
    return None


def _misspelling(part: Part, code: StudentCode, suite: Suite) -> str | None:
    graded = suite.settings.accepted_names
    spare = [
        name
        for name, definition in code.outline.definitions.items()
        if definition.kind in ("function", "broken") and name not in graded
    ]
    if code.definition(part.name):  # beside the untouched stub, a similar name is only a helper
        spare = [name for name in spare if name.lower() == part.name.lower()]
    by_letters = {_letters(name): name for name in spare}
    for wanted in part.names:
        if nearest := get_close_matches(_letters(wanted), by_letters, n=1, cutoff=0.85):
            return by_letters[nearest[0]]
    return None


def _letters(name: str) -> str:
    return name.lower().replace("_", "")
