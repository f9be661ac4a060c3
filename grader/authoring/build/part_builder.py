"""Builds one function's cases, answers, explanations and known mistakes."""

import inspect
import json
import pickle
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, chain, islice, pairwise
from typing import Any

from grader.errors import Fault, place_of, suggest
from grader.authoring.decorators import Check, Function
from grader.authoring.figures import as_data
from grader.authoring.build import drawing
from grader.authoring.build import isolated
from grader.authoring.build import soundness
from grader.authoring.build import hinted_cases
from grader.authoring.build.domain import Domain, domain_of
from grader.authoring.build.freezing import Frozen
from grader.grading.judge import Key
from grader.authoring.build.literals import Literals
from grader.records.suite import CheckCases, FunctionCases, KnownMistake
from grader.authoring.build.secrecy import refuse_private_imports
from grader.authoring.build.slicing import slice_out
from grader.authoring.build.secret_code import Sources
from grader.records.showing import shorten
from grader.running.worker.interpreter import as_dict, call
from grader.running.worker.protocol import Outcome

TYPED_CHECK = "generated cases"
_TYPED_CASES = 150

Answered = tuple[Frozen, Outcome]


class Unexpected(Fault):
    """The reference raised something that the exercise does not list."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message)
        self.kind = kind


class Builder:
    def __init__(self, sources: Sources, name: str, seed: int) -> None:
        self.sources = sources
        self.name = name
        self.seed = seed
        self.settings = sources.settings.functions[name]
        self.reference = sources.references[name]
        self.signature = inspect.signature(self.reference)
        self.literals = Literals()

    def build(self) -> FunctionCases:
        checks = self.sources.checks(self.name) or [Check(TYPED_CHECK, self._typed_cases)]
        groups = [self._answered(check, is_first=check is checks[0]) for check in checks]
        answered = list(chain.from_iterable(groups))
        bounds = pairwise(accumulate(map(len, groups), initial=0))
        function = FunctionCases(
            name=self.name,
            settings=self.settings,
            parameters=[
                name
                for name, parameter in self.signature.parameters.items()
                if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
            ],
            checks=[
                CheckCases(check.name, hundredths, *bound)
                for check, hundredths, bound in zip(
                    checks, self._points(checks), bounds, strict=True
                )
            ],
            cases=[case.data for case, _ in answered],
            expected=[outcome for _, outcome in answered],
            arguments=[self._written(case.data) for case, _ in answered],
            sizes=[case.size for case, _ in answered],
            explanations=self._explanations([case.data for case, _ in answered]),
            imports=sorted(self.literals.imports, key=lambda line: (line.startswith("def"), line)),
            comparison=self._comparison(),
        )
        key = Key(function, self.sources.support)
        if accept := self.sources.ask("compare", self.name):
            soundness.require_own_answers_accepted(key, place_of(accept))
        for check, cases in zip(checks, function.checks, strict=True):
            source = self.reference if check.name == TYPED_CHECK else check.cases
            soundness.require_sound(key, cases, place_of(source))
        return replace(function, mistakes=list(self._mistakes(key)), **self._of_the_reference())

    def outcome(self, function: Function, case: bytes, errors: list[Any] | None = None) -> Outcome:
        isolated.working_on(function, lambda: f"on {self._call_text(case)}")
        own = (self.reference.__module__, function.__module__)
        return call(function, case, own, self.settings.mutation != "note", errors)

    def domain(self) -> Domain:
        return domain_of(self.reference, self.sources.slices[self.name].source(self.name))

    def _typed_cases(self, rng: random.Random) -> Iterator[tuple[Any, ...]]:
        cases = hinted_cases.typed_cases(self.reference, self.domain(), rng, self.settings.wild_values)
        try:
            yield from islice(cases, drawing.MAX_CASES // 2)
        except hinted_cases.NoHint as error:
            raise Fault(
                f"{place_of(self.reference)}: {self.name} has no cases, because {error}. "
                f'Write a generator in cases.py under @check("{self.name}"), or add type hints.'
            ) from None

    def _answered(self, check: Check, is_first: bool) -> list[Answered]:
        marked = self.sources.folder.marked
        preconditions = marked[self.name, "precondition"]
        for precondition in preconditions:
            self._require_signature(precondition)
        fixed = [Check("examples", f) for f in marked[self.name, "examples"]] if is_first else []
        random.seed(self.seed)
        found: dict[bytes, Answered] = {}
        for source in (*fixed, check):
            isolated.working_on(source.cases, lambda: "while making a case")
            for case in drawing.draw(source, self.seed, preconditions):
                frozen = drawing.frozen(case, source.cases, self.signature, self.sources.public)
                for outcome in [] if frozen.data in found else self._expected(frozen.data):
                    is_guessed = source.name == TYPED_CHECK and not self.settings.wild_values
                    if not (is_guessed and hinted_cases.is_a_trap(case, outcome)):
                        found[frozen.data] = frozen, outcome
                if source.name == TYPED_CHECK and len(found) >= _TYPED_CASES:
                    break
                isolated.working_on(source.cases, lambda: "while making a case")
        if not found:
            where = place_of(self.reference if check.name == TYPED_CHECK else check.cases)
            raise Fault(
                f'{where}: the check "{check.name}" of {self.name} has no cases. It must yield '
                "tuples of arguments that meet the preconditions and that the solution accepts."
            )
        return sorted(found.values(), key=lambda answered: answered[0].size)

    def _expected(self, case: bytes) -> list[Outcome]:
        """The reference's outcome, or nothing where the case is to be skipped."""
        errors: list[BaseException] = []
        outcome = self.outcome(self.reference, case, errors)
        if errors and isinstance(errors[0], FileNotFoundError) and not self.settings.raises:
            raise Fault(f"{isolated.blame(errors[0])}\nPut that file in data/.")
        if errors and (kind := type(errors[0]).__name__) not in self.settings.raises:
            if kind in self.settings.skip_raises:
                return []
            raise Unexpected(
                f"{isolated.blame(errors[0])}\nThat was on {self._call_text(case)}. Mend the "
                f"solution, or rule the case out with @precondition. If students must raise it "
                f'too, put raises = ["{kind}"] under [functions.{self.name}] in exercise.toml.',
                kind,
            )
        if problem := soundness.unusable(as_dict(outcome), self.settings):
            raise Fault(f"{place_of(self.reference)}: {self._call_text(case)} {problem}")
        return [outcome]

    def _require_signature(self, function: Function, *leading: str) -> None:
        wanted = [*leading, *self.signature.parameters]
        try:
            inspect.signature(function).bind(*wanted)
        except TypeError:
            raise Fault(f"{place_of(function)}: this must take ({', '.join(wanted)}).") from None

    def _written(self, case: bytes) -> list[str]:
        return list(map(self.literals.write, pickle.loads(case)))

    def _call_text(self, case: bytes) -> str:
        return f"{self.name}({shorten(', '.join(self._written(case)), 200)})"

    def _points(self, checks: list[Check]) -> list[int]:
        """Whole hundredths that add up exactly."""
        names = [check.name for check in checks]
        where = f"{self.sources.config_file}: functions.{self.name}.checks"
        for name in self.settings.checks.keys() - set(names):
            raise Fault(f'{where} names "{name}". {suggest(name, names)}')
        if len(set(names)) < len(names):
            raise Fault(f"{place_of(checks[-1].cases)}: two checks share a name. Rename one.")
        weights = [Fraction(str(self.settings.checks.get(c.name, c.weight))) for c in checks]
        if min(weights) < 0 or not sum(weights):
            raise Fault(f"{where}: weights cannot be negative or all zero. Change them.")
        points = round((self.settings.points - self.settings.should_call_points) * 100)
        reached = (
            round(points * w / sum(weights)) for w in accumulate(weights, initial=Fraction())
        )
        return [after - before for before, after in pairwise(reached)]

    def _explanations(self, cases: list[bytes]) -> list[str]:
        explain: Callable[..., Iterable[Any]] | None = self.sources.ask("explain", self.name)
        if explain is None:
            return ["[]"] * len(cases)
        self._require_signature(explain, "expected")
        explanations = []
        for case in cases:
            isolated.working_on(explain, lambda: "while explaining a case")
            try:
                expected = self.reference(*pickle.loads(case))
            except Exception as error:
                expected = error
            figures = explain(expected, *pickle.loads(case)) or ()
            data = list(map(as_data, [figures] if isinstance(figures, str) else figures))
            explanations.append(json.dumps(data, default=list, separators=(",", ":")))
        return explanations

    def _comparison(self) -> str | None:
        accept = self.sources.ask("compare", self.name)
        if accept is None:
            return None
        self._require_signature(accept, "actual", "expected")
        source = slice_out(accept).source("accept")
        refuse_private_imports(
            f"The comparison at {place_of(accept)}", source, self.sources.public, relative=False
        )
        return source

    def _mistakes(self, key: Key) -> Iterator[KnownMistake]:
        cases, expected = key.function.cases, key.function.expected
        for mistake in self.sources.mistakes(self.name):
            outcomes = (self.outcome(mistake.function, case) for case in cases)
            wrong = {
                index: outcome
                for index, outcome in enumerate(outcomes)
                if outcome != expected[index] and not key.accepts(index, outcome)
            }
            if len(wrong) == len(cases) and as_dict(wrong[0]).get("raised") == ["NameError"]:
                errors: list[BaseException] = []
                self.outcome(mistake.function, cases[0], errors)
                raise Fault(f"{isolated.blame(errors[0])}\nImport or define that name.")
            yield KnownMistake(mistake.name, mistake.hint, wrong)

    def _of_the_reference(self) -> dict[str, Any]:
        own, graded = self.sources.slices[self.name], self.sources.references
        if len(graded) == 1:
            return {}
        source = own.source(self.name)
        refuse_private_imports(str(own.file), source, self.sources.public, relative=False)
        reaches = [name for name, f in graded.items() if f.__name__ in own.names() - {self.name}]
        twin = own.delegates_to()
        return {
            "stand_in": source,
            "reaches": reaches,
            "same_task_as": twin if twin in graded else None,
        }
