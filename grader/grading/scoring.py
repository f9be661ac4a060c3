"""From what was seen of one function to its result."""

from hashlib import sha256

from grader.grading.evidence import Evidence
from grader.grading.feedback import diagnosis
from grader.grading.feedback.example import example, what_happened
from grader.grading.feedback.exceptions import Diagnosis, of_trouble
from grader.grading.findings import Tally
from grader.grading.student_code import Program
from grader.records.results import CheckResult, FunctionResult, tidy
from grader.records.showing import shorten
from grader.records.suite import FunctionCases, KnownMistake, Suite

_SIGNATURE_VALUES = 12
_STATEFUL = Diagnosis(
    "state left from earlier calls",
    "This call is right on its own, but wrong after an earlier one. Something outlives a call: "
    "look for a list, set or dict used as a default argument, or a global that is changed.",
)
_STOP_HINTS = {
    "call": Diagnosis("endless loop", "Look for a loop whose condition never becomes false."),
    "total": Diagnosis("too slow", "Look for work that is repeated, such as a loop inside a loop."),
}


def unwritten(function: FunctionCases, program: Program, suite: Suite) -> FunctionResult:
    """A function that is absent, still a stub, or whose definition is broken."""
    result = _blank(function)
    if trouble := program.what_broke(function):
        result["status"] = "failed"
        result["summary"] = f"Line {trouble['line']}: {trouble['kind']}: {trouble['message']}"
        result["code"] = program.excerpts(
            trouble["defines"][0], [(trouble["file"], trouble["line"])]
        )
        return _hinted(result, of_trouble(trouble, program, suite))
    is_stub = any(map(program.is_stub, function.names))
    result["summary"] = "Not written yet." if is_stub else "No function has this name."
    if function.name in program.outline["defined_twice"]:
        result["summary"] = "Its last definition is not written yet."
    graded = {name for each in suite.functions.values() for name in each.names}
    return _hinted(result, diagnosis.of_absence(function, program, graded))


def written(
    evidence: Evidence, mistake: KnownMistake | None, program: Program, suite: Suite
) -> FunctionResult:
    run, best = evidence.run, evidence.best
    function = run.key.function
    result = _blank(function)
    result["helpers"] = evidence.helpers
    result["checks"] = [
        _check(check.name, check.hundredths, check.name not in best.failed, credit)
        for check in function.checks
        for credit in [suite.settings.carried_credit if check.name in run.failed else 1]
    ]
    result["status"] = best.status() if best.failed or best is run else "carried"
    if evidence.shown:
        _show_failure(result, evidence, mistake, program, suite)
    _add_notes(result, evidence, suite)
    _apply_rules(result, function, evidence.name, program)
    result["score"] = tidy(round(sum(check["score"] for check in result["checks"]), 2))
    return result


def _show_failure(
    result: FunctionResult,
    evidence: Evidence,
    mistake: KnownMistake | None,
    program: Program,
    suite: Suite,
) -> None:
    assert evidence.shown
    (indexes, outcome), key, limits = evidence.shown, evidence.run.key, suite.settings.limits
    function = key.function
    omit = evidence.name in program.short_forms
    result["example"] = example(key, limits, program.main, evidence.name, indexes, outcome, omit)
    result["code"] = program.excerpts(evidence.name, outcome.get("trace", []))
    failed, count = len(evidence.best.failed), len(function.checks)
    what = "gave a wrong answer" if "value" in outcome else what_happened(outcome, limits)
    result["summary"] = f"It {shorten(what, 200).rstrip('.')}." + (
        f" {failed} of {count} checks failed." if count > 1 else ""
    )
    if mistake:
        _hinted(result, Diagnosis(mistake.name, mistake.hint))
    elif len(indexes) > 1:
        _hinted(result, _STATEFUL)
    elif evidence.is_own_doing(outcome):
        general = diagnosis.of_outcome(evidence.run, indexes[-1], outcome, program, suite)
        _hinted(result, general or _STOP_HINTS.get(outcome.get("stopped", "")))
    if evidence.meddlers and not result["hint"]:
        meddlers = " and ".join(evidence.meddlers)
        hint = f"What it passes to {meddlers} gets changed there. Check whether that is the cause."
        _hinted(result, Diagnosis(diagnosis.MEDDLING, hint))
    if not result["hint"]:
        result["signature"] = _signature(evidence.rerun or evidence.run, suite)


def _add_notes(result: FunctionResult, evidence: Evidence, suite: Suite) -> None:
    function, helpers = evidence.run.key.function, " and ".join(evidence.helpers)
    if result["status"] == "carried":
        result["summary"] = (
            f"This function is right. It gives wrong results only through {helpers}."
        )
    elif evidence.rerun:
        result["notes"].append(
            f"It relies on {helpers}, so it was tried again with right helpers. "
            "The failure below remains: it is this function's own."
        )
    elif helpers and suite.practice:
        result["hint"] = (
            f"Fix {helpers} first: this function relies on it. If that is its only fault, "
            "grading may give this one its points."
        )
    elif helpers:
        result["notes"].append(f"It relies on {helpers}, so fix that too.")
    if evidence.run.changed and function.settings.mutation == "note":
        changes = {"changed": [(position, None) for position in evidence.run.changed]}
        result["notes"].append(
            f"It changes its argument {diagnosis.changed_names(function, changes)}. That is "
            "not wrong in itself, but it can surprise other code: work on a copy."
        )


def _apply_rules(
    result: FunctionResult, function: FunctionCases, name: str, program: Program
) -> None:
    settings = function.settings
    if settings.should_call:
        reached = program.reach(name)
        unused = [helper for helper in settings.should_call if helper not in reached]
        if unused:
            result["notes"].append(f"The lab asks you to build it on {' and '.join(unused)}.")
        if settings.should_call_points:
            earned = not unused and any(check["passed"] for check in result["checks"])
            label = f"uses {' and '.join(settings.should_call)}"
            result["checks"].append(_check(label, round(settings.should_call_points * 100), earned))
            if not earned and not result["example"]:
                result["status"], result["summary"] = "failed", result["notes"].pop()
    broken = [f"must use {x}" for x in settings.must_call if not program.uses(name, x)]
    broken += [
        f"must not use {thing}"
        for thing in settings.must_not_use
        # The student's own `sum` is not the built-in one, but a ban on recursion names itself.
        if program.uses(name, thing) and (thing == name or not _is_own(program, thing))
    ]
    if broken:
        result["status"], result["summary"] = "failed", "It breaks a rule of the lab."
        result["checks"] = [{**check, "passed": False, "score": 0} for check in result["checks"]]
        result["code"] = result["code"] or program.excerpts(name, [])
        _hinted(result, Diagnosis("broke a rule", f"This function {' and '.join(broken)}."))


def _is_own(program: Program, name: str) -> bool:
    definition = program.definition(name)
    return definition is not None and definition["kind"] == "function"


def _check(name: str, hundredths: int, passed: bool, credit: float = 1) -> CheckResult:
    score = round(hundredths * credit) / 100 if passed else 0
    return {
        "name": name,
        "passed": passed,
        "score": tidy(score),
        "max_score": tidy(hundredths / 100),
    }


def _blank(function: FunctionCases) -> FunctionResult:
    return {
        "name": function.name,
        "status": "missing",
        "score": 0,
        "max_score": tidy(round(function.settings.points, 2)),
        "hint": None,
        "summary": "",
        "mistake": None,
        "signature": None,
        "helpers": [],
        "notes": [],
        "checks": [],
        "example": None,
        "code": [],
    }


def _hinted(result: FunctionResult, found: Diagnosis | None) -> FunctionResult:
    if found:
        result["mistake"], result["hint"] = found
    return result


def _signature(tally: Tally, suite: Suite) -> str:
    indexes = sorted(tally.wrong)
    outcomes = (tally.wrong[index] for index in indexes[:_SIGNATURE_VALUES])
    words = [what_happened(outcome, suite.settings.limits, 6) for outcome in outcomes if outcome]
    return sha256(ascii((indexes, words)).encode()).hexdigest()[:12]
