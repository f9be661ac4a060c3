"""Writes the output folder's files from its store."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.plugins import Plugins
from grader.course.gradebook.model import Graded
from grader.course.gradebook.upload import Gradebook, fill
from grader.course.store import FILE, Store
from grader.doors.batch.job import Job
from grader.doors.pages.overview import overview
from grader.errors import Fault
from grader.files import PARTIAL, write_atomically
from grader.records.results import Result, document
from grader.records.text import csv_bytes

UPLOAD = "gradebook.csv"
_OURS = (
    "index.html",
    "grades.csv",
    "results.json",
    "changes.csv",
    "survey.csv",
    UPLOAD,
    "reports",
    "feedback-moodle.zip",
    "feedback-canvas.zip",
)


@dataclass(frozen=True)
class Published:
    graded: Graded
    changed: int
    lowered: Counter[str]  # how many scores went down, by cause
    exports: list[str]
    remarks: list[str]


def refuse_to_overwrite(out: Path, inputs: list[Path | str | None]) -> None:
    for name in _OURS:
        if any(given and Path(given).resolve() == (out / name).resolve() for given in inputs):
            raise Fault(f"This run writes {out / name}. Move your file elsewhere, or rename it.")
        if (out / name).exists() and not (out / FILE).exists():
            raise Fault(
                f"{out} has its own {name}, which would be lost. Choose another --out folder."
            )


@contextmanager
def opened(out: Path) -> Iterator[Store]:
    """A first run that is refused leaves no folder behind."""
    is_new = not out.exists()
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(Store(out)) as store:
        (out / "reports").mkdir(exist_ok=True)
        for leftover in (*out.glob(f"*{PARTIAL}"), *out.glob(f"reports/*{PARTIAL}")):
            leftover.unlink()
        try:
            yield store
        except Fault:
            if is_new and not store.reports():
                store.close()
                shutil.rmtree(out)
            raise


def publish(plugins: Plugins, job: Job, store: Store, gradebook: Gradebook | None) -> Published:
    out, settings = store.path.parent, job.suite.settings
    submissions, results = store.submissions(), store.briefs()
    graded = Graded(
        settings=settings,
        folder=out,
        results=results,
        submissions=submissions,
        full_result=lambda student: json.loads(store.latest("result", student)),
        files=lambda student: store.files(submissions[student].digest),
        page=lambda student: store.latest("page", student),
        memory=store.note("gradebook", {}),
    )
    present = {f"reports/{name}" for name in os.listdir(out / "reports")}
    for student, report in store.reports().items():
        if report not in present:
            write_atomically(out / report, graded.page(student))
    changes = list(store.changes())
    write_atomically(
        out / "changes.csv", csv_bytes([("student", "old_score", "new_score", "cause"), *changes])
    )
    write_atomically(out / "grades.csv", csv_bytes(_grade_rows(list(settings.functions), results)))
    write_atomically(out / "results.json", _results_json(settings.name, results, store))
    write_atomically(
        out / "index.html", job.pages().render("index.html", **overview(settings, results))
    )
    exports: dict[str, bytes] = {}
    remarks: list[str] = []
    if gradebook:
        exports[UPLOAD], remarks = fill(gradebook, graded, graded.memory)
        store.set_note("gradebook", graded.memory)
    elif changes and (out / UPLOAD).exists():
        (out / UPLOAD).unlink()
        remarks = [f"{UPLOAD} was out of date, and is removed. Pass --gradebook for a new one."]
    for found in plugins.hook.grader_export(graded=graded):
        exports.update(found)
    for name, content in exports.items():
        write_atomically(out / name, content)
    store.set_note("finished runs", store.run)
    lowered = Counter(why for _, old, new, why in changes if old and (new is None or new < old))
    return Published(graded, len(changes), lowered, list(exports), remarks)


def _grade_rows(functions: list[str], results: list[Result]) -> Iterator[list[object]]:
    yield ["student", "name", "score", "max_score", *functions, "late", "attention"]
    for result in results:
        scores = {function["name"]: function["score"] for function in result["functions"]}
        yield [
            *(result["student"], result["name"], result["score"], result["max_score"]),
            *map(scores.get, functions),
            *("late" * result["late"], " ".join(result["attention"])),
        ]


def _results_json(exercise: str, results: list[Result], store: Store) -> Iterator[bytes]:
    """In pieces, because a large class's full results need not fit in memory."""
    yield json.dumps(document(exercise, [])).removesuffix("]}").encode()
    for number, result in enumerate(results):
        yield (b",\n" if number else b"\n") + store.latest("result", result["student"])
    yield b"\n]}\n"
