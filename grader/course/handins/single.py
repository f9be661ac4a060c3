"""One student's own file, for `check` and the kit. Only the standard library is imported."""

import os
from contextlib import suppress
from pathlib import Path

from grader.course.handins import choose
from grader.course.handins.entries import Entry, disk_file, disk_folder, normal_name
from grader.course.handins.limits import Unreadable
from grader.course.handins.neighbours import Neighbours
from grader.course.handins.programs import is_program, is_provided, load, put_main, seal, stem_of
from grader.course.handins.submission import Submission, Wanted
from grader.errors import Fault


def read_file(path: Path, wanted: Wanted) -> Submission:
    """The file, with the modules beside it that it imports."""
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise Fault(f"{path} {cause}. Give the path of the lab's file, such as {wanted.file}.")
    name = normal_name(path.name)
    submission = Submission(stem_of(name), origin=str(path))
    try:
        program = load(disk_file(str(path.resolve())).renamed(name), wanted)
        put_main(submission, program)
    except Unreadable as error:
        submission.problem = str(error)
    else:
        for helper in Neighbours(_listing(path.parent), wanted).imported_by(program):
            submission.files.setdefault(helper.path, helper.data)
    return seal(submission)


def find_file(folder: Path, wanted: Wanted) -> Path | None:
    """The lab's file in a folder. Of equally likely ones, the most recently changed."""
    places = {}
    for entry in _listing(folder):
        if is_program(entry.name) and not is_provided(entry.name, wanted):
            with suppress(Unreadable):
                places[load(entry, wanted)] = entry.place
    programs = [program for program in places if program.defined or program.path == wanted.file]
    likeliest = [Path(places[program]) for program in choose.best(programs)]
    return max(likeliest, key=os.path.getmtime, default=None)


def _listing(folder: Path) -> list[Entry]:
    children = disk_folder(str(folder)).children
    with suppress(Unreadable):
        return children() if children else []
    return []
