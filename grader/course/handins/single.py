"""One student's own file, for `check` and the kit. Only the standard library is imported."""

import os
from contextlib import suppress
from pathlib import Path

from grader.course.handins import choose
from grader.course.handins.entries import Entry, disk_file, disk_folder, normal_name
from grader.course.handins.limits import RefusedFile
from grader.course.handins.neighbours import Neighbours
from grader.course.handins.python_files import (
    conversion_notices,
    has_python_suffix,
    is_provided,
    read_python,
    refuse_if_empty,
    stem_of,
)
from grader.course.handins.submission import Submission, Wanted, with_digest
from grader.errors import Fault


def read_file(path: Path, wanted: Wanted) -> Submission:
    """The file, with the modules beside it that it imports."""
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise Fault(f"{path} {cause}. Give the path of the lab's file, such as {wanted.file}.")
    name = normal_name(path.name)
    student, origin = stem_of(name), str(path)
    try:
        main = read_python(disk_file(str(path.resolve())).renamed(name), wanted)
        refuse_if_empty(main)
    except RefusedFile as error:
        return with_digest(Submission(student, origin=origin, problem=str(error)))
    files = {main.module_file: main.data}
    for helper in Neighbours(_listing(path.parent), wanted).imported_by(main):
        files.setdefault(helper.path, helper.data)
    notices = conversion_notices(main)
    return with_digest(
        Submission(student, origin=origin, main=main.module_file, files=files, notices=notices)
    )


def find_file(folder: Path, wanted: Wanted) -> Path | None:
    """The lab's file in a folder. Of equally likely ones, the most recently changed."""
    places = {}
    for entry in _listing(folder):
        if has_python_suffix(entry.name) and not is_provided(entry.name, wanted):
            with suppress(RefusedFile):
                places[read_python(entry, wanted)] = entry.place
    candidates = [source for source in places if source.defined or source.path == wanted.file]
    likeliest = [Path(places[source]) for source in choose.best(candidates)]
    return max(likeliest, key=os.path.getmtime, default=None)


def _listing(folder: Path) -> list[Entry]:
    children = disk_folder(str(folder)).children
    with suppress(RefusedFile):
        return children() if children else []
    return []
