"""labgrader's public names: all that an exercise or a plugin imports."""

from importlib import import_module
from typing import TYPE_CHECKING

# Workers import this package too and must load nothing more, so these names load on demand.

if TYPE_CHECKING:
    from grader.errors import Fault as Fault
    from grader.exercise.authoring import Check as Check
    from grader.exercise.authoring import Mistake as Mistake
    from grader.exercise.authoring import check as check
    from grader.exercise.authoring import comparison as comparison
    from grader.exercise.authoring import examples as examples
    from grader.exercise.authoring import explanation as explanation
    from grader.exercise.authoring import mistake as mistake
    from grader.exercise.authoring import precondition as precondition
    from grader.exercise.authoring import solution as solution
    from grader.exercise.figures import Graph as Graph
    from grader.exercise.figures import Svg as Svg
    from grader.exercise.figures import Table as Table
    from grader.hookspecs import hookimpl as hookimpl
    from grader.sandbox.policy import Confinement as Confinement
    from grader.submissions.layouts.base import Layout as Layout
    from grader.submissions.layouts.base import Owner as Owner
    from grader.submissions.layouts.base import claim as claim
    from grader.values.arguments import Lookup as Lookup

__version__ = "0.1.0"

_HOMES = {
    "errors": "Fault",
    "exercise.authoring": (
        "Check Mistake check comparison examples explanation mistake precondition solution"
    ),
    "exercise.figures": "Graph Svg Table",
    "hookspecs": "hookimpl",
    "sandbox.policy": "Confinement",
    "submissions.layouts.base": "Layout Owner claim",
    "values.arguments": "Lookup",
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"grader.{module}"), name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
