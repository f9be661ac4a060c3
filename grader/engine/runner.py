"""Runs one student's functions in as few workers as isolation allows."""

from collections.abc import Callable, Container
from typing import Any, TypeVar

from grader.judge import replies
from grader.judge.example import what_stopped
from grader.judge.program import Program
from grader.judge.summary import STOPPED
from grader.judge.tally import Tally
from grader.sandbox.launcher import Launcher
from grader.sandbox.worker import Stopped, Worker
from grader.submissions.model import Submission
from grader.suite.key import Key
from grader.suite.model import CheckCases
from grader.worker.protocol import Outline

Answer = TypeVar("Answer")
StandIns = dict[str, tuple[str, str, list[str]]]

REDUCED = 0.1
_MAX_SKIPPED = 12


class Disturbed(Exception):
    """A worker slept too long or was killed. That may be the machine's doing: try again alone."""


class Unrunnable(Exception):
    """Nothing in the file can be graded. The message says why."""


class Runner:
    program: Program

    def __init__(self, launcher: Launcher, submission: Submission, alone: bool) -> None:
        self.launcher = launcher
        self.submission = submission
        self.alone = alone
        self.preload = launcher.preload_for(submission.files, submission.python2)
        self.stand_ins: StandIns = {}
        self.skip: list[int] = []
        self.worker: Worker | None = None
        self.has_called = False  # whether some function has run in this worker

    def read(self) -> Program:
        submission, limits = self.submission, self.launcher.suite.settings.limits
        modules = {name: data for name, data in submission.files.items() if name.endswith(".py")}
        self.worker = self.launcher.start(submission.files, self.preload)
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
        try:
            loaded = self._skipping_what_stops(self._load)
        except Stopped as stopped:
            raise Unrunnable(f"The file's top-level code {self._explain(stopped)}.") from None
        self.program.troubles += loaded["troubles"]
        self.program.callables, self.program.survey = loaded["callable"], loaded["survey"]
        return self.program

    def beside(self, stand_ins: StandIns) -> "Runner":
        """A runner whose workers hold stand-ins. Nothing that it learns reaches the report."""
        runner = Runner(self.launcher, self.submission, self.alone)
        runner.program = Program(self.program.main, self.program.outline)
        runner.stand_ins, runner.skip = stand_ins, list(self.skip)
        return runner

    def discard_worker(self) -> None:
        self.worker, self.has_called = None, False

    def run(self, key: Key, name: str, share: float = 1, only: Container[str] = ()) -> Tally:
        """A pass counts from any worker. A failure counts only from one that nothing else used."""
        if self.has_called:
            if tally := self.quick_pass(key, name):
                return tally
            self.discard_worker()
        tally = Tally(key)
        waiting = [check for check in key.function.checks if not only or check.name in only]
        while waiting:
            try:
                self._skipping_what_stops(lambda: self._run_checks(tally, name, waiting, share))  # noqa: B023
            except Stopped as stopped:
                check = waiting.pop(0) if waiting else key.function.checks[-1]
                tally.stop(check, stopped.position, self._as_outcome(stopped))
                share = REDUCED if tally.timed_out() else share
        return tally

    def quick_pass(self, key: Key, name: str) -> Tally | None:
        """Nothing, unless it passes every check well within the limits."""
        tally = Tally(key)
        try:
            self._run_checks(tally, name, list(key.function.checks), REDUCED, give_up=True)
        except Stopped:
            return None
        return None if tally.failed else tally

    def examine(self, key: Key, name: str, indexes: list[int], share: float) -> dict[str, Any]:
        """Makes the calls in a fresh module, and gives all that is known about the last."""

        def ask() -> dict[str, Any]:
            worker = self._worker()
            self.has_called = True
            function = key.function.name
            worker.ask(
                "examine", share, function=function, name=name, indexes=indexes, skip=self.skip
            )
            (outcome,) = worker.receive(lambda r: replies.are_outcomes(r, 1) and type(r[0]) is dict)
            worker.rest()
            return outcome  # type: ignore[no-any-return]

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
                self.launcher.start(submission.files, self.preload),
                False,
            )
            compiled = self.program.outline["compiled"]
            self.worker.tell(
                "restore", main=submission.main, compiled=compiled, python2=submission.python2
            )
            self.worker.tell("stand_in", helpers=self.stand_ins)
        return self.worker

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
                if len(self.skip) >= _MAX_SKIPPED:
                    raise
                self.skip.append(number)
                file, line, defines = statements[number]
                self.program.troubles.append(
                    {
                        "file": file,
                        "line": line,
                        "kind": STOPPED,
                        "message": explanation,
                        "defines": defines,
                    }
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
