"""What a worker is told and what it answers.

Requests are pickles, which the worker may trust. Replies are lines of JSON, each behind the
worker's own token, so that whatever else a student writes to the pipe is passed over.

The status file says where a worker was when it died: two 64-bit ints, then any fault traceback.
The first int is a case's position in the request, or `~id` during a top-level statement. The
second changes whenever the clock should restart.
"""

from typing import Any, Literal, TypedDict

STATUS_BYTES = 16
BETWEEN_CALLS = 2**62

# A tree, or for anything but a plain return a dict with some of these keys: "value", "raised"
# (kinds), "too_large", "changed" ([position, tree] pairs), "message", "trace" and "printed".
Outcome = Any


class Target(TypedDict):
    """What a worker knows of a graded function: never an answer."""

    names: list[str]
    parameters: list[str]
    may_omit: list[str]
    watch_arguments: bool
    cases: list[bytes]


class Policy(TypedDict):
    """What a confinement step allows. The workspace is private, and holds the scratch folder."""

    read: list[str]
    system: list[str]
    workspace: str
    scratch: str


class Setup(TypedDict):
    import_path: list[str]
    steps: list[str]
    policy: Policy
    status_file: str
    memory_bytes: int
    file_bytes: int
    cpu_seconds: int
    libraries: dict[str, str]
    support: dict[str, str]
    starter: str
    survey: list[str]
    has_rules: bool
    targets: dict[str, Target]


class Definition(TypedDict):
    """The last top-level statement that binds a name."""

    file: str
    first_line: int
    last_line: int
    kind: Literal["function", "stub", "broken", "other"]
    parameters: list[str] | None
    uses: list[str]
    touches: list[str]


class Trouble(TypedDict):
    """A top-level statement that could not be compiled or run."""

    file: str
    line: int
    kind: str
    message: str
    defines: list[str]


class Outline(TypedDict):
    """What a worker learns by reading. No student code has run yet, so it can be believed."""

    texts: dict[str, str]
    definitions: dict[str, Definition]
    defined_twice: dict[str, list[int]]
    syntax_errors: list[Trouble]
    statements: list[tuple[str, int, list[str], list[str]]]  # file, line, defines, uses
    reaches_out: bool  # it names something beyond its own modules, such as `os` or `open`
    may_leave_state: bool  # and its functions may change something there
    compiled: str  # opaque: only ever handed to this student's later workers
