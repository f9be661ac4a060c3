"""`grader check`."""

from argparse import Namespace
from contextlib import closing

from grader.authoring.build.cache import suite_for
from grader.authoring.plugins import Plugins
from grader.doors.selfcheck import checking
from grader.grading.engine import Engine
from grader.running.sandbox.confinement import choose


def open_engine(exercise: str, seed: int | None = None, unconfined: bool = False) -> Engine:
    plugins = Plugins("grader.running.sandbox.confinement")
    built = suite_for(plugins, plugins.exercise(exercise), seed)
    return Engine(built.suite, choose(plugins, unconfined), built.secrets)


def check(options: Namespace) -> int:
    with closing(open_engine(options.exercise, options.seed, options.unconfined)) as engine:
        return checking.run(engine, options.file, options)
