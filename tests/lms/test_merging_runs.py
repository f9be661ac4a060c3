"""Runs into one folder accumulate, and nobody is replaced by somebody else."""

import shutil
from dataclasses import replace
from itertools import combinations

import pytest
from lms_course import as_stored
from lms_data import EIGHTY, PDF, RIGHT, STARTER, graded_text, read, told, write

from grader.course.handins.merge import merge
from grader.course.handins.submission import Submission

MOODLE = "Inès Roy_7101_assignsubmission_file/lab.py"


class Folder:
    """Keeps submissions as an output folder does."""

    def __init__(self):
        self.saved = {}

    def run(self, *sources):
        stored = {
            student: as_stored(Submission, replace(submission, files={}))
            for student, submission in self.saved.items()
        }
        self.saved = self.saved | {s.student: s for s in merge(stored, read(*sources))}
        return self.saved


@pytest.fixture
def folder():
    return Folder()


def test_loose_files_with_one_name_stay_apart(tmp_path, folder):
    write(tmp_path, {"a/lab.py": RIGHT, "b/lab.py": EIGHTY, "b/lab-2.py": STARTER})
    folder.run(tmp_path / "a")
    saved = folder.run(tmp_path / "b")
    texts = {student: graded_text(submission) for student, submission in saved.items()}
    assert texts == {"lab": RIGHT, "lab-2": STARTER, "lab-3": EIGHTY}
    assert "also called lab" in told(saved["lab-3"], "staff")["kept-apart"]
    assert folder.run(tmp_path / "b") == folder.run(tmp_path / "a") == saved


def test_a_file_and_a_subfolder_with_one_name_stay_apart(tmp_path, folder):
    assert len(folder.run(write(tmp_path, {"roy.py": RIGHT, "roy/lab.py": EIGHTY}))) == 2


def test_an_edited_file_replaces_itself_even_after_a_move(tmp_path, folder):
    first = folder.run(write(tmp_path / "a", {"roy.py": EIGHTY}))
    assert folder.run(shutil.copytree(tmp_path / "a", tmp_path / "copy")) == first
    folder.run((tmp_path / "a").rename(tmp_path / "moved"))
    saved = folder.run(write(tmp_path / "moved", {"roy.py": RIGHT}))
    assert list(saved) == ["roy"]
    assert (graded_text(saved["roy"]), saved["roy"].notices) == (RIGHT, [])


def test_a_killed_run_ends_the_same_whatever_it_had_stored(tmp_path):
    write(tmp_path, {"a/lab.py": RIGHT, "b/lab.py": RIGHT, "c/lab.py": EIGHTY})
    old, new = (write(tmp_path / f"{n}.zip", {MOODLE: t}) for n, t in enumerate((EIGHTY, RIGHT)))
    sources = [*(tmp_path / name for name in "abc"), old, new]
    whole = Folder().run(*sources)
    assert len(whole) == 4
    for size in range(5):
        for students in combinations(whole, size):
            killed = Folder()
            killed.saved = {student: whole[student] for student in students}
            assert killed.run(*sources) == whole


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("roy_3301_99000_lab.py", "roy_3301_100000_lab-1.py"),
        ("L_r_attempt_2027-03-19-09-00-00_lab.py", "L_r_attempt_2027-03-19-21-00-00_lab.py"),
        ("9-5 - R - Mar 19, 2027 1259 PM/lab.py", "9-5 - R - Mar 19, 2027 101 PM/lab.py"),
    ],
)
def test_the_latest_attempt_wins_in_any_order(tmp_path, first, second):
    old, new = (
        write(tmp_path / "o.zip", {first: EIGHTY}),
        write(tmp_path / "n.zip", {second: RIGHT}),
    )
    for runs in ([[old], [new], [old]], [[new, old]], [[new], [old], [old, new]]):
        folder = Folder()
        for sources in runs:
            (saved,) = folder.run(*sources).values()
        assert (graded_text(saved), told(saved, "staff")) == (RIGHT, {})
        assert "latest of 2 attempts" in told(saved, "student")["latest-attempt"]


def test_undated_downloads_are_flagged_and_an_old_one_does_not_come_back(tmp_path, folder):
    old, new = (
        write(tmp_path / "o.zip", {MOODLE: EIGHTY}),
        write(tmp_path / "n.zip", {MOODLE: RIGHT}),
    )
    folder.run(old)
    saved = folder.run(new)
    assert graded_text(saved["7101"]) == RIGHT
    assert "do not say which is newer" in told(saved["7101"], "staff")["attempt-order-unknown"]
    assert folder.run(old) == folder.run(new) == folder.run(old, new) == saved
    assert graded_text(folder.run(new, old)["7101"]) == EIGHTY


def test_an_unreadable_last_attempt_points_to_the_earlier_one(tmp_path, folder):
    files = {"roy_3301_88001_lab.py": RIGHT, "roy_LATE_3301_88002_lab.pdf": PDF}
    saved = folder.run(write(tmp_path, files))["3301"]
    assert saved.problem
    assert "an earlier one could" in told(saved, "staff")["earlier-attempt-readable"]
