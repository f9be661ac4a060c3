"""One function's result: its score, with the words that go with it."""

from dataclasses import dataclass
from hashlib import sha256

from grader.grading.evidence import BrokenRules, Evidence
from grader.grading.feedback.absence import hint_for_absence
from grader.grading.feedback.diagnosis import general_hint
from grader.grading.feedback.example import example
from grader.grading.feedback.exceptions import hint_for_skipped
from grader.grading.feedback.excerpts import excerpts
from grader.grading.feedback.hints import CHANGING_HELPER, Hint
from grader.grading.feedback.reproducing import Failure
from grader.grading.feedback.wording import capitalised, parameter_names, what_happened
from grader.grading.findings import Findings
from grader.grading.scoring import Score
from grader.grading.student_code import Skipped, StudentCode
from grader.records.observations import Observation, Raised, Returned, Stopped
from grader.records.results import FunctionResult, tidy
from grader.records.settings import Limits
from grader.records.showing import shorten
from grader.records.suite import Part, Suite

_SIGNATURE_VALUES = 12
_STATEFUL = Hint(
    "state left from earlier calls",
    "This call is right on its own, but wrong after an earlier one. Something outlives a call: "
    "look for a list, set or dict used as a default argument, or a global that is changed.",
)


@dataclass(frozen=True)
class Described:
    result: FunctionResult
    stopped_the_comparison: bool = False
    observed: Observation | None = None  # of the failing call that is shown

    @property
    def raised(self) -> str | None:
        ending = self.observed.ending if self.observed else None
        return ending.name if isinstance(ending, Raised) else None


def unwritten(part: Part, code: StudentCode, suite: Suite) -> Described:
    """A function that is absent, still a stub, or whose definition is broken."""
    result = _blank(part)
    if broken := code.broken_definition(part):
        result["status"] = "failed"
        where = capitalised(code.where(broken.place))
        result["summary"] = f"{where}: {_cause(broken, suite.settings.limits)}"
        result["code"] = excerpts(code, broken.defines[0], [broken.place])
        _set_hint(result, hint_for_skipped(broken, code, suite))
        return Described(result)
    if part.name in code.outline.defined_twice:
        result["summary"] = "Its last definition is not written yet."
    elif any(map(code.has_empty_body, part.names)):
        result["summary"] = "Not written yet."
    else:
        result["summary"] = "No function has this name."
    _set_hint(result, hint_for_absence(part, code, suite))
    return Described(result)


def written(
    evidence: Evidence, score: Score, failure: Failure | None, code: StudentCode, suite: Suite
) -> Described:
    result = _blank(evidence.part)
    result["status"], result["score"], result["checks"] = score.status, score.points, score.checks
    result["helpers"] = evidence.faulty_helpers
    if failure:
        _add_failure(result, evidence, failure, code, suite)
    _add_notes_on_helpers(result, evidence, suite.practice)
    if evidence.as_submitted.changed and evidence.part.settings.mutation == "note":
        changed = parameter_names(evidence.part, evidence.as_submitted.changed)
        result["notes"].append(
            f"It changes its argument {changed}. That is not wrong in itself, but it can surprise "
            "other code: work on a copy."
        )
    _add_broken_rules(result, evidence.broken_rules)
    if evidence.broken_rules.earn_nothing and not result["code"]:
        result["code"] = excerpts(code, evidence.callee.name, [])
    if failure is None:
        return Described(result)
    return Described(result, bool(evidence.judge.comparison_stops), failure.observed)


def _cause(skipped: Skipped, limits: Limits) -> str:
    if isinstance(skipped.cause, Stopped):
        return f"it {what_happened(Observation(skipped.cause), limits)}"
    assert skipped.cause  # a definition is always tried
    return f"{skipped.cause.name}: {skipped.cause.message}"


def _add_failure(
    result: FunctionResult, evidence: Evidence, failure: Failure, code: StudentCode, suite: Suite
) -> None:
    limits, observed = suite.settings.limits, failure.observed
    result["example"] = example(evidence, failure, code, limits)
    result["code"] = excerpts(code, evidence.callee.name, observed.trace)
    if isinstance(observed.ending, Returned):
        result["summary"] = "It gave a wrong answer."
    else:
        result["summary"] = f"It {shorten(what_happened(observed, limits), 200).rstrip('.')}."
    if (checks := len(evidence.part.checks)) > 1:
        result["summary"] += f" {len(evidence.own_faults.failed)} of {checks} checks failed."
    if hint := _hint(evidence, failure, code, suite):
        _set_hint(result, hint)
    else:
        result["signature"] = _signature(evidence.own_faults, limits)


def _hint(evidence: Evidence, failure: Failure, code: StudentCode, suite: Suite) -> Hint | None:
    """The most particular one that is true."""
    if failure.mistake:
        return Hint(failure.mistake.name, failure.mistake.hint)
    if len(failure.calls) > 1:
        return _STATEFUL
    general = general_hint(evidence, failure, code, suite)
    if general and _is_own_doing(evidence, failure.observed):
        return general
    if evidence.changing_helpers:
        helpers = " and ".join(evidence.changing_helpers)
        text = f"What it passes to {helpers} gets changed there. Check whether that is the cause."
        return Hint(CHANGING_HELPER, text)
    return None


def _is_own_doing(evidence: Evidence, observed: Observation) -> bool:
    """Whether a general fault in this call cannot be a faulty helper's."""
    if not evidence.faulty_helpers:
        return True
    raised_here = isinstance(observed.ending, Raised) and len(observed.trace) <= 1
    return evidence.beside_stand_ins is not None and (raised_here or bool(observed.changed))


def _add_notes_on_helpers(result: FunctionResult, evidence: Evidence, is_practice: bool) -> None:
    helpers = " and ".join(evidence.faulty_helpers)
    if not helpers:
        return
    if not evidence.own_faults.wrong:
        result["summary"] = (
            f"This function is right. It gives wrong results only through {helpers}."
        )
    elif evidence.beside_stand_ins:
        result["notes"].append(
            f"It relies on {helpers}, so it was tried again with right helpers. "
            "The failure below remains: it is this function's own."
        )
    elif is_practice:  # a kit has no stand-ins
        result["hint"] = (
            f"Fix {helpers} first: this function relies on it. If that is its only fault, "
            "grading may give this one its points."
        )
    else:
        result["notes"].append(f"It relies on {helpers}, so fix that too.")


def _add_broken_rules(result: FunctionResult, broken: BrokenRules) -> None:
    if broken.should_call:
        request = f"The lab asks you to build it on {' and '.join(broken.should_call)}."
        if result["status"] == "failed" and not (result["example"] or broken.earn_nothing):
            result["summary"] = request  # this alone cost it points
        else:
            result["notes"].append(request)
    if broken.earn_nothing:
        rules = [f"must use {thing}" for thing in broken.must_call]
        rules += [f"must not use {thing}" for thing in broken.must_not_use]
        result["summary"] = "It breaks a rule of the lab."
        _set_hint(result, Hint("broke a rule", f"This function {' and '.join(rules)}."))


def _blank(part: Part) -> FunctionResult:
    return {
        "name": part.name,
        "status": "missing",
        "score": 0,
        "max_score": tidy(round(part.settings.points, 2)),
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


def _set_hint(result: FunctionResult, hint: Hint | None) -> None:
    if hint:
        result["mistake"], result["hint"] = hint


def _signature(findings: Findings, limits: Limits) -> str:
    """Equal for functions that fail on the same cases with the same answers."""
    indexes = sorted(findings.wrong)
    words = [what_happened(findings.wrong[i], limits, 6) for i in indexes[:_SIGNATURE_VALUES]]
    return sha256(ascii((indexes, words)).encode()).hexdigest()[:12]
