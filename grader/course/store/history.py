"""Unpacks every version of one student's result, as it was at the time."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from grader.course.handins.submission import Submission
from grader.course.store.database import FILE, PastVersion, Store, SuiteKey
from grader.course.store.format_1 import list_old_cases
from grader.errors import Fault, suggest
from grader.files import write_atomically
from grader.records.suite import Suite


def unpack_history(out: Path, who: str) -> Iterator[tuple[PastVersion, Path]]:
    """Each version, oldest first, with the folder that it was unpacked into."""
    if not (out / FILE).is_file():
        raise Fault(f"{out} is not an output folder. Give the --out folder of `grader grade`.")
    with closing(Store(out)) as store:
        student = _find(who, store.submissions())
        home = out / "history" / Path(store.reports()[student]).stem
        for number, version in enumerate(store.history(student), 1):
            folder = home / str(number)
            for name, content in _contents(store, version).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(folder / name, content)
            yield version, folder


def _contents(store: Store, version: PastVersion) -> dict[str, bytes]:
    inputs = version.inputs
    suite_json = store.suite_json(SuiteKey(inputs.exercise, inputs.seed, inputs.grader))
    return {
        **{f"files/{name}": data for name, data in store.files(inputs.file).items()},
        "report.html": version.page,
        "result.json": version.result,
        "cases.json": _cases_json(suite_json, inputs.seed),
    }


def _cases_json(suite_json: bytes, seed: int) -> bytes:
    stored = json.loads(suite_json)
    if "format" in stored:
        cases = Suite.from_json(suite_json).case_listing()
    else:
        cases = list_old_cases(stored)
    return json.dumps({"seed": seed, "cases": cases}, indent=1).encode()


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
