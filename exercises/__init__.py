"""The plugin that registers the labs shipped with labgrader."""

from pathlib import Path

from grader import hookimpl


@hookimpl
def grader_exercises() -> list[Path]:
    here = Path(__file__).parent
    return [here / "bayes_nets", here / "value_of_information"]
