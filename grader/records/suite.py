"""A suite: everything that grading needs, as plain data."""

import json
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from grader.records.settings import FunctionSettings, Settings, from_table
from grader.running.worker.protocol import Outcome


@dataclass(frozen=True)
class CheckCases:
    name: str
    hundredths: int
    start: int
    stop: int

    @property
    def indexes(self) -> range:
        return range(self.start, self.stop)


@dataclass(frozen=True)
class KnownMistake:
    """What a wrong version did, on the cases that it got wrong."""

    name: str
    hint: str
    wrong: dict[int, Outcome]


@dataclass(frozen=True)
class FunctionCases:
    """One graded function. The lists from `cases` to `explanations` run in step."""

    name: str
    settings: FunctionSettings
    parameters: list[str]
    checks: list[CheckCases]
    cases: list[bytes]  # each a pickled tuple of arguments
    expected: list[Outcome]
    arguments: list[list[str]]  # as Python source
    sizes: list[int]
    explanations: list[str]  # as JSON, since few are ever shown
    imports: list[str]  # the statements that `arguments` need
    mistakes: list[KnownMistake] = field(default_factory=list)
    comparison: str | None = None  # source that defines `accept`
    # These three tell of the reference, and stay out of kits.
    stand_in: str | None = None
    reaches: list[str] = field(default_factory=list)
    same_task_as: str | None = None

    @property
    def names(self) -> list[str]:
        return [self.name, *self.settings.aliases]

    def check_of(self, index: int) -> CheckCases:
        return next(check for check in self.checks if index < check.stop)


@dataclass(frozen=True)
class Suite:
    settings: Settings
    functions: dict[str, FunctionCases]
    support: dict[str, str]
    data: dict[str, bytes]
    starter: str
    templates: dict[str, str]
    always_imported: list[str]  # the libraries that arguments or support modules need
    seed: int = 0
    practice: bool = False
    digest: str = ""  # of the exercise's files, wherever they lie

    @property
    def title(self) -> str:
        return self.settings.title or self.settings.name

    def for_students(self) -> "Suite":
        """Without the reference, the grading seed, or anything that tells of either."""
        functions = {
            name: replace(
                function,
                settings=replace(function.settings, equivalent={}),
                mistakes=[replace(mistake, name="known") for mistake in function.mistakes],
                stand_in=None,
                reaches=[],
                same_task_as=None,
            )
            for name, function in self.functions.items()
        }
        settings = replace(
            self.settings, seed=0, hints={}, functions={n: f.settings for n, f in functions.items()}
        )
        return replace(
            self, settings=settings, functions=functions, seed=0, digest="", practice=True
        )

    def to_json(self) -> bytes:
        table = {**vars(self), "settings": asdict(self.settings)}
        return json.dumps(table, default=_plain, separators=(",", ":")).encode()

    @staticmethod
    def from_json(text: bytes) -> "Suite":
        table = json.loads(text)
        settings = table["settings"] = from_table(table["settings"])
        table["data"] = {name: b64decode(content) for name, content in table["data"].items()}
        for name, function in table["functions"].items():
            function["cases"] = list(map(b64decode, function["cases"]))
            function["checks"] = [CheckCases(**check) for check in function["checks"]]
            function["mistakes"] = [
                KnownMistake(m["name"], m["hint"], {int(i): x for i, x in m["wrong"].items()})
                for m in function["mistakes"]
            ]
            table["functions"][name] = FunctionCases(settings=settings.functions[name], **function)
        return Suite(**table)


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return {key: item for key, item in vars(value).items() if key != "settings"}
