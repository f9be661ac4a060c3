"""Puts one failing call into words, with a snippet that makes it."""

import json
import posixpath
from keyword import iskeyword

from grader.grading.evidence import Evidence
from grader.grading.feedback.differences import difference, side_by_side
from grader.grading.feedback.reproducing import Failure
from grader.grading.feedback.wording import parameter_names, what_happened
from grader.grading.student_code import StudentCode
from grader.records.cells import is_notebook
from grader.records.observations import Observation, Raised, Returned
from grader.records.results import Example
from grader.records.settings import Limits
from grader.records.showing import shorten, show
from grader.records.suite import Part
from grader.running.source.module_names import module_name


def example(evidence: Evidence, failure: Failure, code: StudentCode, limits: Limits) -> Example:
    part, index = evidence.part, failure.calls[-1]
    for digits in (12, 17):  # more only if it takes more to see the difference
        wanted = _expected_in_words(part, index, limits, digits)
        got = what_happened(failure.observed, limits, digits)
        got += _changes_in_words(part, failure.observed, digits)
        if wanted != got:
            break
    shown_expected, shown_actual = side_by_side(wanted, got)
    return {
        "check": part.check_names[index],
        "call": _call(evidence, index),
        "arguments": _arguments(evidence, index),
        "expected": shown_expected,
        "actual": shown_actual,
        "difference": _difference(evidence, index, failure.observed),
        "printed": failure.observed.printed,
        "explanation": json.loads(part.cases[index].explanation),
        "snippet": _snippet(evidence, failure.calls, code, wanted),
    }


def _expected_in_words(part: Part, index: int, limits: Limits, digits: int) -> str:
    expected = part.expected(index)
    if isinstance(expected.ending, Raised):
        text = f"raises {expected.ending.name}"
    else:
        text = what_happened(expected, limits, digits)
    return text + _changes_in_words(part, expected, digits)


def _changes_in_words(part: Part, observed: Observation, digits: int) -> str:
    if part.settings.mutation == "note":
        return ""
    return "".join(
        f", and {parameter_names(part, [position])} becomes {show(change.after, digits)}"
        for position, change in observed.changed.items()
    )


def _difference(evidence: Evidence, index: int, observed: Observation) -> str:
    part = evidence.part
    if evidence.judge.accepts_ending(index, observed):
        if part.settings.mutation == "forbidden" and observed.changed:
            return (
                f"The result is right, but {parameter_names(part, observed.changed)} was changed."
            )
        return "The arguments do not end up as they should."
    expected = part.expected(index).ending
    if not (isinstance(expected, Returned) and isinstance(observed.ending, Returned)):
        return ""
    if part.comparison:
        return (
            "This task has its own test of an answer, which yours fails. One that passes is shown."
        )
    return difference(expected.value, observed.ending.value, part.settings.tolerance)


def _arguments(evidence: Evidence, index: int) -> list[tuple[str, str]]:
    """Each argument that the student's function is given: its name, and its value as source."""
    part = evidence.part
    values = part.cases[index].case.written
    extra = (f"argument {n + 1}" for n in range(len(part.parameters), len(values)))
    left_out = part.settings.may_omit if evidence.callee.is_short else []
    pairs = zip([*part.parameters, *extra], values, strict=False)
    return [(name, value) for name, value in pairs if name not in left_out]


def _call(evidence: Evidence, index: int) -> str:
    values = (value for _, value in _arguments(evidence, index))
    return f"{evidence.callee.name}({', '.join(values)})"


def _snippet(evidence: Evidence, calls: list[int], code: StudentCode, wanted: str) -> str:
    """Arguments stay inside the call, so that they cannot hide a global that is used by mistake."""
    name = evidence.callee.name
    definition = code.definition(name)
    file = definition.file if definition else code.main
    module = module_name(posixpath.basename(file))
    lines = list(evidence.part.imports)
    if is_notebook(code.outline.texts[file]):
        lines += ["# Run this in a new cell, after all the others.", ""]
    elif module.isidentifier() and not iskeyword(module):
        lines += [f"from {module} import {name}", ""]
    else:
        lines += [
            "import runpy",
            f"{name} = runpy.run_path({posixpath.basename(file)!r})[{name!r}]",
            "",
        ]
    lines += [f"{_call(evidence, earlier)}  # an earlier call" for earlier in calls[:-1]]
    arguments = _arguments(evidence, calls[-1])
    listed = "".join(f"    {value},  # {parameter}\n" for parameter, value in arguments)
    lines.append(f"print('expected:', {shorten(wanted, 1000)!r})")
    if evidence.part.settings.mutation == "note":
        lines += [f"result = {name}(\n{listed})", "print('returned:', repr(result))"]
    else:
        lines += [f"arguments = [\n{listed}]", f"print('returned:', repr({name}(*arguments)))"]
        lines.append("print('arguments afterwards:', arguments)")
    return "\n".join(lines) + "\n"
