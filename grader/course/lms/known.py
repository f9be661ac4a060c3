"""The LMSs that labgrader knows."""

from grader.course.handins.submission import Submission
from grader.course.lms.blackboard import BLACKBOARD
from grader.course.lms.brightspace import BRIGHTSPACE
from grader.course.lms.canvas import CANVAS
from grader.course.lms.gradescope import GRADESCOPE
from grader.course.lms.moodle import MOODLE
from grader.course.lms.profile import Lms

# Each is offered a download in this order, so those with the most distinctive names come first.
KNOWN = (MOODLE, GRADESCOPE, BLACKBOARD, BRIGHTSPACE, CANVAS)

_BY_NAME = {lms.name: lms for lms in KNOWN}
_ORDINARY = Lms("", "The LMS", claims=lambda entries, wanted: ())


def lms_of(submission: Submission) -> Lms:
    """Where the work came from. Plain folders and plugins' layouts get an LMS with no quirks."""
    return _BY_NAME.get(submission.layout, _ORDINARY)
