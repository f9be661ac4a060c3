"""From the entries that a layout gave to one student, to the files that are graded."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from grader.course.handins import choose, limits
from grader.course.handins.archives import is_archive
from grader.course.handins.entries import Entry
from grader.course.handins.gather import Gatherer, OversizedSubmission
from grader.course.handins.keeping import KEEPABLE, keep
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
from grader.course.handins.submission import Submission, Wanted, fingerprint, with_digest
from grader.records.notices import Notice, for_both, for_staff, for_student

_MOST_NAMED = 6


def assemble(
    submission: Submission, claims: list[Claim], wanted: Wanted, main_path: str | None = None
) -> Submission:
    """The submission with the claimed files in it, or else with why it cannot be graded.

    Every door reads work through here. `main_path` is a file that was named for checking.
    """
    claim_of: dict[Entry, Claim] = {}
    try:
        gatherer = Gatherer()
        claim_of = {file: claim for claim in claims for file in gatherer.files(claim.content)}
        return with_digest(_with_files(submission, claim_of, wanted, main_path))
    except (RefusedFile, OversizedSubmission) as error:
        ungradable = replace(submission, problem=str(error), download_name=claims[0].entry.name)
        return with_digest(replace(ungradable, files=_for_the_record(list(claim_of))))


def _with_files(
    submission: Submission, claim_of: dict[Entry, Claim], wanted: Wanted, main_path: str | None
) -> Submission:
    own = [file for file in claim_of if not is_provided(file.name, wanted)]
    entry_of, refusals = _read_modules(own, wanted, main_path)
    modules, refusals = list(entry_of), refusals[:_MOST_NAMED]
    asked_for = [module for module in modules if module.path == main_path]
    if refusals and not (asked_for if main_path else any(module.written for module in modules)):
        raise RefusedFile(" ".join(refusals))
    main = asked_for[0] if asked_for else _choose_main(modules, list(claim_of))
    refuse_if_empty(main)
    parts = choose.other_parts(main, modules)
    python = set(entry_of.values())
    kept = keep(main, parts, modules, [file for file in own if file not in python])
    return replace(
        submission,
        main=kept.main,
        parts=kept.parts,
        files=kept.files,
        download_name=claim_of[entry_of[main]].entry.name,
        notices=[
            *submission.notices,
            *conversion_notices(main),
            *(notice for refusal in refusals for notice in for_both("file-refused", refusal)),
            *_notices_on_choice(main, parts, modules),
            *_notices_on_course_files(
                [file for file in claim_of if is_provided(file.name, wanted)], wanted
            ),
            *kept.notices,
        ],
    )


def _read_modules(
    files: list[Entry], wanted: Wanted, main_path: str | None
) -> tuple[dict[PythonFile, Entry], list[str]]:
    """The files that are Python, and why any that might have been were not read."""
    modules, refusals, unlikely = {}, [], []
    for file in files:
        # An archive is still among the files only if it could not be opened. Reading it says why.
        if has_python_suffix(file.name) or is_archive(file) or file.name == main_path:
            try:
                modules[read_python(file, wanted)] = file
            except RefusedFile as error:
                refusals.append(str(error))
        elif may_be_misnamed_python(file.name):
            unlikely.append(file)
    written = {name for module in modules for name in module.written}
    for file in unlikely:
        try:
            module = read_python(file, wanted)
        except RefusedFile as error:
            if not written:  # otherwise it is far more likely to be data
                refusals.append(str(error))
            continue
        if module.written - written or (module.defined and not written):
            modules[module] = file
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
    if any(main.written & other.written for other in tied):
        names = _listed(module.path for module in [main, *tied])
        raise RefusedFile(f"Each of these files could be the lab, so none was graded: {names}.")
    return main


def _notices_on_choice(
    main: PythonFile, parts: list[PythonFile], modules: list[PythonFile]
) -> Iterator[Notice]:
    graded = [main, *parts]
    names = _listed(module.path for module in graded)
    was_graded = f"{names} were graded" if parts else f"{names} was graded"
    defining = [module for module in modules if module.defined]
    if not defining:
        text = f"{main.path} seems to define none of the lab's functions. Is it the wrong file?"
        yield for_staff("wrong-file", text)
    if rivals := choose.rivals(graded, modules):
        others = _listed(module.path for module in rivals)
        yield for_staff(
            "rival-file", f"{was_graded}, but there is other work on the lab in {others}."
        )
    if any(module not in graded for module in defining):
        yield for_student("file-chosen", f"Of the files handed in, {was_graded}.")


def _notices_on_course_files(copies: list[Entry], wanted: Wanted) -> Iterator[Notice]:
    if copies:
        names = _listed(file.name for file in copies)
        yield for_student(
            "course-file-used", f"The course's own files were used in place of {names}."
        )
    if changed := _listed(file.name for file in copies if _is_changed(file, wanted)):
        text = f"{changed} differs from the course's own, which was used in its place."
        yield from for_both("course-file-changed", text)


def _is_changed(copy: Entry, wanted: Wanted) -> bool:
    try:
        return fingerprint(copy.read(limits.KEPT_BYTES)) not in wanted.originals
    except RefusedFile:
        return False


def _for_the_record(files: list[Entry]) -> dict[str, bytes]:
    """As much as fits of work that cannot be graded, so that `history` can show it."""
    kept: dict[str, bytes] = {}
    room = limits.KEPT_BYTES
    by_path = {_without_dotted_folders(file.name): file for file in files}
    folders = {folder.as_posix() for path in by_path for folder in PurePosixPath(path).parents}
    for path, file in by_path.items():
        if KEEPABLE.fullmatch(path) and path.rpartition("/")[2].strip(".") and path not in folders:
            with suppress(RefusedFile, OversizedSubmission):
                kept[path] = file.read(room)
                room -= len(kept[path])
    return kept


def _without_dotted_folders(path: str) -> str:
    *folders, name = safe_path(path).split("/")
    return "/".join([*(folder.replace(".", "_") for folder in folders), name])


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    shown = ", ".join(every[:_MOST_NAMED])
    if len(every) > _MOST_NAMED:
        return f"{shown} and {len(every) - _MOST_NAMED} more"
    return shown
