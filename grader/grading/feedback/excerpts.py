"""Cuts out the part of a student's file that a report shows."""

from grader.grading.student_code import StudentCode
from grader.records.cells import cell_at
from grader.records.outline import Definition, Place
from grader.records.results import Code

_MAX_LINES = 80
_LINES_AFTER_THE_MARK = 10
_MAX_LINE = 300


def excerpts(code: StudentCode, name: str, trace: list[Place]) -> list[Code]:
    """The function, and the definition in which the trace ends if that is another one."""
    holders = (
        definition
        for place in reversed(trace)
        for definition in code.outline.definitions.values()
        if definition.holds(place)
    )
    own = code.definition(name)
    if own and own.kind == "other" and own.same_as:  # such as `normalize = Lab.normalize`
        own = code.definition(own.same_as) or own
    chosen = [own, next(holders, None)]
    unique = {(each.file, each.first_line): each for each in chosen if each}
    return [_excerpt(code, definition, trace) for definition in unique.values()]


def _excerpt(code: StudentCode, definition: Definition, trace: list[Place]) -> Code:
    marked = next((place.line for place in reversed(trace) if definition.holds(place)), None)
    first = max(definition.first_line, (marked or 0) + _LINES_AFTER_THE_MARK - _MAX_LINES)
    last = min(definition.last_line, first + _MAX_LINES - 1)
    lines = code.lines(definition.file)[first - 1 : last]
    cell = cell_at(code.outline.texts[definition.file], first)
    above = cell.first_line - 1 if cell else 0
    return {
        "file": definition.file,
        "cell": cell.number if cell else None,
        "first_line": first - above,
        "text": "\n".join(line[:_MAX_LINE] for line in lines),
        "marked_line": marked and marked - above,
    }
