"""Adjustments, lateness and the gradebook's facts, gathered for each student."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any, cast

from grader.course.gradebook import records
from grader.course.gradebook.adjustments import Adjustment, read_adjustments
from grader.course.gradebook.apply import apply_ruling
from grader.course.gradebook.late import LatePolicy, lateness
from grader.course.gradebook.model import Ruling
from grader.course.gradebook.names import name_key
from grader.course.gradebook.upload import Gradebook
from grader.course.handins.submission import Submission
from grader.errors import Fault
from grader.records.settings import Settings

__all__ = ["LatePolicy", "Ruling", "apply_ruling", "rulings"]


def rulings(
    settings: Settings,
    submissions: Mapping[str, Submission],
    adjustments: Path | None,
    late: LatePolicy,
    gradebook: Gradebook | None,
    memory: dict[str, Any],
) -> dict[str, Ruling]:
    """Students with nothing to rule on are left out. `memory` lasts as long as the folder."""
    adjusted = read_adjustments(adjustments, settings, submissions) if adjustments else {}
    if not late.deadline and any(isinstance(a.extension, timedelta) for a in adjusted.values()):
        raise Fault(f"{adjustments} has extensions in days or hours, which need --deadline.")
    memory["links"] = {s: a.gradebook_ids for s, a in adjusted.items() if a.gradebook_ids}
    if gradebook:
        matches = gradebook.match(settings, submissions, memory)
        records.remember(memory, gradebook.export, matches, submissions)
    known = records.remembered(memory)
    namesakes = _namesakes(submissions)
    found = {}
    for student, submission in submissions.items():
        adjustment = adjusted.get(student) or Adjustment()
        ruling = _ruling(submission, adjustment, known.get(student, {}), late)
        if student in namesakes:
            ruling["attention"].append(namesakes[student])
        if given := {key: value for key, value in ruling.items() if value}:
            found[student] = cast(Ruling, given)
    return found


def _ruling(
    submission: Submission, adjustment: Adjustment, record: records.Record, late: LatePolicy
) -> Ruling:
    submitted = submission.submitted
    if not submitted and (late.deadline or adjustment.extension):  # parsing dates is slow
        submitted = records.time_of(record, submission)
    timed = replace(
        submission,
        late=submission.late or records.status_says(record, "late"),
        submitted=submitted,
    )
    lms_extension = records.status_says(record, "extension")
    ruling = lateness(timed, late, adjustment.extension, lms_extension)
    ruling["attention"] = ruling.get("attention", []) + records.attention_for(record, submission)
    ruling["overrides"] = adjustment.overrides
    ruling["remarks"] = list(filter(None, [adjustment.extension_text, *adjustment.comments]))
    ruling["section"] = record.get("section", "")
    ruling["name"] = record.get("name", "")
    return ruling


def _namesakes(submissions: Mapping[str, Submission]) -> dict[str, str]:
    """Students who share a name. `merge` has already flagged those whose id it changed."""
    keys = {student: name_key(s.name) or s.read_as for student, s in submissions.items()}
    counts = Counter(keys.values())
    return {
        student: f"{counts[key]} submissions are under the name {s.name or s.read_as}."
        for student, s in submissions.items()
        if counts[key := keys[student]] > 1 and student == s.read_as
    }
