"""`grader check`."""

from argparse import Namespace
from contextlib import closing

from grader.engine.grading import Engine
from grader.plugins import Plugins
from grader.sandbox.confinement import choose
from grader.selfcheck import session
from grader.suite.cache import suite_for


def open_engine(exercise: str, seed: int | None = None, unconfined: bool = False) -> Engine:
    plugins = Plugins("grader.sandbox.confinement")
    built = suite_for(plugins, plugins.exercise(exercise), seed)
    return Engine(built.suite, choose(plugins, unconfined), built.secrets)


def check(options: Namespace) -> int:
    with closing(open_engine(options.exercise, options.seed, options.unconfined)) as engine:
        return session.run(engine, options.file, options)
