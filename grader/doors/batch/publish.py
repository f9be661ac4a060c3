"""Writes the output folder's files from its store."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.plugins import Plugins
from grader.course.gradebook.make_rulings import ClassRulings
from grader.course.gradebook.roster import Roster, row_ids_in
from grader.course.gradebook.upload import Upload, fill
from grader.course.graded import Graded
from grader.course.hooks import SURVEY
from grader.course.lms.known import KNOWN
from grader.course.store.database import FILE, ScoreChange, Store
from grader.doors.pages.overview import overview
from grader.doors.pages.rendering import Pages
from grader.errors import Fault
from grader.files import PARTIAL, write_atomically
from grader.records.notices import Notice, for_staff
from grader.records.results import Result, document
from grader.records.settings import Settings
from grader.records.text import csv_bytes

UPLOAD = "gradebook.csv"
_OURS = (
    "index.html",
    "grades.csv",
    "results.json",
    "changes.csv",
    SURVEY,
    UPLOAD,
    "reports",
    *(lms.feedback_file for lms in KNOWN if lms.feedback),
)


@dataclass(frozen=True)
class Published:
    graded: Graded
    changes: list[ScoreChange]
    exports: list[str]  # the names of the files written for an LMS, or by plugins
    upload: Upload | None
    notices: list[Notice]  # about the upload, or the lack of one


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


def publish(
    plugins: Plugins, settings: Settings, pages: Pages, store: Store, rulings: ClassRulings
) -> Published:
    out = store.path.parent
    graded, changes = _graded(settings, store, rulings.roster), store.changes()
    _restore_missing_reports(store)
    _write_class_files(graded, changes, pages, store)
    exports: dict[str, bytes] = {}
    upload, notices = None, []
    if rulings.matched:
        upload = fill(rulings.matched, graded, store.written())
        store.save_written(upload.written)
        exports[UPLOAD], notices = upload.content, upload.notices
    elif changes and (out / UPLOAD).exists():
        (out / UPLOAD).unlink()
        text = f"{UPLOAD} was out of date, and is removed. Pass --gradebook for a new one."
        notices = [for_staff("upload-removed", text)]
    for found in plugins.hook.grader_export(graded=graded):
        exports.update(found)
    for name, content in exports.items():
        write_atomically(out / name, content)
    store.finish_run()
    return Published(graded, changes, list(exports), upload, notices)


def _graded(settings: Settings, store: Store, roster: Roster) -> Graded:
    submissions = store.submissions()
    return Graded(
        settings=settings,
        folder=store.path.parent,
        results=store.briefs(),
        submissions=submissions,
        full_result=store.result,
        files=lambda student: store.files(submissions[student].digest),
        page=store.page,
        row_ids=row_ids_in(roster),
    )


def _restore_missing_reports(store: Store) -> None:
    out = store.path.parent
    present = {f"reports/{name}" for name in os.listdir(out / "reports")}
    for student, report in store.reports().items():
        if report not in present:
            write_atomically(out / report, store.page(student))


def _write_class_files(
    graded: Graded, changes: list[ScoreChange], pages: Pages, store: Store
) -> None:
    out, settings, results = graded.folder, graded.settings, graded.results
    write_atomically(
        out / "changes.csv", csv_bytes([("student", "old_score", "new_score", "cause"), *changes])
    )
    write_atomically(out / "grades.csv", csv_bytes(_grade_rows(list(settings.functions), results)))
    write_atomically(out / "results.json", _results_json(settings.name, results, store))
    write_atomically(
        out / "index.html", pages.render("index.html", **vars(overview(settings, results)))
    )


def _grade_rows(functions: list[str], results: list[Result]) -> Iterator[list[object]]:
    yield ["student", "name", "score", "max_score", *functions, "late", "attention"]
    for result in results:
        scores = {function["name"]: function["score"] for function in result["functions"]}
        yield [
            *(result["student"], result["name"], result["score"], result["max_score"]),
            *map(scores.get, functions),
            *("late" if result["late"] else "", " ".join(result["attention"])),
        ]


def _results_json(exercise: str, results: list[Result], store: Store) -> Iterator[bytes]:
    """In pieces, because a large class's full results need not fit in memory."""
    yield json.dumps(document(exercise, [])).removesuffix("]}").encode()
    for number, result in enumerate(results):
        yield (b",\n" if number else b"\n") + store.result_json(result["student"])
    yield b"\n]}\n"
