"""Who was late, and what that costs. Times come from the LMS's records, never from files."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from grader.course.gradebook.model import Ruling
from grader.course.gradebook.times import parse_time
from grader.course.handins.submission import Submission
from grader.errors import Fault

Extension = datetime | timedelta | Literal["waived"]

_PENALTY = re.compile(
    r"(?P<amount>\d+(?:\.\d+)?) ?(?P<unit>%|points?|pts?) ?(?:(?:/|per|an?) ?(?P<per>day|hour))?"
)
_PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}


@dataclass(frozen=True)
class LatePolicy:
    deadline: datetime | None = None
    zone: tzinfo | None = None  # also that of any time in the LMS's records that names none
    amount: float = 0
    percent: bool = False
    per: str | None = None

    @classmethod
    def parse(cls, deadline: str | None, timezone: str | None, penalty: str | None) -> LatePolicy:
        zone = _zone(timezone) if timezone else None
        due = _deadline(deadline, zone) if deadline else None
        zone = zone or (due.tzinfo if due else None)
        if not penalty:
            return cls(due, zone)
        found = _PENALTY.fullmatch(penalty.strip().lower())
        if not found:
            raise Fault(
                f"Cannot read --late-penalty {penalty}. Write it as 10%, 10%/day, 5points "
                "or 1point/hour, or as 0% for none."
            )
        if not due and float(found["amount"]):
            raise Fault("--late-penalty needs --deadline and --timezone as well.")
        return cls(due, zone, float(found["amount"]), found["unit"] == "%", found["per"])

    def zoned(self, time: datetime) -> datetime:
        return time.replace(tzinfo=time.tzinfo or self.zone)


def _zone(name: str) -> tzinfo:
    # EST and the like are in the database too, but without daylight saving time.
    if name == "UTC" or "/" in name:
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            pass
    city = name.rpartition("/")[2].replace(" ", "_").lower()
    near = [zone for zone in sorted(available_timezones()) if zone.lower().endswith(f"/{city}")]
    example = near[0] if near else "America/Los_Angeles"
    raise Fault(f"Unknown --timezone {name}. Give a region and city, such as {example}, or UTC.")


def _deadline(text: str, zone: tzinfo | None) -> datetime:
    due = parse_time(text)
    if not due:
        raise Fault(f'Cannot tell when --deadline {text} is. Write it as "2027-03-19 23:59".')
    if not (due.tzinfo or zone):
        raise Fault("--deadline needs a time zone. Add, say, --timezone America/Los_Angeles.")
    return due.replace(tzinfo=due.tzinfo or zone)


def lateness(
    submission: Submission, policy: LatePolicy, extension: Extension | None, lms_extension: bool
) -> Ruling:
    """The part of a ruling that is about time."""
    if extension == "waived":
        return {}
    due = _due(policy, extension)
    overdue = _overdue(submission.submitted, due, policy)
    if overdue is None:
        return _by_marker(submission, policy, extension)
    if overdue <= timedelta():
        disputed = submission.late and not extension
        return (
            {"attention": ["The LMS marks this late, but it met the deadline."]} if disputed else {}
        )
    ruling: Ruling = {"late": f"{_span(overdue)} late"}
    ruling["attention"] = [f"Handed in {ruling['late']}.", *_replaced(submission, due, policy)]
    if lms_extension and not extension:
        ruling["attention"].append(
            "The LMS records an extension, so no penalty was applied. Put it in the adjustments."
        )
    elif policy.amount:
        periods = math.ceil(overdue / _PERIODS[policy.per]) if policy.per else 1
        ruling["penalty"] = {"amount": policy.amount * periods, "percent": policy.percent}
    return ruling


def _due(policy: LatePolicy, extension: datetime | timedelta | None) -> datetime | None:
    if isinstance(extension, datetime):
        return policy.zoned(extension)
    return policy.deadline and policy.deadline + (extension or timedelta())


def _overdue(submitted: str | None, due: datetime | None, policy: LatePolicy) -> timedelta | None:
    """By the deadline's own clock, so that a day is a day when the clocks change."""
    if not (submitted and due):
        return None
    time = policy.zoned(datetime.fromisoformat(submitted))
    if bool(time.tzinfo) != bool(due.tzinfo):
        return None
    return (time.astimezone(due.tzinfo) if due.tzinfo else time) - due


def _by_marker(submission: Submission, policy: LatePolicy, extension: Extension | None) -> Ruling:
    """Without a time, there is only the LMS's word. Canvas gives that for everyone."""
    attention = []
    if submission.late:
        despite = ", and it is not known whether it met the extension" if extension else ""
        attention += [f"The LMS marks this late{despite}.", *_replaced(submission, None, policy)]
    if policy.amount and (submission.late or submission.layout != "canvas"):
        fix = " Give a new grading worksheet as --gradebook." * (submission.layout == "moodle")
        attention.append(f"Its time is unknown, so no late penalty was applied.{fix}")
    ruling: Ruling = {"attention": attention} if attention else {}
    if submission.late:
        ruling["late"] = "late"
    return ruling


def _replaced(submission: Submission, due: datetime | None, policy: LatePolicy) -> list[str]:
    for earlier in submission.earlier:
        overdue = _overdue(earlier["submitted"], due, policy)
        if not earlier["late"] if overdue is None else overdue <= timedelta():
            return ["This late attempt replaced one that seems on time. Decide which should count."]
    return []


def _span(overdue: timedelta) -> str:
    minutes = math.ceil(overdue / _PERIODS["minute"])
    counts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in counts.items() if n)
