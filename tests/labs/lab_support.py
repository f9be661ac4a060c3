"""Where the labs are, and their support modules, imported by plain name as a student would."""

import importlib
import sys

import exercises

FOLDERS = {folder.name.replace("_", "-"): folder for folder in exercises.grader_exercises()}

sys.path.append(str(FOLDERS["bayes-nets"] / "support"))
bayes_api = importlib.import_module("bayes_api")
nets = importlib.import_module("nets")
