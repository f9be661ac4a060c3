"""What one call did. The solution, known mistakes and students are all observed alike."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from grader.records.encoding import ValueLimit
from grader.records.outline import Place
from grader.records.plain import Json, Malformed, from_plain
from grader.records.values import Value, read_value

StopReason = Literal[
    "call", "total", "asleep", "memory", "threads", "disk", "flood", "died", "killed"
]

_TIMEOUTS = ("call", "total", "asleep")
_MAX_TEXT = 10_000
_MAX_LISTED = 100


@dataclass(slots=True)
class Returned:
    value: Value


@dataclass(slots=True)
class Raised:
    name: str  # of the exception's class
    kinds: tuple[str, ...] = ()  # the names of the classes that it counts as
    message: str = ""


@dataclass(slots=True)
class Oversized:
    """It returned a value that is past a limit, and so was not sent."""

    limit: ValueLimit


@dataclass(slots=True)
class Stopped:
    """Its process ended, or was ended."""

    reason: StopReason
    exit_status: int = 0


@dataclass(slots=True)
class Withheld:
    """It went wrong beside a stand-in. It could have returned or raised the solution's code."""


Ending = Returned | Raised | Oversized | Stopped | Withheld


@dataclass(slots=True)
class Change:
    """Of an argument, by the call."""

    before: Value
    after: Value


@dataclass(slots=True)
class Observation:
    """Only a call that is examined has its printed text, trace and exception's message."""

    ending: Ending
    changed: dict[int, Change] = field(default_factory=dict)  # by the argument's position
    printed: str = ""
    trace: list[Place] = field(default_factory=list)  # the student's lines, innermost last
    # As the interpreter sent it. A reply that equals the solution's is not read a second time.
    encoded: Json = field(default=None, compare=False, repr=False)

    @property
    def timed_out(self) -> bool:
        return isinstance(self.ending, Stopped) and self.ending.reason in _TIMEOUTS

    @property
    def returned_none(self) -> bool:
        return isinstance(self.ending, Returned) and self.ending.value is None

    def raised(self, name: str) -> bool:
        """Whether it raised exactly this exception."""
        return isinstance(self.ending, Raised) and self.ending.name == name

    def to_plain(self) -> Json:
        return self.encoded

    @staticmethod
    def from_plain(data: Json) -> "Observation":
        """Reads what the interpreter sent. A student's code may have written it, so it is checked.

        A call that only returned is sent as its encoded value, and any other as a dict.
        """
        if not isinstance(data, dict):
            return Observation(Returned(read_value(data)), encoded=data)
        details = from_plain(_Details, {key: data[key] for key in data if key != "value"})
        changed = details.get("changed", {})
        if len(changed) > _MAX_LISTED:
            raise Malformed("too many arguments were changed")
        return Observation(
            _ending(data, details),
            {at: Change(*map(read_value, values)) for at, values in changed.items()},
            details.get("printed", "")[:_MAX_TEXT],
            details.get("trace", [])[:_MAX_LISTED],
            data,
        )


class _Details(TypedDict, total=False):
    raised: str
    kinds: tuple[str, ...]
    message: str
    oversized: ValueLimit
    changed: dict[int, tuple[object, object]]
    printed: str
    trace: list[Place]


def _ending(data: dict[str, Json], details: _Details) -> Ending:
    if "value" in data:
        return Returned(read_value(data["value"]))
    if "raised" in details:
        kinds, message = details.get("kinds", ()), details.get("message", "")
        return Raised(details["raised"][:_MAX_LISTED], kinds[:_MAX_LISTED], message[:_MAX_TEXT])
    if "oversized" in details:
        return Oversized(details["oversized"])
    raise Malformed("the call has no ending")
