"""One run into an output folder: take in the sources, then grade whatever is out of date."""

import json
import zlib
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.authoring.build.cache import suite_for
from grader.authoring.plugins import Plugins
from grader.course.gradebook.rulings import LatePolicy, rulings
from grader.course.gradebook.upload import Gradebook
from grader.course.handins import scan
from grader.course.handins.merge import merge
from grader.course.handins.read import read_sources
from grader.course.handins.submission import Submission
from grader.course.store import Store
from grader.course.submitting import wanted_by
from grader.doors.batch import publish
from grader.doors.batch.job import Done, Job, Task
from grader.errors import Fault
from grader.files import write_atomically
from grader.records.settings import Exercise
from grader.running.sandbox.confinement import choose

# A change to one of the first five needs a new grade; to the rest, only a new report.
_CAUSES = {
    "file": "file changed",
    "python2": "--python2 changed",
    "exercise": "exercise changed",
    "seed": "seed changed",
    "grader": "grader changed",
    "source": "submission's details changed",
    "adjustment": "adjustment changed",
    "lateness": "lateness changed",
}
_ONLY_THE_REPORT = {"source", "adjustment", "lateness"}
_ROUNDS = 3


@dataclass(frozen=True)
class Options:
    sources: list[Path]
    out: Path
    jobs: int
    python2: bool | None = None  # by default, as each student was read before
    unconfined: bool = False
    gradebook: Path | None = None
    column: str | None = None
    # Seed, adjustments, deadline, timezone and late_penalty. The folder keeps them for later runs.
    remembered: dict[str, Any] = field(default_factory=dict)


def grade_class(
    plugins: Plugins, exercise: Exercise, options: Options, progress: Callable[[int, int], None]
) -> publish.Published:
    """`progress` is told how many are done, and of how many."""
    publish.refuse_to_overwrite(
        options.out, [options.gradebook, options.remembered.get("adjustments")]
    )
    if options.out.resolve() in map(Path.resolve, options.sources):
        raise Fault(f"{options.out} is both a source and --out. Choose another --out folder.")
    gradebook = Gradebook.read(options.gradebook, options.column) if options.gradebook else None
    with publish.opened(options.out) as store:
        run = _Run(plugins, exercise, options, store)
        run.take_in(gradebook)
        run.grade(progress)
        return publish.publish(plugins, run.job, store, gradebook)


class _Run:
    def __init__(
        self, plugins: Plugins, exercise: Exercise, options: Options, store: Store
    ) -> None:
        self.plugins, self.options, self.store = plugins, options, store
        self.name = exercise.name
        if (before := store.note("exercise", self.name)) != self.name:
            raise Fault(f"{options.out} holds grades for {before}. Choose another --out folder.")
        self.remembered = {**store.note("options", {}), **options.remembered}
        self.late = LatePolicy.parse(
            *map(self.remembered.get, ("deadline", "timezone", "late_penalty"))
        )
        built = suite_for(plugins, exercise, self.remembered.get("seed"))
        self.suite = built.suite
        secrets = [*built.secrets, str(store.path.resolve())]
        self.job = Job(self.suite, choose(plugins, options.unconfined), secrets, options.jobs)

    def take_in(self, gradebook: Gradebook | None) -> None:
        """Nothing is saved until the sources, options and adjustments are all found sound."""
        store, suite, options = self.store, self.suite, self.options
        layouts = [layout for found in self.plugins.hook.grader_layouts() for layout in found]
        stored = store.submissions()
        origins = {each.origin for each in stored.values()}
        new = read_sources(options.sources, wanted_by(suite), layouts, options.out, origins)
        self._refuse_another_labs_work(new)
        merged = [self._in_its_python(each, stored) for each in merge(stored, new)]
        self.submissions = {**stored, **{each.student: replace(each, files={}) for each in merged}}
        memory, adjustments = store.note("gradebook", {}), self.remembered.get("adjustments")
        self.rulings = rulings(
            suite.settings,
            self.submissions,
            Path(adjustments) if adjustments else None,
            self.late,
            gradebook,
            memory,
        )
        store.set_note("exercise", self.name)
        store.set_note("options", self.remembered)
        store.set_note("gradebook", memory)
        store.save_submissions(
            s for s in merged if self.submissions[s.student] != stored.get(s.student)
        )
        if not store.has_suite(suite.digest, suite.seed):
            store.save_suite(suite.digest, suite.seed, suite.to_json())

    def _refuse_another_labs_work(self, submissions: list[Submission]) -> None:
        """Or a slip in the exercise's name would give a whole class zero."""

        def hold_work_on(functions: Collection[str]) -> bool:
            mains = (each.files[each.main] for each in submissions if each.main in each.files)
            return any(scan.definitions(scan.code_of(main), functions) for main in mains)

        if not hold_work_on(wanted_by(self.suite).functions):
            for name in self.plugins.registered_exercises():
                if hold_work_on(self.plugins.exercise(name).settings.functions):
                    raise Fault(f"This is work on {name}, not on {self.name}. Name that exercise.")

    def _in_its_python(self, submission: Submission, stored: dict[str, Submission]) -> Submission:
        before = stored.get(submission.student, submission)
        given = self.options.python2
        return replace(submission, python2=before.python2 if given is None else given)

    def grade(self, progress: Callable[[int, int], None]) -> None:
        self.reports, self.before = self.store.reports(), self.store.latest_inputs()
        waiting = {student: None for student in self.submissions if self._changed(student)}
        total, job = len(waiting), self.job
        progress(0, total)
        if total > 1:
            job.pages().prepare()  # once here, and not in each process
        for _ in range(_ROUNDS * 2):
            if not waiting:
                return
            job = replace(job, jobs=1 if job.alone else min(job.jobs, len(waiting)))
            unanswered = len(waiting)
            tasks = map(self._task, list(waiting))
            with closing(_results(self.plugins, job, tasks)) as results:
                for version in results:
                    unanswered -= 1
                    if version:
                        report = self.options.out / self.reports[version.student]
                        write_atomically(report, zlib.decompress(version.page))
                        self.store.save(version)
                        waiting.pop(version.student, None)
                        progress(total - len(waiting), total)
            job = replace(job, alone=job.alone or not unanswered)
        if waiting:
            raise Fault(
                "Grading processes keep being killed. Free some memory, and run this again."
            )

    def _inputs(self, submission: Submission) -> dict[str, Any]:
        ruling = dict(self.rulings.get(submission.student, {}))
        return {
            "file": submission.digest,
            "python2": submission.python2,
            "exercise": self.suite.digest,
            "seed": self.suite.seed,
            "grader": self.job.grader,
            "adjustment": [ruling.pop(key, None) for key in ("overrides", "remarks")],
            "lateness": [ruling.pop(key, None) for key in ("late", "penalty")],
            "source": [
                submission.name,
                submission.notes,
                submission.attention,
                submission.late,
                ruling,
            ],
        }

    def _changed(self, student: str) -> list[str]:
        before = self.before[student][0] if student in self.before else {}
        inputs = self._inputs(self.submissions[student])
        return [key for key in _CAUSES if key not in before or before[key] != inputs[key]]

    def _task(self, student: str) -> Task:
        submission, changed = self.submissions[student], self._changed(student)
        stands = _ONLY_THE_REPORT.issuperset(changed)
        is_new = student not in self.before
        return Task(
            submission=replace(submission, files=self.store.files(submission.digest)),
            report=self.reports[student],
            ruling=self.rulings.get(student),
            memory={} if is_new else self.before[student][1],
            inputs=self._inputs(submission),
            cause="new submission" if is_new else "; ".join(_CAUSES[key] for key in changed),
            graded=json.loads(self.store.latest("graded", student)) if stands else None,
        )


def _results(plugins: Plugins, job: Job, tasks: Iterator[Task]) -> Generator[Done, None, None]:
    yield from plugins.hook.grader_execute(job=job, tasks=tasks)
