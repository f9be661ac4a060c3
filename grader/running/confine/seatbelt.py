"""macOS: Seatbelt, through nono. On Linux the same calls use Landlock, so it is tested there."""

import os
import sys
from collections.abc import Callable

import nono_py as nono

from grader.running.worker.protocol import Policy

_SEATBELT_RULES = ("(deny process-fork)", "(deny process-exec*)", "(deny signal (target others))")


def prepare(policy: Policy) -> Callable[[], None]:
    allowed = nono.CapabilitySet()
    for path in (*policy["read"], *policy["system"]):
        allow = allowed.allow_path if os.path.isdir(path) else allowed.allow_file
        allow(path, nono.AccessMode.READ)
    allowed.allow_file(os.devnull, nono.AccessMode.READ_WRITE)
    allowed.allow_path(policy["scratch"], nono.AccessMode.READ_WRITE)
    allowed.block_network()
    if sys.platform == "darwin":
        for rule in _SEATBELT_RULES:
            allowed.platform_rule(rule)
    return lambda: nono.apply(allowed)
