"""The built-in layouts, as a plugin."""

from grader import hookimpl
from grader.course.handins.layouts import blackboard, brightspace, canvas, gradescope, moodle, plain
from grader.course.handins.layouts.base import Layout


@hookimpl
def grader_layouts() -> list[Layout]:
    """From the most distinctive names to the least."""
    return [
        Layout("moodle", moodle.claims),
        Layout("gradescope", gradescope.claims),
        Layout("blackboard", blackboard.claims),
        Layout("brightspace", brightspace.claims),
        Layout("canvas", canvas.claims),
        Layout("files", plain.file_claims, lms=False),
        Layout("folders", plain.folder_claims, lms=False),
    ]
