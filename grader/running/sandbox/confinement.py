"""Chooses this machine's confinement."""

import os
import sys

from pluggy import PluginManager

from grader.hookspecs import hookimpl
from grader.running.sandbox.policy import UNCONFINED, Confinement
from grader.running.sandbox.proof import cannot_confine


def _steps(*modules: str) -> tuple[str, ...]:
    return tuple(f"grader.running.confine.{module}:prepare" for module in modules)


LANDLOCK = Confinement("Landlock and seccomp", _steps("landlocking", "file_metadata", "calls"))
JAIL = Confinement("an unprivileged user and seccomp", _steps("jail", "file_metadata", "calls"))
SEATBELT = Confinement("Seatbelt", _steps("seatbelt"))


@hookimpl(trylast=True)
def grader_confine() -> Confinement | None:
    if sys.platform == "darwin":
        return SEATBELT
    if sys.platform == "linux" and _has_landlock():
        return LANDLOCK
    if sys.platform == "linux" and os.geteuid() == 0:
        return JAIL
    return None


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
