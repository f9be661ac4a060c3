"""One submission's result: its functions, and what concerns the file as a whole."""

from collections.abc import Iterator

from grader.grading.feedback import diagnosis, exceptions
from grader.grading.student_code import STOPPED, UNTRIED, Program
from grader.records.notices import for_staff, for_student
from grader.records.results import CREDITED, FunctionResult, Result, total, with_notices
from grader.records.showing import shorten
from grader.records.suite import Suite
from grader.records.work import Work
from grader.running.worker.protocol import Trouble

_MAX_TROUBLES = 10


def unreadable(suite: Suite, file: str, problem: str) -> Result:
    """Its score stays blank: a zero would say that the work was looked at."""
    result: Result = {**_result(suite, file), "problem": problem}
    return with_notices(result, [for_staff("unreadable", problem)])


def graded(
    suite: Suite, submission: Work, program: Program, functions: list[FunctionResult]
) -> Result:
    troubles = [*program.outline["syntax_errors"], *program.troubles]
    shown = [program.what_broke(function) for function in suite.functions.values()]
    loose = sorted((t for t in troubles if t not in shown), key=lambda t: (t["file"], t["line"]))
    warnings = [_skipped(trouble, program, suite) for trouble in loose[:_MAX_TROUBLES]]
    if len(loose) > _MAX_TROUBLES:
        warnings.append(f"{len(loose) - _MAX_TROUBLES} more statements were skipped.")
    for name, lines in program.outline["defined_twice"].items():
        listed = shorten(", ".join(map(str, lines)), 60)
        warnings.append(f"{name} is defined more than once (lines {listed}). Only the last counts.")
    survey = {
        name: program.survey[name] for name in suite.settings.survey if name in program.survey
    }
    if unanswered := list(_unanswered(suite, survey)):
        warnings.append(f"The survey has no answer for {', '.join(unanswered)}.")
    result: Result = {
        **_result(suite, submission.main),
        "score": total([function["score"] for function in functions]),
        "survey": survey,
        "functions": functions,
    }
    attention = _for_a_person(suite, program, troubles, functions, submission.python2)
    notices = [for_student("statement-skipped", text) for text in warnings]
    return with_notices(result, [*notices, *(for_staff("slip", text) for text in attention)])


def _result(suite: Suite, file: str) -> Result:
    return {
        "student": "",
        "name": "",
        "section": "",
        "file": file,
        "score": None,
        "max_score": total([round(f.settings.points, 2) for f in suite.functions.values()]),
        "report": None,
        "problem": None,
        "notices": [],
        "warnings": [],
        "attention": [],
        "adjustments": [],
        "late": False,
        "survey": {},
        "functions": [],
    }


def _skipped(trouble: Trouble, program: Program, suite: Suite) -> str:
    place = f"Line {trouble['line']}"
    if trouble["file"] != program.main:
        place += f" of {trouble['file']}"
    if trouble["kind"] == STOPPED:
        return f"{place} was skipped, because it {trouble['message']}."
    if trouble["kind"] == UNTRIED:
        return f"{place} was skipped, because several lines like it had to be stopped."
    if trouble["kind"] == "SystemExit":
        return f"{place} was skipped, because it calls exit()."
    found = exceptions.of_trouble(trouble, program, suite)
    cause = found.hint if found else f"{trouble['kind']}: {trouble['message']}"
    return f"{place} was skipped. {cause}"


def _unanswered(suite: Suite, survey: dict[str, str]) -> Iterator[str]:
    for name, rule in suite.settings.survey.items():
        is_answered = name in survey if rule == "may-be-empty" else survey.get(name, "").strip()
        if rule != "optional" and not is_answered:
            yield name


def _for_a_person(
    suite: Suite,
    program: Program,
    troubles: list[Trouble],
    functions: list[FunctionResult],
    python2: bool,
) -> Iterator[str]:
    lost = [function for function in functions if function["status"] not in CREDITED]
    in_functions = {function["mistake"] for function in lost}
    found = (exceptions.of_trouble(trouble, program, suite) for trouble in troubles)
    at_the_top = {each.name for each in found if each}
    undefined = any(f["status"] == "missing" or "NameError" in f["summary"] for f in lost)
    if exceptions.IMPORT in in_functions or (exceptions.IMPORT in at_the_top and undefined):
        yield "An import that is not available may have cost points."
    if exceptions.PYTHON2 in in_functions and not python2:
        yield "Python 2 code cost points. If the course uses Python 2, grade with --python2."
    if exceptions.REFUSAL in in_functions | at_the_top:
        yield "The code tried something that confinement refuses."
    for fault in (diagnosis.MISSPELT, diagnosis.REPLACED, exceptions.REASSIGNED, exceptions.TABS):
        if names := [function["name"] for function in lost if function["mistake"] == fault]:
            yield f"A slip ({fault}) cost the points of {shorten(', '.join(names), 100)}."
    if names := [each["name"] for each in lost if each["mistake"] == diagnosis.MEDDLING]:
        yield f"A helper that changes its argument may have cost the points of {', '.join(names)}."
    if len(functions) > 1 and not any(function["score"] for function in functions):
        yield "Nothing earned a point. Is this the work that was meant?"
