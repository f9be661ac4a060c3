"""Runs one student's functions in as few workers as isolation allows."""

from collections.abc import Callable, Container
from functools import partial
from typing import Any, TypeVar

from grader.errors import Fault
from grader.grading import replies
from grader.grading.feedback.example import what_stopped
from grader.grading.findings import Tally
from grader.grading.judge import Key
from grader.grading.student_code import STOPPED, UNTRIED, Program
from grader.records.suite import CheckCases
from grader.records.work import Work
from grader.running.sandbox.connection import Stopped, Worker
from grader.running.sandbox.launcher import Launcher
from grader.running.worker.protocol import Outline

Answer = TypeVar("Answer")
StandIns = dict[str, tuple[str, str, list[str]]]

REDUCED = 0.1
_STOPPED_BEFORE_GIVING_UP = 3
_MAX_STOPPED = 12


class Disturbed(Fault):
    """A worker slept too long or was killed. That may be the machine's doing: try again alone."""


class Unrunnable(Exception):
    """Nothing in the file can be graded. The message says why."""


class Runner:
    program: Program

    def __init__(self, launcher: Launcher, submission: Work, alone: bool) -> None:
        self.launcher = launcher
        self.submission = submission
        self.alone = alone
        self.preload = launcher.preload_for(submission.files, submission.python2)
        self.stand_ins: StandIns = {}
        self.skip: list[int] = []
        self.worker: Worker | None = None
        self.has_called = False  # whether some function has run in this worker
        self.references: set[str] = set()  # the solution's functions that this worker has held

    def read(self) -> Program:
        submission, limits = self.submission, self.launcher.suite.settings.limits
        modules = {name: data for name, data in submission.files.items() if name.endswith(".py")}
        self.worker = self.launcher.start(self.preload)
        share = limits.function_seconds / limits.call_seconds
        self.worker.ask(
            "read", share, main=submission.main, files=modules, python2=submission.python2
        )
        try:
            outline: Outline | str = self.worker.receive()
        except Stopped as stopped:
            raise Unrunnable(f"Reading the file {self._explain(stopped)}.") from None
        if isinstance(outline, str):
            raise Unrunnable(outline)
        self.program = Program(submission.main, outline)
        self._give_own_files()
        try:
            loaded = self._skipping_what_stops(self._load)
        except Stopped as stopped:
            raise Unrunnable(f"The file's top-level code {self._explain(stopped)}.") from None
        self.program.troubles += loaded["troubles"]
        self.program.callables, self.program.survey = loaded["callable"], loaded["survey"]
        self.program.short_forms = loaded["short"]
        return self.program

    def rerun(self, key: Key, name: str, only: Container[str], stand_ins: StandIns) -> Tally:
        """Runs some checks beside stand-ins. Nothing but pass or fail comes back from there."""
        if key.function.name in self.references:
            self.discard_worker()
        as_submitted = self.skip, self.program.troubles
        self.stand_ins, self.skip, self.program.troubles = stand_ins, list(self.skip), []
        if self.worker:
            self.worker.tell("stand_in", helpers=stand_ins)
        tally = self.run(key, name, only=only)
        tally.forget_values()
        for helper, _, _ in stand_ins.values():
            self.references |= {helper, *self.launcher.suite.functions[helper].reaches}
        self.stand_ins = {}
        self.skip, self.program.troubles = as_submitted
        return tally

    def discard_worker(self) -> None:
        self.worker, self.has_called, self.references = None, False, set()

    def run(self, key: Key, name: str, share: float = 1, only: Container[str] = ()) -> Tally:
        """A failure counts only where no other function can have caused it."""
        waiting = [check for check in key.function.checks if not only or check.name in only]
        if self.has_called:
            is_isolated = not self.program.outline["may_leave_state"]
            if tally := self.try_quickly(key, name, waiting, allow_wrong=is_isolated):
                return tally
            self.discard_worker()
        tally = Tally(key)
        while waiting:
            try:
                self._skipping_what_stops(partial(self._run_checks, tally, name, waiting, share))
            except Stopped as stopped:
                tally.stop(waiting.pop(0), stopped.position, self._as_outcome(stopped))
                share = REDUCED if tally.timed_out() else share
        return tally

    def try_quickly(
        self, key: Key, name: str, checks: list[CheckCases], allow_wrong: bool = False
    ) -> Tally | None:
        """Nothing if it comes near a limit, or fails in a way that is not allowed."""
        tally = Tally(key)
        try:
            self._run_checks(tally, name, list(checks), REDUCED, give_up=not allow_wrong)
        except Stopped:
            return None
        return tally if not tally.failed or (allow_wrong and tally.status() == "failed") else None

    def examine(self, key: Key, name: str, indexes: list[int], share: float) -> dict[str, Any]:
        """Makes the calls in a fresh module, and gives all that is known about the last."""
        if self.references:
            self.discard_worker()

        def ask() -> dict[str, Any]:
            worker = self._worker()
            self.has_called = True
            function = key.function.name
            worker.ask(
                "examine", share, function=function, name=name, indexes=indexes, skip=self.skip
            )
            outcome: dict[str, Any] = worker.receive(replies.is_detailed_outcome)
            worker.rest()
            return outcome

        try:
            return self._skipping_what_stops(ask)
        except Stopped as stopped:
            return self._as_outcome(stopped)

    def _load(self) -> dict[str, Any]:
        worker = self._worker()
        worker.ask("load", skip=self.skip)
        loaded: dict[str, Any] = worker.receive(replies.is_loaded)
        worker.rest()
        return loaded

    def _run_checks(
        self,
        tally: Tally,
        name: str,
        waiting: list[CheckCases],
        share: float,
        give_up: bool = False,
    ) -> None:
        """Takes each check off `waiting` as its reply arrives."""
        worker = self._worker()
        self.has_called = True
        checks = [check.indexes for check in waiting]
        worker.ask(
            "run", share, function=tally.key.function.name, name=name, checks=checks, skip=self.skip
        )
        while waiting:
            worker.receive(lambda reply: tally.add(waiting[0], reply))
            if give_up and tally.failed:
                return
            waiting.pop(0)
        worker.rest()

    def _worker(self) -> Worker:
        if self.worker is None or self.worker.exit_status is not None:
            submission = self.submission
            self.worker, self.has_called = (
                self.launcher.start(self.preload),
                False,
            )
            self._give_own_files()
            outline = self.program.outline
            self.worker.tell(
                "restore",
                main=submission.main,
                compiled=outline["compiled"],
                python2=submission.python2,
                reaches_out=outline["reaches_out"],
            )
            self.worker.tell("stand_in", helpers=self.stand_ins)
        return self.worker

    def _give_own_files(self) -> None:
        """Most programs are one file that cannot open any, and writing it would only cost time."""
        if len(self.submission.files) > 1 or self.program.outline["reaches_out"]:
            self.launcher.scratch.fill(self.submission.files)

    def _skipping_what_stops(self, request: Callable[[], Answer]) -> Answer:
        """Repeats the request, without each top-level statement that hangs or kills the worker."""
        statements = self.program.outline["statements"]
        while True:
            try:
                return request()
            except Stopped as stopped:
                number, explanation = ~stopped.position, self._explain(stopped)
                if not 0 <= number < len(statements) or number in self.skip:
                    raise
                if len(self.program.stopped_statements()) >= _MAX_STOPPED:
                    raise
                self._skip(number, STOPPED, explanation)
                if len(self.program.stopped_statements()) == _STOPPED_BEFORE_GIVING_UP:
                    for later in self.program.trials_after(number):
                        self._skip(later, UNTRIED, "")

    def _skip(self, number: int, kind: str, message: str) -> None:
        self.skip.append(number)
        file, line, defines, _ = self.program.outline["statements"][number]
        self.program.troubles.append(
            {"file": file, "line": line, "kind": kind, "message": message, "defines": defines}
        )

    def _explain(self, stopped: Stopped) -> str:
        if stopped.reason in ("asleep", "killed") and not self.alone:
            raise Disturbed
        return what_stopped(
            stopped.reason, self.launcher.suite.settings.limits, stopped.exit_status
        )

    def _as_outcome(self, stopped: Stopped) -> dict[str, Any]:
        texts = self.program.outline["texts"]
        trace = [(file, line) for file, line in stopped.trace if file in texts]
        return {"stopped": stopped.reason, "exit_status": stopped.exit_status, "trace": trace}
