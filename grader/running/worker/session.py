"""One worker's life: it answers requests about one student until it is killed."""

import binascii
import builtins
import marshal
import os
import pickle
from collections.abc import Callable
from json import JSONEncoder
from typing import Any

from grader.running.source.reader import Lab, Reader, Unreadable
from grader.running.worker import refusals
from grader.running.worker.interpreter import Printed, as_dict, call, describe
from grader.running.worker.loading import Program, stand_in
from grader.running.worker.protocol import BETWEEN_CALLS, Outcome, Setup, Target

globals()["__builtins__"] = dict(vars(builtins))

# Where changing an argument is only worth a note, a sample of the calls is enough to notice it.
_WATCH_EVERY = 10
_MAX_ANSWER = 5000
_to_json = JSONEncoder(separators=(",", ":"), check_circular=False).encode
_write = os.write


class Session:
    program: Program

    def __init__(self, setup: Setup, lab: Lab, status: memoryview, replies: int) -> None:
        self.setup = setup
        self.lab = lab
        self.status = status
        self.replies = replies
        self.token = b""
        self.printed = Printed()
        self.kept: list[object] | None = None

    def serve(self, requests: int) -> None:
        with open(requests, "rb") as stream:
            read = pickle.load
            self.token = read(stream)
            while stream.peek(1):
                name, arguments = read(stream)
                self.status[0] = BETWEEN_CALLS
                self.status[1] += 1
                getattr(self, name)(**arguments)

    def reply(self, message: object) -> None:
        data = b"\n%b%b\n" % (self.token, _to_json(message).encode())
        while data:
            data = data[_write(self.replies, data) :]

    def probe(self, **targets: Any) -> None:
        from grader.running.worker.probe import breaches

        self.reply(breaches(**targets))

    def read(self, main: str, files: dict[str, bytes], python2: bool) -> None:
        reader = Reader(self.lab, python2)
        try:
            self.reply(reader.read(main, files))
        except Unreadable as error:
            self.reply(str(error))
        self._hold(main, reader.compiled, python2, reader.outline["reaches_out"])

    def restore(self, main: str, compiled: str, python2: bool, reaches_out: bool) -> None:
        self._hold(main, marshal.loads(binascii.a2b_base64(compiled)), python2, reaches_out)

    def _hold(self, main: str, compiled: Any, python2: bool, reaches_out: bool) -> None:
        if python2:
            from grader.running.source.python2 import BUILTINS
        self.program = Program(main, compiled, self.status, BUILTINS if python2 else {})
        if reaches_out:  # these slow every call, and matter to no other program
            refusals.install(self.setup["policy"])
            # Arguments that stay alive share no address, so a cache keyed by `id` is steady.
            self.kept = []

    def stand_in(self, helpers: dict[str, tuple[str, str, list[str]]]) -> None:
        self.program.stand_ins.clear()
        for their_name, (name, source, theirs) in helpers.items():
            parameters = self.setup["targets"][name]["parameters"]
            self.program.stand_ins[their_name] = stand_in(source, name, parameters, theirs)

    def load(self, skip: list[int]) -> None:
        self.program.skip = skip
        namespace = self.program.load()
        targets = {name: each for each in self.setup["targets"].values() for name in each["names"]}
        answers = ((name, namespace.get(name)) for name in self.setup["survey"])
        self.reply(
            {
                "troubles": self.program.troubles,
                "callable": [name for name in targets if callable(namespace.get(name))],
                "short": [n for n, each in targets.items() if _is_short(namespace.get(n), each)],
                "survey": {name: _answer(value) for name, value in answers if value is not None},
            }
        )

    def run(self, function: str, name: str, checks: list[range], skip: list[int]) -> None:
        """Replies once for each check. A fresh module keeps other functions' state out."""
        target, status, own = self.setup["targets"][function], self.status, self.program.modules
        student = self._function(target, name, skip)
        cases, always = target["cases"], target["watch_arguments"]
        for check in checks:
            outcomes = []
            for index in check:
                status[0] = index
                watch = always or (check.stop - index) % _WATCH_EVERY == 1
                outcomes.append(outcome := call(student, cases[index], own, watch, kept=self.kept))
                if type(outcome) is dict and _is_costly(outcome):
                    break
            self.reply(outcomes)

    def examine(self, function: str, name: str, indexes: list[int], skip: list[int]) -> None:
        """Makes these calls in a fresh module, and replies with everything about the last."""
        target = self.setup["targets"][function]
        student = self._function(target, name, skip)
        for index in indexes:
            self.status[0] = index
            self.printed.take()
            errors: list[BaseException] = []
            outcome = call(
                student, target["cases"][index], self.program.modules, True, errors, self.kept
            )
        details = {**as_dict(outcome), "printed": self.printed.take()}
        if errors:
            details["message"], details["trace"] = describe(errors[0], self.program.compiled)
        self.reply(details)

    def _function(self, target: Target, name: str, skip: list[int]) -> Callable[..., Any]:
        self.program.skip = skip
        function: Callable[..., Any] = self.program.load().get(name)  # type: ignore[assignment]
        if self.kept:
            self.kept.clear()
        if not _is_short(function, target):
            return function
        kept = [name not in target["may_omit"] for name in target["parameters"]]
        return lambda *args: function(*(a for a, keep in zip(args, kept, strict=False) if keep))


def _is_short(function: Any, target: Target) -> bool:
    """Whether it has the form that leaves out the parameters in `may_omit`."""
    function = getattr(function, "__wrapped__", function)
    if not (target["may_omit"] and hasattr(function, "__code__")):
        return False
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    short = len(target["parameters"]) - len(target["may_omit"])
    fits = len(names) - len(function.__defaults__ or ()) <= short <= len(names)
    return fits and not set(names).intersection(target["may_omit"])


def _is_costly(outcome: Outcome) -> bool:
    """The check is lost, and its other cases would only fill the memory again."""
    return "too_large" in outcome or outcome.get("raised") == ["MemoryError"]


def _answer(value: object) -> str:
    try:
        items = value if isinstance(value, list | tuple) else [value]
        return ", ".join(map(str, items))[:_MAX_ANSWER]
    except BaseException:
        return ""
