"""Makes a Gradescope autograder zip. It holds built suites, and none of the exercise's own code."""

import sys
from importlib import metadata

from grader.authoring.building.cache import require_python
from grader.doors.shipping.autograder import GRADING, PRACTICE
from grader.doors.shipping.bundles import PACKAGE, package_files, shipped, zipped
from grader.records.suite import Suite

_NEEDED = ("jinja2", "landlock", "pluggy", "pyseccomp", "tomli")


def autograder(grading: Suite, practice: Suite) -> bytes:
    require_python(grading.settings)  # the answers in the zip were recorded on this one
    ours = [each.partition(";")[0] for each in metadata.requires("labgrader") or ()]
    requirements = [each for each in ours if each.startswith(_NEEDED)]
    modules = {name.partition(".")[0] for name in grading.settings.libraries}
    providers = metadata.packages_distributions() if modules - {"numpy"} else {}
    requirements += [providers.get(name, [name])[0] for name in modules - sys.stdlib_module_names]
    return zipped(
        {
            "setup.sh": shipped("setup.sh", python=grading.settings.python),
            "run_autograder": shipped("run_autograder"),
            "requirements.txt": "".join(f"{each}\n" for each in sorted(requirements)).encode(),
            GRADING: grading.to_json(),
            PRACTICE: practice.to_json(),
            **package_files(PACKAGE, ["**/*"]),
        }
    )
