"""`grader check`."""

from argparse import Namespace
from contextlib import closing

from grader.authoring.building.cache import suite_for
from grader.authoring.plugins import Plugins
from grader.doors.selfcheck import checking
from grader.grading.engine import Engine
from grader.running.sandbox.confinement import choose


def check(options: Namespace) -> int:
    plugins = Plugins("grader.running.sandbox.confinement")
    exercise, confinement = plugins.exercise(options.exercise), choose(plugins, options.unconfined)
    built = suite_for(plugins, exercise, options.seed, confinement=confinement)
    with closing(Engine(built.suite, confinement, built.secrets)) as engine:
        return checking.run(engine, options.file, options)
