"""What the student and staff are told of a file that needs a newer Python."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.grading.feedback.versions import library, syntax
from grader.grading.feedback.versions.need import Need
from grader.grading.feedback.versions.strings import Strings
from grader.grading.feedback.wording import capitalised
from grader.grading.student_code import StudentCode
from grader.records.notices import Notice, for_staff, for_student
from grader.records.observations import Observation, Raised
from grader.records.outline import Place
from grader.records.settings import PythonVersion, Settings

_RUNNING = sys.version_info[:2]
_MOST_SHOWN = 5
_MOST_READ = 500_000  # characters, since this runs outside the limits on a student's time


class _Use(NamedTuple):
    place: Place
    version: PythonVersion
    what: str


def on_newer_python(
    settings: Settings, code: StudentCode, failures: Iterable[Observation]
) -> Iterator[Notice]:
    """This Python may be the one that grades, or a student's own, which is newer or older."""
    grading = settings.python_version
    first: dict[str, _Use] = {}
    for use in sorted([*_in_the_text(code), *_in_failures(failures)]):
        if use.version > min(grading, _RUNNING):
            first.setdefault(use.what, use)
    uses = sorted(first.values(), key=lambda use: use.version <= grading)
    for use in uses[:_MOST_SHOWN]:
        yield for_student("newer-python", f"{_sentence(use, code)} {_outcome(use, grading)}")
    if too_new := [use for use in uses if use.version > grading]:
        newest = max(too_new, key=lambda use: use.version)
        text = f"It was graded on Python {_shown(_RUNNING)}. {_sentence(newest, code)}"
        yield for_staff("newer-python", text)


def needs_in(text: str, own_modules: set[str]) -> Iterator[Need]:
    strings = Strings(text)
    yield from strings.needs
    yield from syntax.needs(strings.code)
    yield from library.needs(strings.code, own_modules)


def _in_the_text(code: StudentCode) -> Iterator[_Use]:
    texts = code.outline.texts
    own_modules = {file.removesuffix(".py").partition("/")[0] for file in texts}
    broken = {error.place.file for error in code.outline.syntax_errors}
    allowance = _MOST_READ
    for file, whole in texts.items():
        text = whole[:allowance]
        allowance -= len(text)
        first: dict[str, Need] = {}
        for need in sorted(needs_in(text, own_modules)):
            # A file that this Python compiled has no syntax that is too new for it.
            if not (need.is_syntax and need.version > _RUNNING and file not in broken):
                first.setdefault(need.what, need)
        for need in first.values():
            yield _Use(Place(file, text.count("\n", 0, need.at) + 1), need.version, need.what)


def _in_failures(failures: Iterable[Observation]) -> Iterator[_Use]:
    for failure in failures:
        missing = isinstance(failure.ending, Raised) and library.missing_method(failure.ending)
        if missing and failure.trace:
            yield _Use(failure.trace[-1], *missing)


def _sentence(use: _Use, code: StudentCode) -> str:
    place = capitalised(code.where(use.place))
    return f"{place} uses {use.what}, which needs Python {_shown(use.version)}."


def _outcome(use: _Use, grading: PythonVersion) -> str:
    if use.version <= grading:
        return f"Grading has {_shown(grading)}, but this check ran on {_shown(_RUNNING)}."
    if use.version <= _RUNNING:
        return f"It works here, but will fail in grading, on Python {_shown(grading)}. Change it."
    return f"Grading uses Python {_shown(grading)}, so write it another way."


def _shown(version: PythonVersion) -> str:
    return f"{version[0]}.{version[1]}"
