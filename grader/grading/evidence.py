"""All that was seen of one function, and what of it is the function's own fault."""

from dataclasses import dataclass, field
from typing import Any

from grader.grading.feedback import known_mistakes
from grader.grading.findings import Tally, status_of
from grader.records.suite import KnownMistake
from grader.running.worker.interpreter import as_dict


@dataclass
class Evidence:
    name: str  # as the student called it
    run: Tally
    helpers: list[str] = field(default_factory=list)  # faulty ones that it relies on
    meddlers: list[str] = field(default_factory=list)  # right ones that change their arguments
    rerun: Tally | None = None  # of the checks that it failed, with stand-ins for those
    shown: tuple[list[int], dict[str, Any]] | None = None  # calls, and the last one's outcome

    @property
    def best(self) -> Tally:
        """A check that passed as submitted is not run again, so a rerun is never the worse."""
        return self.rerun or self.run

    def mistake(self) -> KnownMistake | None:
        if self.rerun:
            return known_mistakes.beside_faulty_helpers(self.run, self.rerun)
        return None if self.helpers else known_mistakes.known_mistake(self.run)

    def case_to_show(self, mistake: KnownMistake | None) -> int:
        """The smallest that is the function's own fault, and that fits its status and hint."""
        own, status = self.best.wrong, self.best.status()
        function = self.run.key.function

        def hides_a_missing_return(index: int) -> bool:
            returned_none = self.run.wrong.get(index, {}).get("value", 0) is None
            return returned_none and "raised" in as_dict(function.expected[index])

        return min(
            {*self.run.wrong, *self.run.unknown.intersection(own)},
            key=lambda index: (
                index not in own,
                mistake is not None and index not in mistake.wrong,
                status_of(own.get(index, {})) != status,
                hides_a_missing_return(index),
                function.sizes[index],
                index,
            ),
        )

    def is_own_doing(self, outcome: dict[str, Any]) -> bool:
        """Whether a general fault in this outcome cannot be a helper's."""
        raised_here = "raised" in outcome and len(outcome.get("trace", ())) <= 1
        return not self.helpers or bool(self.rerun and (raised_here or "changed" in outcome))
