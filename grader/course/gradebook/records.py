"""What the last gradebook said about each student, kept for runs that are given none."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from grader.course.gradebook.times import parse_time
from grader.course.handins.submission import Submission

if TYPE_CHECKING:  # every command imports this module, through the exports plugin
    from grader.course.gradebook.formats.base import Export, Row
    from grader.course.gradebook.matching import Matches


class Record(TypedDict, total=False):
    section: str
    name: str
    doubt: str
    participants: list[str]  # Moodle's numbers; the rest is from Moodle's worksheet too
    digest: str  # of the work that the time belongs to
    submitted: str  # as written
    status: str
    newer: str  # a later time, seen while the work stayed the same


def remembered(memory: dict[str, Any]) -> dict[str, Record]:
    records: dict[str, Record] = memory.setdefault("records", {})
    return records


def remember(
    memory: dict[str, Any], export: Export, matches: Matches, submissions: Mapping[str, Submission]
) -> None:
    records = remembered(memory)
    for student, submission in submissions.items():
        record = records.setdefault(student, {})
        rows = matches.rows.get(student, [])
        record["doubt"] = matches.doubts.get(student, "")
        if rows:
            record["section"] = rows[0].section
        if len(rows) == 1 and not record["doubt"] and submission.layout == "canvas":
            record["name"] = rows[0].name  # the download runs the words together
        if export.lms == submission.layout == "moodle":
            if rows or any(row.group for row in export.rows[:1]):
                record["participants"] = [row.id for row in rows]
            if rows:
                _remember_time(record, rows[0], submission)


def _remember_time(record: Record, row: Row, submission: Submission) -> None:
    """A worksheet dates the newest attempt, which need not be the one that was downloaded."""
    changed = row.submitted != record.get("submitted")
    if record.get("digest") != submission.digest:
        if changed:
            record.update({"digest": submission.digest, "submitted": row.submitted})
            record.update({"status": row.status, "newer": ""})
    elif changed:
        before, now = parse_time(record["submitted"]), parse_time(row.submitted)
        if not before:
            record.update({"submitted": row.submitted, "status": row.status})
        elif now and now.isoformat() > before.isoformat():
            record["newer"] = row.submitted
    else:
        record["status"] = row.status


def status_says(record: Record, word: str) -> bool:
    return bool(re.search(rf"\b{word}\b", record.get("status", ""), re.I))


def time_of(record: Record, submission: Submission) -> str | None:
    is_current = record.get("digest") == submission.digest
    time = parse_time(record["submitted"]) if is_current else None
    return time.replace(second=0).isoformat() if time else None


def attention_for(record: Record, submission: Submission) -> list[str]:
    attention = [record["doubt"]] if record.get("doubt") else []
    if status_says(record, "draft"):
        attention.append("Moodle has this as a draft that was never submitted.")
    if record.get("newer") and record["digest"] == submission.digest:
        attention.append(f"Moodle has a newer attempt, from {record['newer']}. Download it.")
    return attention
