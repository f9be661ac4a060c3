"""What is known of a student's files without calling any function in them."""

from collections.abc import Container
from dataclasses import dataclass, field

from grader.records.results import Code
from grader.records.suite import FunctionCases
from grader.running.worker.protocol import Definition, Outline, Trouble

# Kinds of trouble that are no exception.
STOPPED, UNTRIED = "stopped", "untried"

_MAX_LINES = 80
_MAX_LINE = 300


@dataclass
class Program:
    main: str
    outline: Outline
    troubles: list[Trouble] = field(default_factory=list)  # top-level statements that failed
    callables: list[str] = field(default_factory=list)
    short_forms: list[str] = field(default_factory=list)  # these leave out `may_omit`
    survey: dict[str, str] = field(default_factory=dict)

    def definition(self, name: str) -> Definition | None:
        return self.outline["definitions"].get(name)

    def name_of(self, function: FunctionCases) -> str | None:
        """The accepted name under which the student really wrote it."""
        written = (name for name in function.names if name in self.callables)
        return next((name for name in written if not self.is_stub(name)), None)

    def is_stub(self, name: str) -> bool:
        definition = self.definition(name)
        return definition is not None and definition["kind"] == "stub"

    def what_broke(self, function: FunctionCases) -> Trouble | None:
        """Why its last definition could not be compiled or run."""
        for trouble in (*self.outline["syntax_errors"], *self.troubles):
            for name in set(trouble["defines"]).intersection(function.names):
                last = self.definition(name)
                if last and last["first_line"] <= trouble["line"] <= last["last_line"]:
                    return trouble
        return None

    def stopped_statements(self) -> list[Trouble]:
        return [trouble for trouble in self.troubles if trouble["kind"] == STOPPED]

    def trials_after(self, number: int) -> list[int]:
        """The later top-level statements that call the student's functions, and define none."""
        definitions = self.outline["definitions"]
        own = {name for name, each in definitions.items() if each["kind"] == "function"}
        return [
            later
            for later, (_, _, defines, uses) in enumerate(self.outline["statements"])
            if later > number and not defines and own.intersection(uses)
        ]

    def reach(self, name: str, stop_at: Container[str] = ()) -> set[str]:
        """Every name that it uses, directly or through other definitions."""
        reached: set[str] = set()
        waiting = [name]
        while waiting:
            if definition := self.definition(waiting.pop()):
                new = set(definition["uses"]) - reached
                reached |= new
                waiting += (each for each in new if each not in stop_at)
        return reached

    def uses(self, name: str, thing: str) -> bool:
        """Whether it calls or imports `sorted`, `.sort`, `heapq` or `math.sqrt`, say."""
        definitions = filter(None, map(self.definition, {name, "*", *self.reach(name)}))
        touched = {each for definition in definitions for each in definition["touches"]}
        module, dot, attribute = thing.rpartition(".")
        if not dot:
            return thing in touched or f"import {thing}" in touched
        if not module:
            return thing in touched
        imported = f"import {module.partition('.')[0]}" in touched
        return imported and bool({f".{attribute}", attribute} & touched)

    def line(self, file: str, number: int) -> str:
        lines = self.outline["texts"].get(file, "").split("\n")
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def excerpts(self, name: str, trace: list[tuple[str, int]]) -> list[Code]:
        """The function, and the definition in which the trace ends if that is another one."""
        holders = (self._holder(file, line) for file, line in reversed(trace))
        chosen = [self.definition(name), next(filter(None, holders), None)]
        unique = {(each["file"], each["first_line"]): each for each in chosen if each}
        return [self._excerpt(definition, trace) for definition in unique.values()]

    def _holder(self, file: str, line: int) -> Definition | None:
        definitions = self.outline["definitions"].values()
        return next((each for each in definitions if _holds(each, file, line)), None)

    def _excerpt(self, definition: Definition, trace: list[tuple[str, int]]) -> Code:
        marked = next(
            (line for file, line in reversed(trace) if _holds(definition, file, line)), None
        )
        first = max(definition["first_line"], (marked or 0) - _MAX_LINES + 10)
        last = min(definition["last_line"], first + _MAX_LINES - 1)
        lines = self.outline["texts"][definition["file"]].split("\n")[first - 1 : last]
        return {
            "file": definition["file"],
            "first_line": first,
            "text": "\n".join(line[:_MAX_LINE] for line in lines),
            "marked_line": marked,
        }


def _holds(definition: Definition, file: str, line: int) -> bool:
    return (
        definition["file"] == file and definition["first_line"] <= line <= definition["last_line"]
    )
