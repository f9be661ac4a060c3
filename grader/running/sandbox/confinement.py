"""Chooses this machine's confinement."""

import os
import sys

from pluggy import PluginManager

from grader.hookspecs import hookimpl
from grader.running.sandbox.policy import UNCONFINED, Confinement
from grader.running.sandbox.proof import cannot_confine

_STEPS = "grader.running.confine"
LANDLOCK = Confinement(
    "Landlock and seccomp", (f"{_STEPS}.landlocking:prepare", f"{_STEPS}.calls:prepare")
)
JAIL = Confinement(
    "an unprivileged user and seccomp", (f"{_STEPS}.jail:prepare", f"{_STEPS}.calls:prepare")
)
SEATBELT = Confinement("Seatbelt", (f"{_STEPS}.seatbelt:prepare",))


@hookimpl(trylast=True)
def grader_confine() -> Confinement | None:
    if sys.platform == "linux":
        return LANDLOCK if _has_landlock() else JAIL if os.geteuid() == 0 else None
    return SEATBELT if sys.platform == "darwin" else None


def _has_landlock() -> bool:
    import ctypes

    import landlock

    ctypes.set_errno(0)
    try:
        return bool(landlock.landlock_abi_version())
    except (OSError, ValueError):
        return False


def choose(plugins: PluginManager, unconfined: bool) -> Confinement:
    confinement: Confinement | None = UNCONFINED if unconfined else plugins.hook.grader_confine()
    if confinement is None:
        lacking = "Landlock" if sys.platform == "linux" else "supported sandbox"
        raise cannot_confine(f"it has no {lacking}")
    return confinement
