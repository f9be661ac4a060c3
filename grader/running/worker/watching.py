"""Sees what a function really uses, for the exercise's bans.

Reading finds everything that it might use. A ban costs all its points, so that is not enough: the
line has to be run, and the name on it has to hold the banned thing.
"""

import builtins
import dis
import sys
from collections import defaultdict
from collections.abc import Container
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader.records.outline import Place, Uses

globals()["__builtins__"] = dict(vars(builtins))

_UNKNOWN = object()
_LOADS_A_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME")
_LOADS_AN_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")


class UseWatcher:
    """Traces the student's files while it is entered."""

    def __init__(self, files: Container[str], own_modules: Container[str]) -> None:
        self.files = files
        self.own_modules = own_modules
        self.unseen: dict[CodeType, dict[int, list[dis.Instruction]]] = {}  # by line
        self.touched: set[str] = set()
        self.unsure: set[str] = set()
        self.globals: set[str] = set()
        self.lines: set[Place] = set()

    def __enter__(self) -> None:
        sys.settrace(self._on_call)

    def __exit__(self, *error: object) -> None:
        sys.settrace(None)

    def uses(self) -> Uses:
        return Uses(
            sorted(self.touched), sorted(self.unsure), sorted(self.globals), sorted(self.lines)
        )

    def note_value(self, value: object) -> None:
        """A value is known by its own name, whatever the student calls it."""
        while isinstance(value, partial):
            value = value.func
        if isinstance(value, ModuleType):
            self._note_module(value.__name__)
        elif callable(value) and getattr(value, "__module__", None) not in self.own_modules:
            name = str(getattr(value, "__name__", ""))
            module = getattr(value, "__module__", None)
            # A method, such as `list.sort`, has no module.
            self.touched.add(name if isinstance(module, str) else f".{name}")
            self.touched.add(f"{str(module).partition('.')[0].lstrip('_')}.{name}")
            self._note_module(str(module))

    def _note_module(self, name: str) -> None:
        self.touched.add(f"import {name.partition('.')[0].lstrip('_')}")  # `_heapq` is `heapq`

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self.files:
            return None
        if code not in self.unseen:
            self.unseen[code] = _instructions_by_line(code)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" and (found := self.unseen[frame.f_code].pop(frame.f_lineno, None)):
            self.lines.add(Place(frame.f_code.co_filename, frame.f_lineno))
            loaded = _UNKNOWN
            for instruction in found:
                loaded = self._note(instruction, frame, loaded)
        return self._on_line

    def _note(self, instruction: dis.Instruction, frame: FrameType, previous: object) -> object:
        """Gives the value that the instruction loads, where that can be told without running it."""
        operation, operand = instruction.opname, instruction.argval
        if operation in _LOADS_AN_ATTRIBUTE:
            return self._note_attribute(previous, operand)
        if operation in ("COPY", "DUP_TOP"):  # as in `box.count += 1`
            return previous
        loaded = _UNKNOWN
        if operation in _LOADS_A_GLOBAL:
            self.globals.add(operand)
            loaded = frame.f_globals.get(operand, frame.f_builtins.get(operand, _UNKNOWN))
            self.note_value(loaded)
        elif "LOAD_FAST" in operation or operation == "LOAD_DEREF":
            for name in operand if isinstance(operand, tuple) else [operand]:
                loaded = frame.f_locals.get(name, _UNKNOWN)
                self.note_value(loaded)
        elif operation == "IMPORT_NAME":
            self._note_module(operand)
        elif operation == "FOR_ITER":
            self.touched.add("for")
        return loaded

    def _note_attribute(self, owner: object, name: str) -> object:
        """The fields and methods of the student's own classes are not the banned ones."""
        if owner is _UNKNOWN:
            self.unsure.add(f".{name}")
            return _UNKNOWN
        fields = getattr(owner, "__dict__", {})
        classes = (owner if isinstance(owner, type) else type(owner)).__mro__
        giver = next((cls for cls in classes if name in vars(cls)), classes[0])
        home = owner.__name__ if isinstance(owner, ModuleType) else giver.__module__
        if home not in self.own_modules:
            self.touched.add(f".{name}")
        return fields.get(name, _UNKNOWN)


def _instructions_by_line(code: CodeType) -> dict[int, list[dis.Instruction]]:
    line_at = {at: line for start, end, line in code.co_lines() for at in range(start, end, 2)}
    by_line = defaultdict(list)
    for instruction in dis.get_instructions(code):
        by_line[line_at.get(instruction.offset) or 0].append(instruction)
    return by_line
