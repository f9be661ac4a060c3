"""One piece of work's result: its functions, and notices on the file as a whole."""

from collections.abc import Iterator

from grader.grading.feedback import hints
from grader.grading.feedback.describing import Described
from grader.grading.feedback.exceptions import hint_for_skipped
from grader.grading.feedback.wording import what_stopped
from grader.grading.student_code import Skipped, StudentCode
from grader.records.notices import Notice, for_staff, for_student
from grader.records.observations import Stopped
from grader.records.results import CREDITED, Result, total, with_notices
from grader.records.showing import shorten
from grader.records.suite import Suite
from grader.records.work import Work

_MAX_SKIPPED_SHOWN = 10
_SLIPS = (hints.MISSPELT, hints.REPLACED, hints.REASSIGNED, hints.TABS)


def ungraded(suite: Suite, file: str, problem: str) -> Result:
    """Its score stays blank: a zero would say that the work was looked at."""
    result: Result = {**_blank(suite, file), "problem": problem}
    return with_notices(result, [for_staff("unreadable", problem)])


def graded(suite: Suite, work: Work, code: StudentCode, parts: list[Described]) -> Result:
    result: Result = {
        **_blank(suite, work.main),
        "score": total([part.result["score"] for part in parts]),
        "survey": {
            name: code.survey[name] for name in suite.settings.survey if name in code.survey
        },
        "functions": [part.result for part in parts],
    }
    notices = [*_for_the_student(suite, code), *_for_a_person(suite, work, code, parts)]
    return with_notices(result, notices)


def _blank(suite: Suite, file: str) -> Result:
    return {
        "student": "",
        "name": "",
        "section": "",
        "file": file,
        "score": None,
        "max_score": total([round(part.settings.points, 2) for part in suite.parts.values()]),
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


def _for_the_student(suite: Suite, code: StudentCode) -> Iterator[Notice]:
    shown_with_a_part = [code.broken_definition(part) for part in suite.parts.values()]
    loose = [skipped for skipped in code.skipped if skipped not in shown_with_a_part]
    loose.sort(key=lambda skipped: skipped.place)
    for skipped in loose[:_MAX_SKIPPED_SHOWN]:
        yield for_student("statement-skipped", _why_skipped(skipped, code, suite))
    if (more := len(loose) - _MAX_SKIPPED_SHOWN) > 0:
        yield for_student("statement-skipped", f"{more} more statements were skipped.")
    for name, lines in code.outline.defined_twice.items():
        listed = shorten(", ".join(map(str, lines)), 60)
        text = f"{name} is defined more than once (lines {listed}). Only the last counts."
        yield for_student("defined-twice", text)
    if unanswered := ", ".join(_unanswered(suite, code.survey)):
        yield for_student("survey-unanswered", f"The survey has no answer for {unanswered}.")


def _why_skipped(skipped: Skipped, code: StudentCode, suite: Suite) -> str:
    place, cause = f"Line {skipped.place.line}", skipped.cause
    if skipped.place.file != code.main:
        place += f" of {skipped.place.file}"
    if cause is None:
        return f"{place} was skipped, because several lines like it had to be stopped."
    if isinstance(cause, Stopped):
        return f"{place} was skipped, because it {what_stopped(cause, suite.settings.limits)}."
    if cause.name == "SystemExit":
        return f"{place} was skipped, because it calls exit()."
    if hint := hint_for_skipped(skipped, code, suite):
        return f"{place} was skipped. {hint.text}"
    return f"{place} was skipped. {cause.name}: {cause.message}"


def _unanswered(suite: Suite, answers: dict[str, str]) -> Iterator[str]:
    for name, rule in suite.settings.survey.items():
        is_answered = name in answers if rule == "may-be-empty" else answers.get(name, "").strip()
        if rule != "optional" and not is_answered:
            yield name


def _for_a_person(
    suite: Suite, work: Work, code: StudentCode, parts: list[Described]
) -> Iterator[Notice]:
    lost = [part for part in parts if part.result["status"] not in CREDITED]
    skipped_hints = (hint_for_skipped(skipped, code, suite) for skipped in code.skipped)
    at_the_top = {hint.fault for hint in skipped_hints if hint}

    def lost_through(fault: str) -> str:
        return ", ".join(part.result["name"] for part in lost if part.result["mistake"] == fault)

    lacks_a_name = any(part.lacks_a_name for part in lost)
    if lost_through(hints.IMPORT) or (hints.IMPORT in at_the_top and lacks_a_name):
        yield for_staff(
            "import-unavailable", "An import that is not available may have cost points."
        )
    if lost_through(hints.PYTHON2) and not work.python2:
        text = "Python 2 code cost points. If the course uses Python 2, grade with --python2."
        yield for_staff("python2", text)
    if lost_through(hints.REFUSAL) or hints.REFUSAL in at_the_top:
        yield for_staff("refused-action", "The code tried something that confinement refuses.")
    for slip in _SLIPS:
        if names := lost_through(slip):
            yield for_staff("slip", f"A slip ({slip}) cost the points of {shorten(names, 100)}.")
    if names := lost_through(hints.CHANGING_HELPER):
        text = f"A helper that changes its argument may have cost the points of {names}."
        yield for_staff("helper-changes-argument", text)
    if names := ", ".join(part.result["name"] for part in lost if part.stopped_the_comparison):
        text = f"The exercise's comparison did not finish on the answer of {names}, which failed."
        yield for_staff("comparison-stopped", text)
    if len(parts) > 1 and not any(part.result["score"] for part in parts):
        yield for_staff(
            "nothing-earned", "Nothing earned a point. Is this the work that was meant?"
        )
