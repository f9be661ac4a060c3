"""`grader grade` and `grader history`."""

import os
import sqlite3
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, median

from grader.authoring.plugins import Plugins
from grader.course.history import unpack
from grader.doors.batch.publish import Published
from grader.doors.batch.run import Options, grade_class
from grader.doors.pages.overview import statuses
from grader.doors.terminal import say
from grader.errors import Fault
from grader.records.results import CREDITED, Result
from grader.records.showing import shorten
from grader.records.text import LABELS, one_line

_BUILT_IN = (
    "grader.running.sandbox.confinement",
    "grader.doors.batch.local",
    "grader.course.handins.layouts",
    "grader.course.gradebook.exports",
)
_REMEMBERED = ("seed", "adjustments", "deadline", "timezone", "late_penalty")
_MOST_ROWS = 30


def grade(given: Namespace) -> int:
    plugins = Plugins(*_BUILT_IN)
    if given.dask:
        from grader.doors.batch.cluster import Cluster

        plugins.register(Cluster(given.dask), "grader.doors.batch.cluster")
    if given.adjustments:
        given.adjustments = os.path.abspath(given.adjustments)
    options = Options(
        sources=given.sources,
        out=given.out,
        jobs=given.jobs,
        python2=given.python2,
        unconfined=given.unconfined,
        gradebook=given.gradebook,
        column=given.column,
        remembered={k: v for k, v in vars(given).items() if k in _REMEMBERED and v is not None},
    )
    exercise = plugins.exercise(given.exercise)
    try:
        with _progress_bar() as progress:
            published = grade_class(plugins, exercise, options, progress)
    except KeyboardInterrupt:
        say("Stopped. Finished results are saved: run the same command to carry on.", error=True)
        raise
    except sqlite3.Error as error:
        raise Fault(
            f"Results cannot be saved in {given.out}: {error}. "
            "If the disk is full, free some space and run the same command again."
        ) from None
    _summarise(published, given.out)
    return 0


def history(given: Namespace) -> int:
    for time, score, cause, folder in unpack(given.out, given.student):
        say(one_line(f"{time}  {'-' if score is None else score:>6}  {cause}: {folder}"))
    return 0


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # It draws from this thread: one of its own would not be safe when the pool forks.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task, drawn = bar.add_task("Preparing", total=None), 0.0

        def progress(done: int, total: int) -> None:
            nonlocal drawn
            bar.update(task, description="Grading", completed=done, total=total)
            if bar.get_time() - drawn > 0.1:
                bar.refresh()
                drawn = bar.get_time()

        yield progress


def _summarise(published: Published, out: Path) -> None:
    results = published.graded.results
    scores = [result["score"] for result in results if result["score"] is not None]
    _print_table(_by_student(results) if len(results) <= _MOST_ROWS else _by_function(published))
    averages = f" Median {median(scores):g}, mean {fmean(scores):.1f}." if scores else ""
    say(f"\nGraded {published.changed}, unchanged {len(results) - published.changed}.{averages}")
    for cause, count in published.lowered.items():
        say(f"Scores that went down: {count} ({cause}). See changes.csv.")
    if len(results) > 1 and all(result["late"] for result in results):
        say("Everyone is late. Is the deadline right?")
    if flagged := [result for result in results if result["attention"]]:
        say(f"\nFor a person to look at ({len(flagged)}):")
        _print_some([f"{_who(result)}: {' '.join(result['attention'])}" for result in flagged])
    if published.remarks:
        say("\nGradebook:")
        _print_some(published.remarks, all_of_them=True)
    say(
        one_line(
            f"Files in {out}: {', '.join(['grades.csv', 'changes.csv', *published.exports])}"
        ).join(("\n", ""))
    )
    say(f"Report: {one_line(str(out / 'index.html'))}")


def _who(result: Result) -> str:
    named = f"{result['name']} ({result['student']})" if result["name"] else result["student"]
    return shorten(one_line(named), 50)


def _by_student(results: list[Result]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Student", "Score", "To fix")]
    for result in results:
        wrong = [f["name"] for f in result["functions"] if f["status"] not in CREDITED]
        listed = ", ".join(wrong[:2]) + f" and {len(wrong) - 2} more" * (len(wrong) > 2)
        score = "-" if result["score"] is None else f"{result['score']:g}"
        rows.append((_who(result), score, listed if result["functions"] else "not graded"))
    return rows


def _by_function(published: Published) -> list[tuple[str, ...]]:
    counts = statuses(published.graded.settings, published.graded.results)
    rows = [(name, *(str(count[status]) for status in LABELS)) for name, count in counts.items()]
    return [("Function", *(label.capitalize() for label in LABELS.values())), *rows]


def _print_table(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in (rows[0], tuple("-" * width for width in widths), *rows[1:]):
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def _print_some(lines: list[str], all_of_them: bool = False) -> None:
    shown = lines if all_of_them else lines[:10]
    for line in shown:
        say(f"  {shorten(one_line(line), 400)}")
    if len(lines) > len(shown):
        say(f"  and {len(lines) - len(shown)} more, listed in the report")
