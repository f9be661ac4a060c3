"""Invented students' work, and ways to lay it out."""

import csv
import io
import json
import re
import zipfile

from harness import ROOT, VOI, solution

from grader.course.handins.read import read_sources
from grader.course.handins.submission import Wanted
from grader.course.hooks import grader_layouts

RIGHT = solution(VOI)
STARTER = (ROOT / "exercises/value_of_information/starter.py").read_text()
EIGHTY = RIGHT + "\n\ndef getValueOfInformationFull(prior, space, marginal, best):\n    return -1\n"
TESTER = "from valueOfInfo import *\n\nprint(getEU('a', {'s': 1}, {'s': {'a': 2}}))\n"
PDF = b"%PDF-1.7 not code"
WANTED = Wanted(
    ("normalize", "getPosterior", "getEU", "getMaxEUFull", "getValueOfInformationFull"),
    "valueOfInfo.py",
    ("nets.py",),
)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def write(path, files):
    """The files as a zip or as a folder, by the path's suffix."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(*sources, skip=None):
    return read_sources(sources, WANTED, grader_layouts(), skip)


def by_student(*sources, skip=None):
    submissions = read(*sources, skip=skip)
    assert len({s.student for s in submissions}) == len(submissions)
    return {submission.student: submission for submission in submissions}


def graded_text(submission):
    assert submission.problem is None
    return submission.files[submission.main].decode()


def told(submission, audience):
    """The text of each notice for "student" or for "staff", by its kind."""
    return {n.kind: n.text for n in submission.notices if n.audience == audience}


def notebook(*sources):
    cells = [{"cell_type": "markdown", "source": ["def getEU(): is described here"]}]
    cells += [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4})


def table(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def workbook(rows, formats=None):
    """As Excel saves a table that it has opened: what looks like a number has become one."""
    from openpyxl import Workbook

    def typed(cell):
        return float(cell) if re.fullmatch(r"[1-9]\d*(\.\d+)?", str(cell)) else cell or None

    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(list(map(typed, row)))
    for place, shown_as in (formats or {}).items():
        book.active[place].number_format = shown_as
    book.save(out)
    return out.getvalue()


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
