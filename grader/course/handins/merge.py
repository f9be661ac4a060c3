"""Decides which newly read submissions belong to students whom the output folder already has."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from grader.course.handins.attempts import latest
from grader.course.handins.submission import Submission
from grader.records.cells import is_notebook
from grader.records.notices import for_staff

_Identity = tuple[str, str, str]  # the layout, the folder that it lay in, and the id as read


def merge(stored: Mapping[str, Submission], new: list[Submission]) -> list[Submission]:
    """The submissions to save, under their final ids. Anyone not returned stays as stored."""
    people = _by_identity(new)
    known = _recognised(stored, people)
    ids = _Ids(stored, new)
    merged = []
    for identity, attempts in people.items():
        before = known.get(identity)
        if before:
            attempts = [_as_first_stored(attempt, before) for attempt in attempts]
        if attempts[0].from_lms:
            chosen = latest(before, attempts)
        else:
            chosen = _with_lasting_origin(attempts[-1], before)
        if chosen:
            student = before.student if before else ids.take(chosen.student)
            merged.append(_named(chosen, student))
    return merged


def students_among(saved: Mapping[str, Submission], new: list[Submission]) -> set[str]:
    """Whose work was read, once it is merged into `saved`. An older attempt counts too."""
    people = _by_identity(new)
    known = _recognised(saved, people)
    return {known[identity].student for identity in people if identity in known}


def _by_identity(submissions: list[Submission]) -> dict[_Identity, list[Submission]]:
    people: dict[_Identity, list[Submission]] = defaultdict(list)
    for submission in submissions:
        people[_identity(submission)].append(submission)
    return people


def _as_first_stored(read: Submission, before: Submission) -> Submission:
    """Work that labgrader 0.1.0 stored in another form is no new attempt when it is read again."""
    is_as_migrated = before.first_digest == before.digest
    if read.digest == before.digest:
        return read if is_as_migrated else replace(read, first_digest=before.first_digest)
    if is_as_migrated and _may_be_the_same_attempt(read, before):
        return replace(read, first_digest=before.digest)
    return read


def _may_be_the_same_attempt(read: Submission, before: Submission) -> bool:
    """0.1.0 kept a notebook as plain code, fewer files beside it, and none of ungradable work."""
    if read.order != before.order:
        return False
    if read.problem and read.problem == before.problem:
        return True
    if read.order is None and read.origin != before.origin:
        return False
    main = read.files.get(read.main, b"").decode(errors="replace")
    return bool(before.problem) or len(read.files) > 1 or is_notebook(main)


def _identity(submission: Submission) -> _Identity:
    """An LMS's id means one person anywhere. A file's name does so only within its folder."""
    place = "" if submission.from_lms else os.path.dirname(submission.origin)
    return submission.layout, place, submission.read_as


def _recognised(
    stored: Mapping[str, Submission], people: Mapping[_Identity, list[Submission]]
) -> dict[_Identity, Submission]:
    """The stored submission of each person: by identity, or else by name and content."""
    known = {_identity(submission): submission for submission in stored.values()}
    elsewhere: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    for identity, submission in sorted(known.items(), reverse=True):
        if identity not in people and not submission.from_lms:
            elsewhere[submission.read_as, submission.digest].append(submission)
    for identity, (*_, submission) in people.items():
        copies = elsewhere.get((submission.read_as, submission.digest))
        if copies and identity not in known and not submission.from_lms:
            known[identity] = copies.pop()
    return known


def _with_lasting_origin(now: Submission, before: Submission | None) -> Submission:
    """Work that was moved takes its new origin. Work that was copied keeps the old one.

    The original is still there after a copy, and an edit to it must replace this student's work.
    """
    if before and _identity(before) != _identity(now) and _still_there(before.origin):
        return replace(now, origin=before.origin)
    return now


def _still_there(origin: str) -> bool:
    """Work inside an archive counts as there while the archive is."""
    return os.path.exists(origin) or any(map(os.path.isfile, Path(origin).parents))


class _Ids:
    """Hands out unused ids, and never one that somebody else in the run came with."""

    def __init__(self, stored: Mapping[str, Submission], new: list[Submission]) -> None:
        self._used = set(stored)
        self._reserved = {submission.student for submission in new}
        self._numbers: dict[str, count[int]] = defaultdict(lambda: count(2))

    def take(self, wish: str) -> str:
        student = wish
        while student in self._used or (student != wish and student in self._reserved):
            student = f"{wish}-{next(self._numbers[wish])}"
        self._used.add(student)
        return student


def _named(submission: Submission, student: str) -> Submission:
    if student == submission.student:
        return submission
    clash = for_staff(
        "kept-apart",
        f"Another submission is also called {submission.student}, so this one, from "
        f"{submission.origin}, is kept apart as {student}. Are they one student or two?",
    )
    return replace(submission, student=student, notices=[*submission.notices, clash])
