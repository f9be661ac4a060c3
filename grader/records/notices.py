"""What a student or a member of staff is told about a submission as a whole."""

from dataclasses import dataclass
from typing import Literal

Audience = Literal["student", "staff"]

# Kinds are stored and appear in results.json, so a released one keeps its name.
GradingKind = Literal[
    "unreadable",
    "statement-skipped",
    "defined-twice",
    "survey-unanswered",
    "import-unavailable",
    "python2",
    "refused-action",
    "slip",
    "helper-changes-argument",
    "comparison-stopped",
    "nothing-earned",
    "file-name",
]

CourseKind = Literal[
    "hand-in",
    "gradebook",
]

NoticeKind = Literal[GradingKind, CourseKind]


@dataclass(frozen=True)
class Notice:
    """Code groups and settles notices by their kind. The text is only ever shown."""

    kind: NoticeKind
    audience: Audience
    text: str


def for_student(kind: NoticeKind, text: str) -> Notice:
    return Notice(kind, "student", text)


def for_staff(kind: NoticeKind, text: str) -> Notice:
    """Something that a person should look at."""
    return Notice(kind, "staff", text)
