"""The roster: what gradebooks have said about each student, kept for runs that are given none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from grader.course.gradebook.row_matching import MatchedGradebook
from grader.course.handins.submission import Submission
from grader.course.lms.gradebook_format import ListedAttempt
from grader.course.lms.known import lms_of
from grader.course.tables.times import parse_time
from grader.records.notices import Notice, for_staff


@dataclass(frozen=True)
class DatedWork:
    """A gradebook's account of an attempt, tied to the work that had been downloaded by then."""

    digest: str
    attempt: ListedAttempt
    newer: str = ""  # a later time, seen while the work stayed the same


@dataclass(frozen=True)
class RosterEntry:
    section: str = ""
    name: str = ""  # only where it is better than the download's
    doubt: Notice | None = None  # about which row is this student's
    row_ids: list[str] | None = None  # in their own LMS's gradebook, once that has told
    dated: DatedWork | None = None

    def time_of(self, submission: Submission) -> str | None:
        """When it was handed in, unless the gradebook's time is that of other work."""
        if not self.dated or self.dated.digest != submission.digest:
            return None
        time = parse_time(self.dated.attempt.submitted)
        return time.replace(second=0).isoformat() if time else None

    def notices(self, submission: Submission) -> Iterator[Notice]:
        if self.doubt:
            yield self.doubt
        if not self.dated:
            return
        lms = lms_of(submission).title
        if self.dated.attempt.draft:
            yield for_staff("draft", f"{lms} has this as a draft that was never submitted.")
        if self.dated.newer and self.dated.digest == submission.digest:
            text = f"{lms} has a newer attempt, from {self.dated.newer}. Download it."
            yield for_staff("newer-attempt", text)


Roster = dict[str, RosterEntry]  # by student


def row_ids_in(roster: Roster) -> dict[str, list[str]]:
    return {student: each.row_ids for student, each in roster.items() if each.row_ids is not None}


def updated_roster(
    roster: Roster, matched: MatchedGradebook, submissions: Mapping[str, Submission]
) -> Roster:
    return roster | {
        student: _updated(roster.get(student, RosterEntry()), matched, submission)
        for student, submission in submissions.items()
    }


def _updated(entry: RosterEntry, matched: MatchedGradebook, submission: Submission) -> RosterEntry:
    lms, gradebook = lms_of(submission), matched.gradebook
    rows = matched.rows.get(submission.student, [])
    entry = replace(entry, doubt=matched.doubts.get(submission.student))
    if rows:
        entry = replace(entry, section=rows[0].section)
    if lms.runs_names_together and len(rows) == 1 and not entry.doubt:
        entry = replace(entry, name=rows[0].name)
    if lms is not gradebook.lms:
        return entry
    # Among teams, the id of work that has no row is a group's, and must not be taken for a row's.
    has_teams = any(row.group for row in gradebook.export.rows[:1])
    if rows or has_teams:
        entry = replace(entry, row_ids=[row.id for row in rows])
    if rows and rows[0].attempt:
        entry = replace(entry, dated=_dated(entry.dated, rows[0].attempt, submission.digest))
    return entry


def _dated(before: DatedWork | None, listed: ListedAttempt, digest: str) -> DatedWork:
    """A gradebook dates the newest attempt, which need not be the one that was downloaded."""
    if before is None:
        return DatedWork(digest, listed)
    time_changed = listed.submitted != before.attempt.submitted
    if digest != before.digest:
        # New work with the old time means that the gradebook is out of date.
        return DatedWork(digest, listed) if time_changed else before
    if not time_changed:
        return replace(before, attempt=listed)
    old_time, new_time = parse_time(before.attempt.submitted), parse_time(listed.submitted)
    if not old_time:
        return replace(before, attempt=listed)
    # As text, because a time with a zone cannot be compared with one that has none.
    if new_time and new_time.isoformat() > old_time.isoformat():
        return replace(before, newer=listed.submitted)
    return before
