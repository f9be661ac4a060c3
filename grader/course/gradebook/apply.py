"""A result with a ruling on top."""

from typing import Any

from grader.course.gradebook.model import TOTAL, Override, Ruling
from grader.records.results import Result, tidy, total


def apply_ruling(
    result: Result, ruling: Ruling | None, digest: str, memory: dict[str, Any]
) -> Result:
    """`result` is as graded. `memory` keeps what lay beneath each override when it was made."""
    ruling = ruling or {}
    overrides = ruling.get("overrides", {})
    ruled: Result = {
        **result,
        "name": ruling.get("name", result["name"]),
        "section": ruling.get("section", result["section"]),
        "late": "late" in ruling,
        "adjustments": [*result["adjustments"], *ruling.get("remarks", [])],
        "attention": [
            *result["attention"],
            *ruling.get("attention", []),
            *_outdated(result, overrides, digest, memory),
        ],
    }
    _override_functions(ruled, overrides)
    if TOTAL in overrides:
        ruled["adjustments"].append(_label(TOTAL, overrides[TOTAL], ruled["score"]))
        ruled["score"] = overrides[TOTAL]["score"]
    elif "penalty" in ruling:
        _penalise(ruled, ruling)
    return ruled


def _label(target: str, override: Override, before: float | None) -> str:
    was = "" if before is None else f", from {before:g}"
    return f"Staff set {target} to {override['score']:g}{was}. {override['comment']}".strip()


def _override_functions(result: Result, overrides: dict[str, Override]) -> None:
    if not overrides.keys() - {TOTAL}:
        return
    if result["score"] is None:
        result["attention"].append("Ungraded work cannot take a function's score. Set the total.")
        return
    result["functions"] = [function.copy() for function in result["functions"]]
    for function in result["functions"]:
        if override := overrides.get(function["name"]):
            result["adjustments"].append(_label(function["name"], override, function["score"]))
            function["score"] = override["score"]
    result["score"] = total([function["score"] for function in result["functions"]])


def _penalise(result: Result, ruling: Ruling) -> None:
    if result["score"] is None:
        return
    penalty = ruling["penalty"]
    points = penalty["amount"] * (result["max_score"] / 100 if penalty["percent"] else 1)
    taken = tidy(min(round(points, 2), result["score"]))
    result["adjustments"].append(f"Late penalty: {taken:g} off, as the work was {ruling['late']}.")
    result["score"] = total([result["score"], -taken])


def _outdated(
    result: Result, overrides: dict[str, Override], digest: str, memory: dict[str, Any]
) -> list[str]:
    """Editing an override's score or comment confirms it against the work as it now is."""
    scores = {TOTAL: result["score"], **{f["name"]: f["score"] for f in result["functions"]}}
    before = memory.pop("overrides", {})
    attention = []
    for target, override in overrides.items():
        now = {"override": override, "digest": digest, "score": scores.get(target)}
        first = before.get(target, now)
        first = first if first["override"] == override else now
        memory.setdefault("overrides", {})[target] = first
        if first != now:
            changed = "file" if first["digest"] != digest else "score beneath it"
            attention.append(
                f"The override of {target} still applies, but the {changed} has changed since it "
                "was made. Remove it, or edit its comment to confirm it."
            )
    return attention
