"""Faults in a call that can be recognised in any exercise."""

import re

from grader.grading.evidence import Evidence
from grader.grading.feedback.exceptions import hint_for_error
from grader.grading.feedback.hints import Hint
from grader.grading.feedback.reproducing import Failure
from grader.grading.feedback.wording import parameter_names
from grader.grading.student_code import StudentCode
from grader.records.observations import Observation, Raised, Returned, Stopped
from grader.records.showing import show, type_in_words
from grader.records.suite import Part, Suite
from grader.records.values import Array, Instance, Items, Pairs, Value, Written

_STOP_HINTS = {
    "call": Hint("endless loop", "Look for a loop whose condition never becomes false."),
    "total": Hint("too slow", "Look for work that is repeated, such as a loop inside a loop."),
}


def general_hint(
    evidence: Evidence, failure: Failure, code: StudentCode, suite: Suite
) -> Hint | None:
    part, index, observed = evidence.part, failure.calls[-1], failure.observed
    expected = part.expected(index)
    match observed.ending, expected.ending:
        case Stopped(reason), _:
            return _STOP_HINTS.get(reason)
        case Raised("TypeError", _, message), _ if not observed.trace and "argument" in message:
            return _wrong_parameters(part, index)
        case Raised() as raised, _:
            line = code.line_at(observed.trace[-1]) if observed.trace else ""
            return hint_for_error(raised, line, code, suite)
        case Returned(got), Returned(wanted):
            return (
                _argument_not_changed(part, expected, observed)
                or (_for_none(evidence, wanted, observed.printed) if got is None else None)
                or _argument_changed(part, observed)
                or _wrong_container(wanted, got)
            )
    return None


def _wrong_parameters(part: Part, index: int) -> Hint:
    text = f"The function must take the parameters ({', '.join(part.parameters)})."
    if left_out := part.parameters[len(part.cases[index].case.written) :]:
        text += f" This call leaves out {', '.join(left_out)}, which needs a default."
    return Hint("wrong parameters", text)


def _argument_not_changed(part: Part, expected: Observation, observed: Observation) -> Hint | None:
    if part.settings.mutation == "required" and expected.changed and not observed.changed:
        return Hint(
            "argument not changed",
            f"The function must change {parameter_names(part, expected.changed)} in place. "
            "Assigning a new value to the parameter does not change what the caller passed in.",
        )
    return None


def _argument_changed(part: Part, observed: Observation) -> Hint | None:
    if part.settings.mutation == "forbidden" and observed.changed:
        return Hint(
            "changed argument",
            f"The function changed {parameter_names(part, observed.changed)}, which belongs to "
            "the caller. Build a new value, or work on a copy.",
        )
    return None


def _for_none(evidence: Evidence, wanted: Value, printed: str) -> Hint | None:
    endings = (each.ending for each in evidence.as_submitted.wrong.values())
    returned = {type_in_words(ending.value) for ending in endings if isinstance(ending, Returned)}
    if others := returned - {"None", type_in_words(wanted)}:
        return Hint(
            "wrong type",
            f"It must always return {type_in_words(wanted)}, but returns None or {min(others)}.",
        )
    if wanted is None:
        return None
    if _shows(printed, wanted):
        return Hint(
            "printed instead of returned",
            "The function printed something but returned None. Printing only shows a value; "
            "use return to hand it back.",
        )
    return Hint(
        "missing return",
        "The function returned None. Check that every path through it ends in a return, and "
        "that you do not return the result of a method that works in place.",
    )


def _shows(printed: str, value: Value) -> bool:
    """Whether the value is among what was printed, as opposed to mere debugging."""

    def words(text: str) -> set[str]:
        found = re.findall(r"\d+\.?\d*(?:e-?\d+)?|[^\W\d]+", text)
        return {f"{float(word):.6g}" if word[0].isdecimal() else word for word in found}

    return bool(printed.strip()) and words(show(value)) <= words(printed)


def _wrong_container(wanted: Value, got: Value) -> Hint | None:
    right, wrong = type_in_words(wanted), type_in_words(got)
    if right == wrong or not isinstance(wanted, Items | Pairs | Array):
        return None
    if not isinstance(got, Items | Pairs | Array | Instance | Written):
        return Hint("wrong container type", f"The function must return {right}, not {wrong}.")
    text = f"The function must return {right}, and {wrong} is not {right}, "
    text += "even with the same contents."
    if isinstance(wanted, Items) and wanted.kind == "set" and got == Pairs([]):
        text += " Note that {} is an empty dict; an empty set is set()."
    return Hint("wrong container type", text)
