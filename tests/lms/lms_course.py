"""The gradebook side of a course, on results whose scores are given."""

import json

from lms_data import EIGHTY, RIGHT, read, rows_of, table, write
from lms_gradebooks import (
    OBI,
    ON_TIME,
    ROY,
    grades_in,
)

from grader.course.gradebook.model import Graded
from grader.course.gradebook.rulings import LatePolicy, apply_ruling, rulings
from grader.course.gradebook.upload import Gradebook, fill
from grader.course.handins.merge import merge
from grader.records.settings import FunctionSettings, Settings

SETTINGS = Settings(
    "lab",
    file="valueOfInfo.py",
    functions={"getEU": FunctionSettings(80), "getMaxEUFull": FunctionSettings(20)},
)
WORK = [(ROY, ON_TIME, RIGHT), (OBI, ON_TIME, EIGHTY)]


def result_for(submission):
    """Full marks, or 80 for the work that is known to be worth that."""
    last = 0 if submission.files.get(submission.main) == EIGHTY.encode() else 20
    functions = [
        {"name": "getEU", "score": 80, "max_score": 80, "hint": None},
        {"name": "getMaxEUFull", "score": last, "max_score": 20, "hint": 'Is <b> a \\"tag\\"?'},
    ]
    return {
        "student": submission.student,
        "name": submission.name,
        "section": "",
        "score": 80 + last,
        "max_score": 100,
        "functions": functions,
        "attention": [],
        "adjustments": [],
    }


class Course:
    """The gradebook side of an output folder, from one run to the next."""

    def __init__(self, path):
        self.path, self.submissions, self.memory, self.own = path, {}, {}, {}

    def download(self, files):
        source = write(self.path / "download.zip", files)
        self.submissions |= {s.student: s for s in merge(self.submissions, read(source))}
        return self

    def file(self, name, content):
        content = table(content) if isinstance(content, list) else content
        return content and write(self.path, {name: content}) / name

    def run(self, export=None, adjustments=None, late=(None, None, None), column="Lab 4"):
        book = export and Gradebook.read(self.file("export.csv", export), column)
        path, policy = self.file("adjustments.csv", adjustments), LatePolicy.parse(*late)
        ruled = rulings(SETTINGS, self.submissions, path, policy, book, self.memory)
        self.results = {
            s: apply_ruling(result_for(work), ruled.get(s), work.digest, self.own.setdefault(s, {}))
            for s, work in self.submissions.items()
        }
        results = list(self.results.values())
        self.graded = Graded(
            SETTINGS, self.path, results, self.submissions, None, None, str.encode, self.memory
        )
        if book:
            self.upload, self.lines = fill(book, self.graded, self.memory)
            self.grades = grades_in(rows_of(self.upload))
        self.memory, self.own = json.loads(json.dumps([self.memory, self.own]))
        return self
