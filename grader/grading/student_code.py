"""What is known of a student's files without calling any function in them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from grader.records.observations import Raised, Stopped
from grader.records.outline import Definition, FailedStatement, Loaded, Outline, Place
from grader.records.suite import Part
from grader.running.worker.protocol import Callee

_MAX_TEXT = 1000
_MAX_ANSWER = 5000


@dataclass(frozen=True)
class Skipped:
    """A top-level statement that did not run to its end."""

    place: Place
    defines: tuple[str, ...]
    cause: Raised | Stopped | None  # None where it was not tried, being like others that hung

    @staticmethod
    def after(failure: FailedStatement) -> "Skipped":
        cause = Raised(failure.error[:_MAX_TEXT], message=failure.message[:_MAX_TEXT])
        return Skipped(failure.place, failure.defines, cause)


class StudentCode:
    def __init__(
        self, main: str, outline: Outline, loaded: Loaded, stopped: Iterable[Skipped]
    ) -> None:
        self.main = main
        self.outline = outline
        self.loaded = loaded
        self.skipped = [
            *map(Skipped.after, outline.syntax_errors),
            *stopped,
            *map(Skipped.after, loaded.failures),
        ]
        self.survey = {name: answer[:_MAX_ANSWER] for name, answer in loaded.survey.items()}

    def definition(self, name: str) -> Definition | None:
        return self.outline.definitions.get(name)

    def callee(self, part: Part) -> Callee | None:
        """The part under whichever accepted name the student really wrote it."""
        for name in part.names:
            if name in self.loaded.callables and not self.is_stub(name):
                return Callee(part.name, name, name in self.loaded.short_forms)
        return None

    def is_stub(self, name: str) -> bool:
        definition = self.definition(name)
        return definition is not None and definition.kind == "stub"

    def broken_definition(self, part: Part) -> Skipped | None:
        """Why its last definition could not be compiled or run."""
        for skipped in self.skipped:
            for name in part.names:
                last = self.definition(name)
                if name in skipped.defines and last and last.holds(skipped.place):
                    return skipped
        return None

    def reach(self, name: str, stop_at: Container[str] = ()) -> set[str]:
        """Every name that it may use, directly or through other definitions."""
        reached: set[str] = set()
        waiting = [name]
        while waiting:
            if definition := self.definition(waiting.pop()):
                new = set(definition.uses) - reached
                reached |= new
                waiting += (each for each in new if each not in stop_at)
        return reached

    def lines(self, file: str) -> list[str]:
        return self.outline.texts.get(file, "").split("\n")

    def line_at(self, place: Place) -> str:
        lines = self.lines(place.file)
        return lines[place.line - 1] if 0 < place.line <= len(lines) else ""
