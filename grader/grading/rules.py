"""The exercise's rules on what a function must and must not use."""

from grader.grading.evidence import BrokenRules
from grader.grading.student_code import StudentCode
from grader.records.settings import FunctionSettings


def broken_rules(settings: FunctionSettings, name: str, code: StudentCode) -> BrokenRules:
    if not (settings.must_call or settings.must_not_use or settings.should_call):
        return BrokenRules()
    reached = code.reach(name)
    definitions = filter(None, map(code.definition, {name, "*", *reached}))
    touched = {each for definition in definitions for each in definition.touches}
    return BrokenRules(
        must_call=[thing for thing in settings.must_call if not _is_among(thing, touched)],
        must_not_use=[
            thing
            for thing in settings.must_not_use
            # The student's own `sum` is not the built-in one, but a ban on recursion names itself.
            if _is_among(thing, touched) and (thing == name or not _is_own(code, thing))
        ],
        should_call=[helper for helper in settings.should_call if helper not in reached],
    )


def _is_among(thing: str, touched: set[str]) -> bool:
    """The thing is written as in exercise.toml: `sorted`, `.sort`, `heapq` or `math.sqrt`."""
    module, dot, attribute = thing.rpartition(".")
    if not dot:
        return thing in touched or f"import {thing}" in touched
    if not module:
        return thing in touched
    is_imported = f"import {module.partition('.')[0]}" in touched
    return is_imported and bool({f".{attribute}", attribute} & touched)


def _is_own(code: StudentCode, name: str) -> bool:
    definition = code.definition(name)
    return definition is not None and definition.kind == "function"
