"""Linux: Landlock decides which files exist for a worker."""

import ctypes
import os
from collections.abc import Callable

from landlock import FSAccess, Ruleset

from grader.running.worker.protocol import Policy

_READ = FSAccess.READ_FILE | FSAccess.READ_DIR
_MANAGE = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR


def prepare(policy: Policy) -> Callable[[], None]:
    ctypes.set_errno(0)  # the library takes a stale errno for a failure
    write = FSAccess.WRITE_FILE | (FSAccess.all() & FSAccess.TRUNCATE)
    rules = Ruleset()
    for path in (*policy["read"], *policy["system"]):
        rules.allow(path, rules=_READ if os.path.isdir(path) else FSAccess.READ_FILE)
    rules.allow(os.path.dirname(os.__file__), rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | write)
    rules.allow(policy["scratch"], rules=_READ | _MANAGE | write | FSAccess.all() & FSAccess.REFER)

    def apply() -> None:
        ctypes.set_errno(0)
        rules.apply()

    return apply
