"""One mistake is charged once: which helpers to replace."""

from grader.grading.runner import StandIns
from grader.grading.student_code import Program
from grader.records.suite import Suite


class Helpers:
    """How one student's graded functions rely on each other."""

    def __init__(self, suite: Suite, program: Program) -> None:
        self.functions = suite.functions
        self.program = program
        self.graded = {name: f.name for f in suite.functions.values() for name in f.names}
        self.used_by = {name: self._used(name, set()) for name in suite.functions}

    def in_order(self) -> list[str]:
        """Helpers before their callers."""
        return sorted(self.functions, key=lambda name: len(self.used_by[name]))

    def to_blame(self, function: str, charged: set[str]) -> list[str]:
        """The charged functions that it relies on; of those, the ones that rely on no other."""
        used = self.used_by[function] & charged
        return self.in_lab_order({name for name in used if not self.used_by[name] & used} or used)

    def circle(self, function: str) -> set[str]:
        """The functions that it calls and that call it."""
        return {name for name in self.used_by[function] if function in self.used_by[name]}

    def stand_ins(self, function: str, faulty: set[str]) -> StandIns:
        usable = {name for name in faulty if self._may_stand_in(name, function)}
        stand_ins: StandIns = {}
        for name in self.in_lab_order(self._used(function, usable) & usable):
            helper = self.functions[name]
            for their_name in helper.names:
                definition = self.program.definition(their_name)
                theirs = (definition and definition["parameters"]) or helper.parameters
                stand_ins[their_name] = (name, helper.stand_in or "", theirs)
        return stand_ins

    def _may_stand_in(self, name: str, function: str) -> bool:
        helper, tested = self.functions[name], self.functions[function]
        if name == function or helper.stand_in is None:
            return False
        return function not in helper.reaches or helper.same_task_as == tested.name

    def _used(self, function: str, stop_at: set[str]) -> set[str]:
        start = self.program.name_of(self.functions[function])
        stops = {name for name, graded in self.graded.items() if graded in stop_at}
        reached = self.program.reach(start, stops) if start else set()
        return {self.graded[name] for name in reached & self.graded.keys()} - {function}

    def in_lab_order(self, names: set[str]) -> list[str]:
        return [name for name in self.functions if name in names]
