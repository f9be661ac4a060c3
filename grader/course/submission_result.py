"""From a submission to its result, for every door."""

from collections.abc import Collection

from grader.course.handins.submission import Submission, Wanted
from grader.grading.engine import Engine
from grader.records.results import Result, with_notices
from grader.records.suite import Suite
from grader.records.work import Work


def wanted_by(suite: Suite) -> Wanted:
    settings = suite.settings
    return Wanted(tuple(settings.accepted_names), settings.file, (*suite.support, *suite.data))


def grade_submission(
    engine: Engine, submission: Submission, alone: bool, only: Collection[str] = ()
) -> Result:
    """Its result, which does not yet say whose it is."""
    if submission.problem:
        return engine.ungraded(submission.main, submission.problem)
    return engine.grade(Work(submission.main, submission.files, submission.python2), alone, only)


def with_identity(result: Result, submission: Submission) -> Result:
    """Adds what the source says. That can change while the files, and so the grade, do not."""
    return {
        **with_notices(result, before=submission.notices),
        "student": submission.student,
        "name": submission.name,
        "late": submission.late,
    }
