"""From the entries that a layout gave to one student, to the files that are graded."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from grader.course.handins import choose, limits
from grader.course.handins.entries import Entry
from grader.course.handins.gather import Gatherer, OversizedSubmission
from grader.course.handins.layout import Claim
from grader.course.handins.limits import RefusedFile
from grader.course.handins.python_files import (
    PythonFile,
    conversion_notices,
    has_python_suffix,
    is_provided,
    may_be_misnamed_python,
    read_python,
    refuse_if_empty,
    safe_path,
)
from grader.course.handins.submission import Submission, Wanted, with_digest
from grader.course.handins.zips import is_zip
from grader.records.notices import Notice, for_staff, for_student

DATA_SUFFIXES = (".csv", ".tsv", ".json", ".txt", ".dat", ".toml", ".yaml", ".yml", ".npy")
# No dots in folders, so that a folder never shares its name with a file.
_KEEPABLE = re.compile(r"([^./]{1,60}/){0,8}[^/]{1,60}")
_MOST_NAMED = 6


def assemble(submission: Submission, claims: list[Claim], wanted: Wanted) -> Submission:
    """The submission with the claimed files in it, or else with why it cannot be graded."""
    try:
        return with_digest(_with_files(submission, claims, wanted))
    except (RefusedFile, OversizedSubmission) as error:
        ungradable = replace(submission, problem=str(error), download_name=claims[0].entry.name)
        return with_digest(ungradable)


def _with_files(submission: Submission, claims: list[Claim], wanted: Wanted) -> Submission:
    gatherer = Gatherer()
    claim_of = {file: claim for claim in claims for file in gatherer.files(claim.content)}
    own = [file for file in claim_of if not is_provided(file.name, wanted)]
    entry_of, refusals = _read_modules(own, wanted)
    modules, refusals = list(entry_of), refusals[:_MOST_NAMED]
    if refusals and not any(module.written for module in modules):
        raise RefusedFile(" ".join(refusals))
    main = _choose_main(modules, list(claim_of))
    refuse_if_empty(main)
    data, data_notices = _read_data(own, main)
    course_files = [file.name for file in claim_of if is_provided(file.name, wanted)]
    return replace(
        submission,
        main=main.module_file,
        files=_kept_files(main, modules, data),
        download_name=claim_of[entry_of[main]].entry.name,
        notices=[
            *submission.notices,
            *conversion_notices(main),
            *(for_staff("file-refused", refusal) for refusal in refusals),
            *_notices_on_choice(main, modules, course_files),
            *data_notices,
        ],
    )


def _read_modules(files: list[Entry], wanted: Wanted) -> tuple[dict[PythonFile, Entry], list[str]]:
    """The files that are Python, and why any that might have been were not read."""
    modules, refusals = {}, []
    for file in files:
        # A zip is still among the files only if it could not be opened. Reading it says why.
        if has_python_suffix(file.name) or is_zip(file):
            try:
                modules[read_python(file, wanted)] = file
            except RefusedFile as error:
                refusals.append(str(error))
    if any(module.written for module in modules):
        return modules, refusals
    for file in files:
        if may_be_misnamed_python(file.name) and not has_python_suffix(file.name):
            try:
                if (module := read_python(file, wanted)).defined:
                    modules[module] = file
            except RefusedFile as error:
                refusals.append(str(error))
    return modules, refusals


def _choose_main(modules: list[PythonFile], files: list[Entry]) -> PythonFile:
    if not files:
        raise RefusedFile("No file was handed in.")
    handed_in = _listed(file.name for file in files)
    if not modules:
        raise RefusedFile(f"There is no Python file to grade among those handed in: {handed_in}.")
    if len(files) > 1 and not any(module.defined for module in modules):
        raise RefusedFile(f"None of these files defines the lab's functions: {handed_in}.")
    main, *tied = choose.best(modules)
    if tied and main.written:
        names = _listed(module.path for module in [main, *tied])
        raise RefusedFile(f"Each of these files could be the lab, so none was graded: {names}.")
    return main


def _notices_on_choice(
    main: PythonFile, modules: list[PythonFile], course_files: list[str]
) -> Iterator[Notice]:
    defining = [module for module in modules if module.defined]
    if not defining:
        text = f"{main.path} seems to define none of the lab's functions. Is it the wrong file?"
        yield for_staff("wrong-file", text)
    elif rivals := choose.rivals(main, modules):
        names = _listed(module.path for module in rivals)
        text = f"{main.path} was graded, but there is other work on the lab in {names}."
        yield for_staff("rival-file", text)
    if len(defining) > 1:
        yield for_student("file-chosen", f"Of the files handed in, {main.path} was graded.")
    if course_files:
        text = f"The course's own files were used in place of {_listed(course_files)}."
        yield for_student("course-file-used", text)


def _read_data(files: list[Entry], main: PythonFile) -> tuple[dict[str, bytes], list[Notice]]:
    """The data files by path, and a notice for each that is left out though the code names it."""
    data, notices = {}, []
    for file in files:
        if not file.name.lower().endswith(DATA_SUFFIXES) or has_python_suffix(file.name):
            continue
        try:
            data[file.name] = file.read(limits.DATA_BYTES)
        except RefusedFile as error:
            if file.name.rpartition("/")[2].encode() in main.code:
                notices.append(for_staff("data-left-out", f"{error} {main.path} seems to need it."))
    return data, notices


def _kept_files(
    main: PythonFile, modules: list[PythonFile], data: dict[str, bytes]
) -> dict[str, bytes]:
    """The main module, with the modules and data that lie in or below its folder."""
    # A real tools.py comes last, so that it wins over a tools.py.txt.
    helpers = {
        module.folder + module.module_file: module.data
        for module in sorted(modules, key=lambda module: module.path.endswith(".py"))
        if not module.from_notebook
    }
    kept = {main.module_file: main.data}
    for path, content in (helpers | data).items():
        relative = safe_path(path.removeprefix(main.folder))
        if path.startswith(main.folder) and _KEEPABLE.fullmatch(relative):
            kept.setdefault(relative, content)
    limits.check_size("The code with its data", sum(map(len, kept.values())), limits.KEPT_BYTES)
    return kept


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    shown = ", ".join(every[:_MOST_NAMED])
    if len(every) > _MOST_NAMED:
        return f"{shown} and {len(every) - _MOST_NAMED} more"
    return shown
