"""macOS: Seatbelt, through nono. On Linux the same calls use Landlock, so it is tested there."""

import os
from collections.abc import Callable

import nono_py as nono

from grader.running.worker.protocol import Policy

# What nono's profile allows, and a worker does not need. The last rule on an operation wins, so
# each is spelled as nono spells it. Its network rules come after ours, and those allow the DNS
# socket: no rule here could take that back.
_TAKEN_BACK = (
    "process-fork",
    "process-exec*",
    "mach-lookup",
    "mach-per-user-lookup",
    "mach-task-name",
    "ipc-posix-shm-read-data",
    "ipc-posix-shm-write-data",
    "ipc-posix-shm-write-create",
    "pseudo-tty",
)
_RULES = (*(f"(deny {operation})" for operation in _TAKEN_BACK), "(deny signal (target others))")


def prepare(policy: Policy) -> Callable[[], None]:
    allowed = nono.CapabilitySet()
    for path in (*policy["read"], *policy["system"]):
        if os.path.isdir(path):
            allowed.allow_path(path, nono.AccessMode.READ)
        else:
            allowed.allow_file(path, nono.AccessMode.READ)
    allowed.allow_file(os.devnull, nono.AccessMode.READ_WRITE)
    allowed.allow_path(policy["scratch"], nono.AccessMode.READ_WRITE)
    allowed.block_network()
    for rule in _RULES:
        allowed.platform_rule(rule)  # on Linux nono checks its form, and then ignores it
    return lambda: nono.apply(allowed)
