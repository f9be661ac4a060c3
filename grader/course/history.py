"""Unpacks every version of one student's result, as it was at the time."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from grader.course.handins.submission import Submission
from grader.course.store import FILE, Store
from grader.errors import Fault, suggest
from grader.files import write_atomically
from grader.records.suite import Suite


def unpack(out: Path, who: str) -> Iterator[tuple[str, float | None, str, Path]]:
    """Time, score, cause and folder of each version, oldest first."""
    if not (out / FILE).is_file():
        raise Fault(f"{out} is not an output folder. Give the --out folder of `grader grade`.")
    with closing(Store(out)) as store:
        student = _find(who, store.submissions())
        home = out / "history" / Path(store.reports()[student]).stem
        for number, (time, cause, inputs, result, page) in enumerate(store.history(student), 1):
            suite = Suite.from_json(store.suite(inputs["exercise"], inputs["seed"]))
            contents = {f"files/{name}": data for name, data in store.files(inputs["file"]).items()}
            contents.update(
                {"report.html": page, "result.json": result, "cases.json": _cases(suite)}
            )
            for name, content in contents.items():
                path = home / str(number) / name
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
            yield time, json.loads(result)["score"], cause, home / str(number)


def _find(who: str, submissions: dict[str, Submission]) -> str:
    if who in submissions:
        return who
    found = [
        s
        for s, each in submissions.items()
        if who.casefold() in f"{each.name} {each.email}".casefold()
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise Fault(
            f"Several students match {who}. Give one of their ids: {', '.join(found[:20])}."
        )
    known = [each.name or student for student, each in submissions.items()]
    raise Fault(f"No student is called {who}. {suggest(who, known)}")


def _cases(suite: Suite) -> bytes:
    return json.dumps(suite.case_listing(), indent=1).encode()
