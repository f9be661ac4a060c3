"""Finds the output folder and the student that a command names."""

from pathlib import Path

from grader.course.handins.submission import Submission
from grader.course.store.database import FILE
from grader.errors import Fault, suggest


def require_output_folder(out: Path) -> None:
    if not (out / FILE).is_file():
        raise Fault(
            f"{out} has no {FILE}, so it is not an output folder. "
            "Give the --out folder of `grader grade`."
        )


def find_student(who: str, submissions: dict[str, Submission]) -> str:
    """By id, by whole name or email, or else by a part of those that only one student has."""
    if who in submissions:
        return who
    key = who.casefold()
    texts = {s: (each.name.casefold(), each.email.casefold()) for s, each in submissions.items()}
    found = [s for s, own in texts.items() if key and key in own]
    found = found or [s for s, own in texts.items() if key.strip() and key in " ".join(own)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Fault(
            f"Several students match {who}. Give one of their ids: {', '.join(found[:20])}."
        )
    known = [each.name or student for student, each in submissions.items()]
    raise Fault(f"No student is called {who}. {suggest(who, known)}")
