"""Deadlines, extensions and penalties."""

from datetime import datetime

import pytest
from lms_course import WORK, Course, kinds_in
from lms_data import EIGHTY, RIGHT
from lms_gradebooks import (
    DEADLINE,
    LATE,
    LMS,
    ON_TIME,
    ROY,
    moodle_export,
)

from grader.course.gradebook.late import LatePolicy
from grader.errors import Fault


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize(
    ("time", "penalty", "extension", "score", "late"),
    [
        (ON_TIME.replace(second=59), "10%", "", 80, False),
        (datetime(2027, 3, 20), "10%", "", 70, True),
        (LATE, None, "", 80, True),
        (LATE, "10%/day", "", 60, True),
        (LATE, "0.5 points per hour", "", 67, True),
        (LATE, "50%/day", "", 0, True),
        (LATE, "10%/day", "1 day", 70, True),
        (LATE, "10%/day", "2027-03-21", 80, False),
        (LATE, "10%/day", "3/21/2027 1:00 AM", 70, True),
        (LATE, "10%/day", "21.03.2027 01:30", 80, False),
        (LATE, "10%/day", "Waived", 80, False),
    ],
)
@pytest.mark.parametrize("lms", ["blackboard", "gradescope"])
def test_lateness(course, lms, time, penalty, extension, score, late):
    course.download(LMS[lms][0]([(ROY, time, EIGHTY)]))
    adjustments = f"student,extension\nInès Roy,{extension}"
    (result,) = course.run(None, adjustments, (*DEADLINE, penalty)).results.values()
    assert (result["score"], result["late"], bool(result["attention"])) == (score, late, late)


def test_a_time_with_a_zone_is_converted(course):
    course.download(LMS["gradescope"][0]([(ROY, ON_TIME, RIGHT)]))
    (result,) = course.run(late=(DEADLINE[0], "America/New_York", None)).results.values()
    assert result["attention"] == ["Handed in 3 hours late."]
    assert kinds_in(result) == ["late"]


def test_an_unknown_time_under_a_penalty_goes_to_a_person(course):
    course.download({"roy.py": RIGHT}).run(late=(*DEADLINE, "10%"))
    assert course.results["roy"]["score"] == 100
    assert "time is unknown" in course.results["roy"]["attention"][0]
    assert kinds_in(course.results["roy"]) == ["time-unknown"]


def test_moodles_time_is_remembered_and_belongs_to_the_work_it_came_with(course):
    def run(times=None):
        export = times and moodle_export({}, {}, times)
        return course.run(export, late=(*DEADLINE, "10%")).results["7101"]

    course.download(LMS["moodle"][0](WORK))
    assert not run({ROY: ON_TIME})["attention"]
    stale_download = run({ROY: LATE})
    assert stale_download["score"] == 100
    assert "Moodle has a newer attempt" in stale_download["attention"][0]
    assert kinds_in(stale_download) == ["newer-attempt"]
    course.download(LMS["moodle"][0]([(ROY, LATE, EIGHTY)]))
    assert "time is unknown" in run()["attention"][0]
    assert run({ROY: LATE})["score"] == run()["score"] == 70


@pytest.mark.parametrize(
    ("time", "status", "score", "kinds"),
    [
        (LATE, "Submitted for grading - 1 day late", 90, ["late"]),
        (LATE, "Submitted for grading - Extension granted", 100, ["late", "lms-extension"]),
        (ON_TIME, "Submitted for grading - 5 mins late", 100, ["late-disputed"]),
        (ON_TIME, "Draft (not submitted)", 100, ["draft"]),
    ],
)
def test_moodles_status_is_heeded_in_later_runs_too(course, time, status, score, kinds):
    rows = moodle_export({}, {}, {ROY: time})
    rows[1][rows[0].index("Status")] = status
    course.download(LMS["moodle"][0](WORK))
    for export in (rows, None):
        result = course.run(export, late=(*DEADLINE, "10%")).results["7101"]
        assert (result["score"], kinds_in(result)) == (score, kinds)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("2027-03-19 23:59", None, None), "needs a time zone"),
        (("2027-03-19 23:59 CST", "UTC", None), "Cannot tell when"),
        (("March 19", "UTC", None), "Cannot tell when"),
        (("2027-03-19", "new york", None), "America/New_York"),
        ((None, None, "10%"), "needs --deadline"),
        ((*DEADLINE, "0.1"), "Write it as 10%"),
    ],
)
def test_a_bad_late_policy_names_the_fix(options, message):
    with pytest.raises(Fault, match=message):
        LatePolicy.parse(*options)
