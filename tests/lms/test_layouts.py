"""Whose each file is, in every layout, zipped and unpacked."""

import unicodedata

import pytest
from lms_data import (
    EIGHTY,
    PDF,
    RIGHT,
    STARTER,
    TESTER,
    WANTED,
    by_student,
    graded_text,
    read,
    told,
    write,
    zipped,
)

from grader.course.handins.layout import Layout, Owner, claim
from grader.course.handins.merge import merge
from grader.course.handins.read import read_sources
from grader.course.hooks import grader_layouts
from grader.errors import Fault


@pytest.fixture(params=["source.zip", "source"])
def lay_out(request, tmp_path):
    return lambda files: write(tmp_path / request.param, files)


@pytest.mark.parametrize(
    ("path", "layout", "student", "name"),
    [
        ("Inès Roy_7101_assignsubmission_file/a_b.py", "moodle", "7101", "Inès Roy"),
        ("Inès Roy_7101_assignsubmission_file_/a_b.py", "moodle", "7101", "Inès Roy"),
        ("Inès Roy_7101_assignsubmission_file_a_b.py", "moodle", "7101", "Inès Roy"),
        ("Participant_7101_assignsubmission_file/a_b.py", "moodle", "7101", ""),
        ("week 4/all/李明_7101_assignsubmission_file/code/a_b.py", "moodle", "7101", "李明"),
        ("royinès_3301_880011_a_b.py", "canvas", "3301", "royinès"),
        ("de_wit2_3301_880011_a_b-2.py", "canvas", "3301", "de_wit2"),
        ("r_3301_880011_a_b-0a1b2c3d-1111-2222-3333-0123456789ab.py", "canvas", "3301", "r"),
        ("LATE_anon_Qw7zz_880011_a_b.py", "canvas", "anon_Qw7zz", ""),
        ("Lab_4_iroy_attempt_2027-03-19-20-01-02_a_b.py", "blackboard", "iroy", ""),
        ("91-5500 - Inès Roy - Mar 19, 2027 801 PM/a_b.py", "brightspace", "91", "Inès Roy"),
        ("91-5500 - A - B - Mar 19, 2027 1101 AM - a_b.py", "brightspace", "91", "A - B"),
        ("lab4-submissions/lab4-iroy/src/a_b.py", "folders", "lab4-iroy", ""),
        ("iroy/src/a_b.py", "folders", "iroy", ""),
        ("a_b.py", "files", "a_b", ""),
    ],
)
def test_one_student(lay_out, path, layout, student, name):
    litter = {f"__MACOSX/{path}": b"\0\5", ".DS_Store": b"\0"}
    (found,) = read(lay_out({path: RIGHT, **litter}))
    assert (found.layout, found.student, found.name) == (layout, student, name)
    assert found.files == {"a_b.py": RIGHT.encode()}
    assert found.late == path.startswith("LATE")
    assert not told(found, "staff")


def test_names_from_a_mac_zip(tmp_path):
    name = unicodedata.normalize("NFD", "Inès").encode()
    placeholder = b"X" * len(name)
    data = zipped({f"{placeholder.decode()}_7101_assignsubmission_file/a.py": RIGHT})
    (tmp_path / "a.zip").write_bytes(data.replace(placeholder, name))
    assert read(tmp_path / "a.zip")[0].name == "Inès"


def test_canvas_resubmission_keeps_its_helper_importable(lay_out):
    first = {"roy_3301_880011_lab.py": EIGHTY, "roy_3301_880012_tools.py": "A = 1"}
    second = {
        "roy_3301_880090_lab-1.py": RIGHT,
        "roy_3301_880091_tools-1.py": "A = 2",
        "obi_3302_text.html": "<p>see my email</p>",
    }
    source = lay_out({"first.zip": zipped(first), "second.zip": zipped(second)})
    found = {submission.student: submission for submission in merge({}, read(source))}
    assert found["3301"].files == {"lab.py": RIGHT.encode(), "tools.py": b"A = 2"}
    assert "latest of 2" in told(found["3301"], "student")["latest-attempt"]
    assert "text.html" in found["3302"].problem


def test_dates_in_file_names_are_not_canvas_ids(lay_out):
    source = lay_out({"lab_2027_0319_roy.py": RIGHT, "lab_2027_0319_obi.py": RIGHT})
    assert set(by_student(source)) == {"lab_2027_0319_roy", "lab_2027_0319_obi"}


def test_blackboard_receipt_names_the_student_and_a_mangled_file(lay_out):
    receipt = "Nom: Inès Roy (i_roy)\n\nFichiers:\n\tOriginal: é.py\n\tFichier: x9f3.py\n"
    source = lay_out(
        {
            "Lab 4_i_roy_tentative_2027-03-19-20-01-02.txt": receipt,
            "x9f3.py": RIGHT,
            "Lab 4_tobi_tentative_2027-03-19-21-00-00.txt": "Nom: Tunde Obi (tobi)\n",
        }
    )
    found = by_student(source)
    assert set(found) == {"i_roy", "tobi"}
    assert (found["i_roy"].name, found["i_roy"].main) == ("Inès Roy", "é.py")
    assert found["i_roy"].submitted == "2027-03-19T20:01:02"
    assert found["tobi"].problem == "No file was handed in."


GRADESCOPE = """---
submission_11:
  :submitters:
  - :name: !binary |-
      SW7DqHMgUm95
    :sid: 00123
    :email: iroy@uni.test
  - :name: Tunde Obi
    :sid:
    :email: tobi@uni.test
  :created_at: 2027-03-19 20:01:02.500000000 -07:00
  :results:
    output: "unclosed
...
submission_12:
  :submitters:
  - :name: Mai Vu
    :sid: '00123'
  :created_at: 2027-03-20 01:00:00.000000000 Z
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_gradescope_groups_mistyped_ids_and_unlisted_folders(lay_out, newline):
    files = {f"assignment_5_export/submission_{n}/lab.py": RIGHT for n in (11, 12, 13)}
    files["assignment_5_export/submission_metadata.yml"] = GRADESCOPE.replace("\n", newline)
    found = by_student(lay_out(files))
    assert set(found) == {"00123 Inès Roy", "tobi@uni.test", "00123 Mai Vu", "submission_13"}
    assert found["tobi@uni.test"].submitted == "2027-03-19T20:01:02-07:00"
    assert told(found["tobi@uni.test"], "student") == {
        "group-work": "Handed in as a group: Inès Roy, Tunde Obi."
    }
    assert "shared-id" in told(found["00123 Mai Vu"], "staff")
    assert "owner-unknown" in told(found["submission_13"], "staff")


def test_a_mixed_folder(lay_out):
    found = by_student(
        lay_out(
            {
                "roy.py": "import tools\nfrom kit.sums import add\nimport obi, blank, vu.own\n"
                + RIGHT,
                "obi.py": EIGHTY + "open('gradebook.csv')",
                "tools.py": "import deeper",
                "deeper.py": "A = 1",
                "blank.py": "",
                "vu/__init__.py": "",
                "vu/own.py": "A = 2",
                "kit/sums.py": "add = sum",
                "kit/secret.csv": "x",
                "vu/valueOfInfo.py": RIGHT,
                "kay.zip": zipped({"lab/valueOfInfo.py": RIGHT}),
                "lund.pdf": PDF,
                "nets.py": "",
                "gradebook.csv": "Student,ID",
            }
        )
    )
    assert set(found) == {"roy", "obi", "vu", "kay", "lund", "blank"}
    assert set(found["roy"].files) == {"roy.py", "tools.py", "deeper.py", "kit/sums.py"}
    assert set(found["obi"].files) == {"obi.py"}
    assert graded_text(found["kay"]) == RIGHT
    assert "lund.pdf" in found["lund"].problem


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"week4/roy.py": RIGHT, "week4/obi.py": RIGHT}, {"roy", "obi"}),
        ({"week4/roy/lab.py": RIGHT, "week4/obi/essay.pdf": PDF}, {"roy", "obi"}),
        ({"week4/ann/lab.py": RIGHT, "week4/anna/lab.py": RIGHT}, {"ann", "anna"}),
        ({"a.zip": zipped({"b/roy.py": RIGHT, "b/obi.py": RIGHT})}, {"roy", "obi"}),
        ({"roy/valueOfInfo.py": STARTER, "roy/mine.py": RIGHT, "roy/t.py": TESTER}, {"roy"}),
        ({"roy/voi.py": RIGHT, "roy/voi_v2.py": EIGHTY}, {"roy"}),
        ({"roy/a.py": "def getEU(): x", "roy/b.py": "def normalize(): x"}, {"roy"}),
        (
            {
                "first.zip": zipped({"roy_3301_880011_a.py": RIGHT}),
                "second/obi_LATE_3302_880020_a.py": RIGHT,
            },
            {"3301", "3302"},
        ),
    ],
)
def test_a_wrapper_is_told_from_a_student(lay_out, files, students):
    assert set(by_student(lay_out(files))) == students


def test_one_students_folder_out_of_a_download(tmp_path):
    folder = write(tmp_path / "Inès Roy_7101_assignsubmission_file", {"lab.py": RIGHT})
    assert set(by_student(folder)) == {"7101"}


def test_a_named_file_brings_its_helper_and_no_neighbour(tmp_path):
    write(tmp_path, {"roy.py": "import tools, obi\n" + RIGHT, "tools.py": "A = 1", "obi.py": RIGHT})
    (found,) = read(tmp_path / "roy.py")
    assert set(found.files) == {"roy.py", "tools.py"}


def test_output_folders_inside_a_source_are_not_students(tmp_path):
    old = {f"old/{name}": "" for name in ("results.json", "grades.csv", "index.html", "reports/a")}
    write(tmp_path, {"roy.py": RIGHT, "runs/new/kept/obi.py": RIGHT, **old})
    assert set(by_student(tmp_path, skip=tmp_path / "runs/new")) == {"roy"}


def test_a_plugins_layout_comes_first(tmp_path):
    def claims(entries, wanted):
        return [claim(Owner(e.name[1:4]), e, e.name[5:]) for e in entries if e.name[0] == "@"]

    write(tmp_path, {"@007-lab.py": RIGHT, "roy.py": RIGHT})
    found = read_sources([tmp_path], WANTED, [Layout("ours", claims), *grader_layouts()], None)
    assert [(s.student, s.main) for s in found] == [("007", "lab.py"), ("roy", "roy.py")]


@pytest.mark.parametrize(
    ("name", "message"),
    [("missing", "does not exist"), ("cut.zip", "damaged"), ("empty", "no submissions")],
)
def test_a_bad_source_is_a_fault(tmp_path, name, message):
    write(tmp_path, {"cut.zip": zipped({"roy.py": RIGHT})[:-30], "empty/notes.csv": ""})
    with pytest.raises(Fault, match=message):
        read(tmp_path / name)
