"""Puts one failing call into words."""

import json
from keyword import iskeyword
from typing import Any

from grader.grading.feedback.diagnosis import changed_names
from grader.grading.judge import Key
from grader.records.results import Example
from grader.records.settings import Limits
from grader.records.showing import difference, shorten, show, side_by_side
from grader.records.suite import FunctionCases
from grader.running.source.reader import module_name
from grader.running.worker.interpreter import as_dict

_STOPS = {
    "call": "did not finish in time (the limit is {call_seconds:g} s a call)",
    "total": "was too slow (the limit is {function_seconds:g} s for all calls together)",
    "asleep": "waited or slept for too long",
    "memory": "ran out of memory (the limit is {memory_mb} MB)",
    "threads": "started too many threads",
    "disk": "wrote too much to disk",
    "flood": "wrote to the grader's own channel",
    "died": "ended its process",
    "killed": "was killed",
}
_SEGFAULTS = (-11, 0xC0000005, 0xC00000FD)


def what_stopped(reason: str, limits: Limits, exit_status: int = 0) -> str:
    if reason == "died" and exit_status in _SEGFAULTS:
        return "crashed Python itself"
    return _STOPS[reason].format(**vars(limits))


def what_happened(outcome: dict[str, Any], limits: Limits, digits: int = 12) -> str:
    """The value as Python writes it, or else a phrase that follows the function's name."""
    if "value" in outcome:
        return show(outcome["value"], digits)
    if "stopped" in outcome:
        return what_stopped(outcome["stopped"], limits, outcome.get("exit_status", 0))
    if "too_large" in outcome:
        return f"returned a value that {outcome['too_large']}"
    if outcome["raised"] == ["MemoryError"]:
        return what_stopped("memory", limits)
    if outcome["raised"] == ["SystemExit"]:
        return "called exit()"
    message = outcome.get("message")
    return f"raised {outcome['raised'][0].lstrip('.')}" + (f": {message}" if message else "")


def example(
    key: Key,
    limits: Limits,
    main: str,
    name: str,
    indexes: list[int],
    outcome: dict[str, Any],
    omit: bool,
) -> Example:
    """`indexes` are the calls that it takes to see the failure: nearly always just one."""
    function, index = key.function, indexes[-1]
    expected = as_dict(function.expected[index])
    calls = [_call(function, name, each, omit) for each in indexes]
    for digits in (12, 17):
        wanted, got = (_in_full(function, x, limits, digits) for x in (expected, outcome))
        if wanted != got:
            break
    wanted = wanted.replace("raised ", "raises ", 1) if "raised" in expected else wanted
    shown = side_by_side(wanted, got)
    return {
        "check": function.check_of(index).name,
        "call": calls[-1],
        "arguments": _arguments(function, index, omit),
        "expected": shown[0],
        "actual": shown[1],
        "difference": _difference(key, index, expected, outcome),
        "printed": outcome.get("printed", ""),
        "explanation": json.loads(function.explanations[index]),
        "snippet": _snippet(function, main, name, indexes, omit, wanted),
    }


def _in_full(function: FunctionCases, outcome: dict[str, Any], limits: Limits, digits: int) -> str:
    text = what_happened(outcome, limits, digits)
    if function.settings.mutation != "note":
        for position, value in outcome.get("changed", ()):
            name = "".join(function.parameters[position : position + 1])
            text += f", and {name} becomes {show(value, digits)}"
    return text


def _difference(key: Key, index: int, expected: dict[str, Any], outcome: dict[str, Any]) -> str:
    if key.result_agrees(index, outcome):
        if key.function.settings.mutation == "forbidden" and "changed" in outcome:
            return f"The result is right, but {changed_names(key.function, outcome)} was changed."
        return "The arguments do not end up as they should."
    if "value" not in expected or "value" not in outcome:
        return ""
    if key.accept:
        return (
            "This task can have several right answers. One is shown, and yours is not among them."
        )
    return difference(expected["value"], outcome["value"], key.tolerance)


def _arguments(function: FunctionCases, index: int, omit: bool) -> list[tuple[str, str]]:
    values = function.arguments[index]
    extra = (f"argument {n + 1}" for n in range(len(function.parameters), len(values)))
    pairs = zip([*function.parameters, *extra], values, strict=False)
    return [pair for pair in pairs if not (omit and pair[0] in function.settings.may_omit)]


def _call(function: FunctionCases, name: str, index: int, omit: bool) -> str:
    return f"{name}({', '.join(value for _, value in _arguments(function, index, omit))})"


def _snippet(
    function: FunctionCases, main: str, name: str, indexes: list[int], omit: bool, wanted: str
) -> str:
    """Arguments stay inside the call, so that they cannot hide a global that is used by mistake."""
    module = module_name(main)
    if module.isidentifier() and not iskeyword(module):
        lines = [f"from {module} import {name}"]
    else:
        lines = ["import runpy", f"{name} = runpy.run_path({main!r})[{name!r}]"]
    lines = [*function.imports, *lines, ""]
    lines += [f"{_call(function, name, i, omit)}  # an earlier call" for i in indexes[:-1]]
    arguments = _arguments(function, indexes[-1], omit)
    listed = "".join(f"    {value},  # {parameter}\n" for parameter, value in arguments)
    lines.append(f"print('expected:', {shorten(wanted, 1000)!r})")
    if function.settings.mutation == "note":
        lines += [f"result = {name}(\n{listed})", "print('returned:', repr(result))"]
    else:
        lines += [f"arguments = [\n{listed}]", f"print('returned:', repr({name}(*arguments)))"]
        lines.append("print('arguments afterwards:', arguments)")
    return "\n".join(lines) + "\n"
