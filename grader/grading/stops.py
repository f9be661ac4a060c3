"""What the engine does about code that reaches a limit."""

from grader.errors import Fault
from grader.records.observations import Stopped

SHORT_TIME = 0.1  # of the limits, where waiting for all of them would tell nothing new


class Disturbed(Fault):
    """A worker slept too long or was killed. That may be the machine's doing: try again alone."""


def require_own_doing(stopped: Stopped, alone: bool) -> None:
    """Raises Disturbed where other work on the machine may be to blame."""
    if stopped.reason in ("asleep", "killed") and not alone:
        raise Disturbed
