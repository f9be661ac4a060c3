"""Tar archives are read as zips are, and a class is told from one student's folder."""

import gzip
import io
import tarfile
import time
import zipfile

import pytest
from harness import VOI, grade, grader, replaced
from lms_data import EIGHTY, RIGHT, by_student, graded_text, read, write, zipped

from grader.course.handins import limits
from grader.errors import Fault


def tarred(files, compression="gz"):
    """`files` are pairs or a dict. A TarInfo stands for a member with no content."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            if isinstance(content, tarfile.TarInfo):
                content.name = name
                archive.addfile(content)
            else:
                data = content.encode() if isinstance(content, str) else content
                archive.addfile(header(name=name, size=len(data)), io.BytesIO(data))
    return out.getvalue()


def header(**fields):
    info = tarfile.TarInfo("member")
    for name, value in fields.items():
        setattr(info, name, value)
    return info


def hand_in(tmp_path, files):
    files = {f"roy/{name}": content for name, content in files.items()}
    return by_student(write(tmp_path, {**files, "obi/lab.py": RIGHT}))["roy"]


def test_a_class_with_archives_of_every_kind(tmp_path):
    draft = replaced(VOI, normalize=None)
    files = {
        "Lab4/ada/final.tar.gz": tarred({"./lab.py": RIGHT}),
        "Lab4/ada/draft.py": draft,
        "Lab4/bo.tar.xz": tarred({"work/lab.py": RIGHT}, "xz"),
        "Lab4/cy/final.7z": b"7z",
        "Lab4/cy/draft.py": draft,
        "Lab4/di.rar": b"Rar!",
    }
    write(tmp_path, {"class.tgz": tarred(files)})
    results = grade(VOI, tmp_path / "class.tgz", tmp_path / "out")
    scores = {name: result["score"] for name, result in results.items()}
    assert scores == {"ada": 100, "bo": 100, "cy": 90, "di": None}
    assert any("final.7z" in text and "as a .zip" in text for text in results["cy"]["attention"])
    assert "as a .zip" in results["di"]["problem"]


@pytest.mark.parametrize(
    ("suffix", "compression"),
    [
        (".tar", ""),
        (".TAR.GZ", "gz"),
        (".tgz", "gz"),
        (".tar.bz2", "bz2"),
        (".tar.xz", "xz"),
        (".tar (1).gz", "gz"),
        (".tar.gz", ""),
        (".zip", "gz"),
    ],
)
def test_a_tar_is_read_wherever_a_zip_is(tmp_path, suffix, compression):
    work = tarred({"é/lab.py": RIGHT, "é/._lab.py": b"\0"}, compression)
    files = {f"roy{suffix}": work, f"obi_3302_880011_a{suffix}": work}
    files["vu.zip"] = zipped({f"in{suffix}": work})
    write(tmp_path, {f"all{suffix}": tarred(files, compression)})
    found = by_student(tmp_path / f"all{suffix}")
    assert {name: graded_text(each) for name, each in found.items()} == dict.fromkeys(
        ["roy", "3302", "vu"], RIGHT
    )


def test_the_last_of_a_name_counts_and_a_link_to_itself_does_not(tmp_path):
    again = header(type=tarfile.LNKTYPE, linkname="lab.py")
    archive = tarred([("lab.py", EIGHTY), ("lab.py", RIGHT), ("lab.py", again)])
    assert graded_text(hand_in(tmp_path, {"a.tgz": archive})) == RIGHT


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_links_are_not_followed(tmp_path, kind):
    target = header(type=kind, linkname=str(tmp_path / "obi/lab.py"))
    assert "not opened" in hand_in(tmp_path, {"a.tgz": tarred({"lab.py": target})}).problem


def test_paths_cannot_lead_out(tmp_path):
    found = hand_in(tmp_path, {"a.tgz": tarred({"../../lab.py": RIGHT, "/tools.py": "A = 1"})})
    assert set(found.files) == {"lab.py", "tools.py"}
    assert {path.name for path in tmp_path.rglob("*.*")} == {"a.tgz", "lab.py"}


def bomb(**fields):
    zeros = gzip.compress(bytes(10 * limits.MB))
    return gzip.compress(header(size=10_000 * limits.MB, **fields).tobuf()) + zeros * 1000


def nested(depth):
    return tarred({"in.tgz": nested(depth - 1)} if depth else {"lab.py": RIGHT})


TWO = tarred({"notes.txt": "x", "lab.py": RIGHT}, "")


@pytest.mark.parametrize(
    ("archive", "problem"),
    [
        (bomb, "unpacks to over 200 MB"),
        (lambda: bomb(type=tarfile.GNUTYPE_LONGNAME), "damaged"),
        (lambda: tarred({"a": header(pax_headers={"comment": "1" * 200_000})}), "damaged"),
        (lambda: tarred({"lab.py": "#" * (limits.MODULE_BYTES + 1)}), "limit of 2 MB"),
        (lambda: nested(3), "nested more than 3"),
        (lambda: TWO[:1024], "damaged"),
        (lambda: TWO[:1600], "damaged"),
        (lambda: TWO[:1024] + b"?" + TWO[1025:], "damaged"),
        (lambda: gzip.compress(TWO)[:-8] + bytes(8), "damaged"),
        (lambda: b"", "damaged"),
        (lambda: b"Rar!\x1a\x07\0", "as a .zip"),
    ],
)
def test_a_bad_tar_costs_one_submission_and_little_time(tmp_path, archive, problem):
    files = {"a.tar.gz": archive()}
    start = time.process_time()
    assert problem in hand_in(tmp_path, files).problem
    assert time.process_time() - start < 2


def test_what_many_tars_unpack_to_is_added_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "READ_BYTES", limits.MB)
    files = {f"{n}.tgz": tarred({"film.avi": bytes(600_000)}) for n in range(2)}
    assert "submission unpacks to over 1 MB" in hand_in(tmp_path, files).problem


def test_a_tars_entries_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 10)
    archive = tarred({f".hidden/{n}": "" for n in range(11)})
    assert "more than 10 files" in hand_in(tmp_path, {"a.tgz": archive}).problem


def test_a_source_that_cannot_be_opened_says_what_to_do(tmp_path):
    write(tmp_path, {"class.7z": b"7z", "class.tgz": bomb()})
    done = grader("grade", VOI, tmp_path / "class.7z", "--out", tmp_path / "out", status=2)
    assert "Unpack it" in done.stderr
    with pytest.raises(Fault, match=r"over 2\d\d MB.*unpack it"):
        read(tmp_path / "class.tgz")


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("Lab4/{}.py", ["lab4_7101", "lab4_7102", "lab4_7103"]),
        ("Lab4/{}/valueOfInfo.py", ["hw4-50123", "hw4-50124"]),
        ("Lab4/Lab4/{}.py", ["valueOfInfo_7101", "valueOfInfo_7102_v2"]),
        ("Lab4/{}.py", ["cs1800_lab4_roy", "cs1800_lab4_obi"]),
        ("Lab4/{}.py", ["student1", "student2"]),
        ("Lab4/{}.py", ["01", "02"]),
        ("Lab4/{}.py", ["1001", "1002"]),
        ("Lab4/{}.py", ["s0001", "s0002"]),
        ("Lab4/{}/lab.py", ["student_1001", "student_1002"]),
        ("Lab4/{}.py", [f"lab_{n}" for n in range(1001, 1013)]),
    ],
)
def test_a_class_inside_one_folder(tmp_path, pattern, names):
    source = write(tmp_path / "a.zip", {pattern.format(name): RIGHT for name in names})
    assert set(by_student(source)) == set(names)


@pytest.mark.parametrize("pattern", ["roy/{}.py", "roy/{}/lab.py"])
@pytest.mark.parametrize(
    "names",
    [
        ["lab4_1", "lab4_2", "lab4_3"],
        ["part1", "part2"],
        ["partA", "partB"],
        ["q1a", "q1b"],
        ["voi_v1", "voi_v2"],
        ["attempt1", "attempt2"],
        ["valueOfInfo (1)", "valueOfInfo (2)"],
        ["lab_0319", "lab_0320"],
        ["lab_20270319", "lab_20270320"],
        ["lab_2027-03-19", "lab_2027-03-20"],
        ["lab4_7101_part1", "lab4_7101_part2"],
    ],
)
def test_one_students_parts_and_versions_stay_together(tmp_path, pattern, names):
    files = {pattern.format(name): f"{RIGHT}# {name}" for name in names}
    assert set(by_student(write(tmp_path / "a.zip", files))) == {"roy"}


def test_canvas_feedback_on_a_tar_is_a_tar(tmp_path):
    name = "roy_3301_880011_lab.tar.gz"
    grade(VOI, write(tmp_path / "a.zip", {name: tarred({"lab.py": RIGHT})}), tmp_path / "out")
    with zipfile.ZipFile(tmp_path / "out/feedback-canvas.zip") as feedback:
        returned = io.BytesIO(feedback.read(name))
    with tarfile.open(fileobj=returned, mode="r:gz") as archive:
        assert archive.getnames() == ["lab.py", "feedback.html"]
