"""From the entries that a layout gave to one student, to the files that are graded."""

import re
from collections.abc import Iterable
from contextlib import suppress

from grader.course.handins import choose, limits
from grader.course.handins.entries import Entry
from grader.course.handins.gather import Gatherer, TooMuch
from grader.course.handins.layouts.base import Claim
from grader.course.handins.limits import Unreadable
from grader.course.handins.programs import (
    Program,
    is_program,
    is_provided,
    load,
    may_be_program,
    put_main,
    safe_path,
    seal,
)
from grader.course.handins.submission import Submission, Wanted
from grader.course.handins.zips import is_zip

DATA_SUFFIXES = (".csv", ".tsv", ".json", ".txt", ".dat", ".toml", ".yaml", ".yml", ".npy")
# No dots in folders, so that a folder never shares its name with a file.
_KEEPABLE = re.compile(r"([^./]{1,60}/){0,8}[^/]{1,60}")
_MOST_NAMED = 6


def assemble(submission: Submission, claims: list[Claim], wanted: Wanted) -> Submission:
    """Fill in the files, or else the problem."""
    gatherer = Gatherer()
    submission.download_name = claims[0].entry.name
    try:
        files = {file: claim for claim in claims for file in gatherer.files(claim.content)}
        main = _fill(submission, list(files), wanted)
        submission.download_name = files[main].entry.name
    except (Unreadable, TooMuch) as error:
        submission.main, submission.files, submission.notes = "", {}, []
        submission.problem = str(error)
    return seal(submission)


def _fill(submission: Submission, files: list[Entry], wanted: Wanted) -> Entry:
    own = [file for file in files if not is_provided(file.name, wanted)]
    programs, refusals = _programs(own, wanted)
    if refusals and not any(program.written for program in programs):
        raise Unreadable(" ".join(refusals[:_MOST_NAMED]))
    main = _main(list(programs), files)
    put_main(submission, main)
    submission.attention += refusals[:_MOST_NAMED] + _doubts(main, list(programs))
    if sum(bool(program.defined) for program in programs) > 1:
        submission.notes.append(f"Of the files handed in, {main.path} was graded.")
    if copies := [file.name for file in files if is_provided(file.name, wanted)]:
        submission.notes.append(f"The course's own files were used in place of {_listed(copies)}.")
    _put_others(submission, main, programs, own)
    return programs[main]


def _programs(files: list[Entry], wanted: Wanted) -> tuple[dict[Program, Entry], list[str]]:
    """The files that are Python, and why any that might have been were not read."""
    programs, refusals = {}, []
    for file in files:
        if is_program(file.name) or is_zip(file):
            try:
                programs[load(file, wanted)] = file
            except Unreadable as error:
                refusals.append(str(error))
    if any(program.written for program in programs):
        return programs, refusals
    for file in files:
        if may_be_program(file.name) and not is_program(file.name):
            try:
                if (program := load(file, wanted)).defined:
                    programs[program] = file
            except Unreadable as error:
                refusals.append(str(error))
    return programs, refusals


def _main(programs: list[Program], files: list[Entry]) -> Program:
    if not files:
        raise Unreadable("No file was handed in.")
    handed_in = _listed(file.name for file in files)
    if not programs:
        raise Unreadable(f"There is no Python file to grade among those handed in: {handed_in}.")
    if len(files) > 1 and not any(program.defined for program in programs):
        raise Unreadable(f"None of these files defines the lab's functions: {handed_in}.")
    main, *tied = choose.best(programs)
    if tied and main.written:
        names = _listed(program.path for program in [main, *tied])
        raise Unreadable(f"Each of these files could be the lab, so none was graded: {names}.")
    return main


def _doubts(main: Program, programs: list[Program]) -> list[str]:
    if not any(program.defined for program in programs):
        return [f"{main.path} seems to define none of the lab's functions. Is it the wrong file?"]
    if rivals := choose.rivals(main, programs):
        names = _listed(program.path for program in rivals)
        return [f"{main.path} was graded, but there is other work on the lab in {names}."]
    return []


def _put_others(
    submission: Submission, main: Program, programs: dict[Program, Entry], files: list[Entry]
) -> None:
    """Add the modules and data that lie in or below the main module's folder."""
    others = {
        program.folder + program.module_file: program.data
        for program in sorted(programs, key=lambda program: program.path.endswith(".py"))
        if not program.from_notebook
    }
    for file in files:
        if file.name.lower().endswith(DATA_SUFFIXES) and not is_program(file.name):
            with suppress(Unreadable):
                others[file.name] = _data(file, main, submission)
    for path, data in others.items():
        relative = safe_path(path.removeprefix(main.folder))
        if path.startswith(main.folder) and _KEEPABLE.fullmatch(relative):
            submission.files.setdefault(relative, data)
    kept = sum(map(len, submission.files.values()))
    limits.check_size("The code with its data", kept, limits.KEPT_BYTES)


def _data(file: Entry, main: Program, submission: Submission) -> bytes:
    try:
        return file.read(limits.DATA_BYTES)
    except Unreadable as error:
        if file.name.rpartition("/")[2].encode() in main.code:
            submission.attention.append(f"{error} {main.path} seems to need it.")
        raise


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    more = len(every) - _MOST_NAMED
    return ", ".join(every[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
