"""Linux: Landlock decides which files a worker can open."""

import ctypes
import os
from collections.abc import Callable

from landlock import FSAccess, Ruleset

from grader.running.worker.protocol import Policy

_READ = FSAccess.READ_FILE | FSAccess.READ_DIR
_WRITE = FSAccess.WRITE_FILE | FSAccess.TRUNCATE
_CREATE = FSAccess.MAKE_REG | FSAccess.MAKE_DIR
_MOVE_AND_REMOVE = FSAccess.REFER | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR


def prepare(policy: Policy) -> Callable[[], None]:
    ctypes.set_errno(0)  # the library takes a stale errno for a failure
    rules = Ruleset()

    def allow(path: str, rights: FSAccess) -> None:
        rules.allow(path, rules=rights & rules.restrict_rules)  # an older kernel knows fewer

    for path in (*policy["read"], *policy["system"]):
        allow(path, _READ if os.path.isdir(path) else FSAccess.READ_FILE)
    allow(os.path.dirname(os.__file__), FSAccess.READ_DIR)  # `import` lists it
    allow(os.devnull, FSAccess.READ_FILE | _WRITE)
    allow(policy["scratch"], _READ | _WRITE | _CREATE | _MOVE_AND_REMOVE)

    def apply() -> None:
        ctypes.set_errno(0)
        rules.apply()

    return apply
