"""Who was late, and what that costs. Times come from the LMS's records, never from files."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from grader.course.gradebook.ruling import Penalty
from grader.course.handins.submission import Submission
from grader.course.lms.gradebook_format import ListedAttempt
from grader.course.lms.known import lms_of
from grader.course.tables.times import counted, parse_listed_time, parse_time
from grader.errors import Fault
from grader.records.notices import Notice, for_staff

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

    def penalty_for(self, overdue: timedelta) -> Penalty | None:
        if not self.amount:
            return None
        periods = math.ceil(overdue / _PERIODS[self.per]) if self.per else 1
        return Penalty(self.amount * periods, self.percent)

    def extended(self, extension: Extension) -> datetime | None:
        """One student's deadline."""
        return None if extension == "waived" else _due(self, extension)

    def zoned(self, time: datetime) -> datetime:
        return time.replace(tzinfo=time.tzinfo or self.zone)


@dataclass(frozen=True)
class Lateness:
    how_late: str = ""  # in words. Empty for work that was on time.
    penalty: Penalty | None = None
    notices: list[Notice] = field(default_factory=list)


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
    submission: Submission,
    policy: LatePolicy,
    extension: Extension | None,
    listed: ListedAttempt | None,
) -> Lateness:
    """`extension` is from the adjustments, and overrules what the gradebook has `listed`."""
    usual = _against(submission, policy, extension, bool(listed and listed.extended))
    if extension or not (listed and listed.due and usual.how_late and policy.deadline):
        return usual
    own = parse_listed_time(listed.due)
    if own is None:
        return _against(submission, policy, None, lms_extension=True)
    if policy.zoned(own) <= policy.deadline:
        return usual
    given = _against(submission, replace(policy, deadline=policy.zoned(own)), None, listed.extended)
    text = f"The LMS gives this student until {listed.due}, which was taken as the deadline."
    return replace(given, notices=[*given.notices, for_staff("lms-due-date", text)])


def _against(
    submission: Submission, policy: LatePolicy, extension: Extension | None, lms_extension: bool
) -> Lateness:
    if extension == "waived":
        return Lateness()
    due = _due(policy, extension)
    overdue = _overdue(submission.submitted, due, policy)
    if overdue is None:
        return _without_a_time(submission, policy, has_extension=bool(extension))
    if overdue <= timedelta():
        if submission.late and not extension:
            text = "The LMS marks this late, but it met the deadline."
            return Lateness(notices=[for_staff("late-disputed", text)])
        return Lateness()
    how_late = f"{_span(overdue)} late"
    notices = [for_staff("late", f"Handed in {how_late}.")]
    notices += _on_replacing_timely_work(submission, due, policy)
    if lms_extension and not extension:
        text = "The LMS records an extension, so no penalty was applied. Put it in the adjustments."
        return Lateness(how_late, None, [*notices, for_staff("lms-extension", text)])
    return Lateness(how_late, policy.penalty_for(overdue), notices)


def _due(policy: LatePolicy, extension: datetime | timedelta | None) -> datetime | None:
    if isinstance(extension, datetime):
        return policy.zoned(extension)
    if policy.deadline and extension:
        return policy.deadline + extension
    return policy.deadline


def _overdue(submitted: str | None, due: datetime | None, policy: LatePolicy) -> timedelta | None:
    """By the deadline's own clock, so that a day is a day when the clocks change."""
    if not (submitted and due):
        return None
    time = policy.zoned(datetime.fromisoformat(submitted))
    if bool(time.tzinfo) != bool(due.tzinfo):
        return None
    return (time.astimezone(due.tzinfo) if due.tzinfo else time) - due


def _without_a_time(submission: Submission, policy: LatePolicy, has_extension: bool) -> Lateness:
    """There is only the LMS's late marker to go by, and that never costs points."""
    lms = lms_of(submission)
    notices = []
    if submission.late:
        despite = ", and it is not known whether it met the extension" if has_extension else ""
        notices.append(for_staff("late", f"The LMS marks this late{despite}."))
        notices += _on_replacing_timely_work(submission, None, policy)
    was_on_time = lms.marks_all_late_work and not submission.late
    if policy.amount and not was_on_time:
        text = f"Its time is unknown, so no late penalty was applied. {lms.advice_on_times}"
        notices.append(for_staff("time-unknown", text.strip()))
    return Lateness("late" if submission.late else "", None, notices)


def _on_replacing_timely_work(
    submission: Submission, due: datetime | None, policy: LatePolicy
) -> list[Notice]:
    for earlier in submission.earlier:
        overdue = _overdue(earlier.submitted, due, policy)
        was_late = earlier.late if overdue is None else overdue > timedelta()
        if not was_late:
            text = "This late attempt replaced one that seems on time. Decide which should count."
            return [for_staff("late-replaced-on-time", text)]
    return []


def _span(overdue: timedelta) -> str:
    minutes = math.ceil(overdue / _PERIODS["minute"])
    counts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
    return " ".join(counted(count, unit) for unit, count in counts.items() if count)
