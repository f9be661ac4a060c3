"""From each LMS's download to its upload, through the real command."""

import csv
import json
import zipfile

import pytest
from harness import BAYES, ROOT, VOI, grader, results_in
from lms_data import EIGHTY, PDF, RIGHT, notebook, rows_of, table, write, zipped
from lms_gradebooks import (
    CLASS,
    DEADLINE,
    KAY,
    LATE,
    LMS,
    OBI,
    ON_TIME,
    ROY,
    VU,
    WIT,
    comments_in,
    grades_in,
)

STRANGER = ROY._replace(first="Eva", last="Lund", login="elund", number=7199)


def grade(*arguments, exercise=VOI, status=0):
    """What the command said, on one line."""
    done = grader("grade", exercise, *arguments, status=status)
    return " ".join((done.stdout + done.stderr).split())


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("lms", LMS)
def test_a_class_a_late_batch_and_a_regrade(tmp_path, lms):
    download, export = LMS[lms]
    out, book, adjustments = tmp_path / "out", tmp_path / "export.csv", tmp_path / "adjust.csv"
    times = {}

    def run(name, work, grades, comments, *options):
        times.update({p: max(time, times.get(p, time)) for p, time, _ in work})
        book.write_bytes(table(export(grades, comments, times)).encode())
        source = write(tmp_path / name, download(work))
        said = grade(source, "--out", out, "--gradebook", book, "--column", "Lab 4", *options)
        return said, rows_of((out / "gradebook.csv").read_bytes())

    def id_of(person):
        return {"blackboard": person.login, "gradescope": person.sid}.get(lms, str(person.number))

    first = [
        (p, ON_TIME, w) for p, w in {ROY: RIGHT, OBI: EIGHTY, WIT: PDF, STRANGER: RIGHT}.items()
    ]
    said, rows = run("first.zip", first, {KAY: "EX"}, {})
    assert grades_in(rows) == {ROY: "25.00", OBI: "20.00"}
    assert "kept EX" in said and f"({id_of(STRANGER)}): It has no row" in said
    assert results_in(out)[id_of(WIT)]["score"] is None
    assert not any("Lab 3" in heading for heading in rows[0])
    exported = rows_of(book.read_bytes())
    assert [row[:2] for row in rows[-2:]] == [row[:2] for row in exported[-len(CLASS) :][:2]]
    assert len(rows) == (4 if lms in ("canvas", "gradescope") else 3)
    if lms in ("moodle", "blackboard"):
        assert "getValueOfInformationFull: 0 of 20" in comments_in(rows)[OBI]
    if lms in ("canvas", "gradescope"):
        assert results_in(out)[id_of(ROY)]["section"] == "A"

    # The upload has gone in, and the TA has changed one grade by hand.
    policy = ["--deadline", DEADLINE[0], "--timezone", DEADLINE[1], "--late-penalty", "2%/day"]
    late = [(VU, LATE, EIGHTY), (OBI, LATE, RIGHT)]
    grades, comments = grades_in(rows) | {ROY: "23", KAY: "EX"}, comments_in(rows)
    said, rows = run("late.zip", late, grades, comments, *policy)
    after_penalty = {OBI: "25.00", VU: "20.00"} if lms == "canvas" else {OBI: "24.00", VU: "19.00"}
    # Blackboard's row goes back only to correct our comment, and may not hold a blank.
    assert grades_in(rows) == after_penalty | ({ROY: "23.00"} if lms == "blackboard" else {})
    assert "The gradebook keeps 23.00" in (out / "index.html").read_text("utf-8")
    assert "kept 23.00" in said
    resubmitted = results_in(out)[id_of(OBI)]
    assert resubmitted["late"]
    assert any("replaced one that seems on time" in line for line in resubmitted["attention"])
    assert any("latest of 2 attempts" in line for line in resubmitted["warnings"])

    # An appeal is settled by running the first command again, which undoes nothing.
    text = (
        f"Student;Score;Comment;Extension\n{id_of(WIT)};62,5;Read on paper;\n{id_of(VU)};;;waived"
    )
    adjustments.write_text(text, encoding="utf-8-sig")
    grades, comments = grades | grades_in(rows), comments | comments_in(rows)
    _, rows = run("first.zip", first, grades, comments, "--adjustments", adjustments)
    assert grades | grades_in(rows) == grades | {WIT: "15.63", VU: "20.00"}
    assert grades_in(rows).keys() <= {WIT, VU, OBI}
    assert adjustments.read_text(encoding="utf-8-sig") == text
    report = (out / results_in(out)[id_of(WIT)]["report"]).read_bytes()
    assert b"Read on paper" in report

    assert [path.name for path in out.glob("feedback-*")] == (
        [f"feedback-{lms}.zip"] if lms in ("moodle", "canvas") else []
    )
    if lms == "moodle":
        pages = members(out / "feedback-moodle.zip")
        assert len(pages) == 5
        assert pages["Jan de Wit_7103_assignsubmission_file_/feedback.html"] == report


def test_canvas_feedback_is_the_students_own_kind_of_file(tmp_path):
    hostile = RIGHT + "\ndef getEU(a, b, c):\n    raise ValueError('x\\nboom()\\rboom()')\n"
    files = {
        "roy_3301_88001_lab-1.py": hostile,
        "obi_3302_88002_lab.ipynb": notebook(EIGHTY),
        "vu_3303_88003_lab.zip": zipped({"lab.py": RIGHT}),
    }
    grade(write(tmp_path / "all.zip", files), "--out", tmp_path / "out")
    returned = members(tmp_path / "out/feedback-canvas.zip")
    assert returned.keys() == files.keys()
    script = returned["roy_3301_88001_lab-1.py"].decode()
    assert (
        script.startswith(hostile)
        and "# getEU: 0 of 15." in script
        and "boom" in script[len(hostile) :]
    )
    assert all(line[:1] in ("", "#") for line in script[len(hostile) :].splitlines())
    assert (
        "Score: 80 of 100" in json.loads(returned["obi_3302_88002_lab.ipynb"])["cells"][0]["source"]
    )
    (tmp_path / "vu.zip").write_bytes(returned["vu_3303_88003_lab.zip"])
    assert members(tmp_path / "vu.zip").keys() == {"lab.py", "feedback.html"}


def test_survey_answers_stay_text(tmp_path):
    starter = (ROOT / "exercises/bayes_nets/starter.py").read_text(encoding="utf-8")
    answers = "\nNAME = 'Inès'\nHOW_MANY_HOURS_THIS_LAB_TOOK = 4.5\nSUGGESTIONS = '=1+1'\n"
    source = write(tmp_path / "class", {"roy.py": starter + answers})
    grade(source, "--out", tmp_path / "out", exercise=BAYES)
    with (tmp_path / "out/survey.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["NAME"], row["SUGGESTIONS"]) == ("roy", "Inès", "'=1+1")
    assert row["HOW_MANY_HOURS_THIS_LAB_TOOK"] == "4.5"


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--gradebook", table(LMS["canvas"][1]({}, {}, {})), "Lab 3 (603) Lab 4 (604)"),
        ("--adjustments", "student,score\nobi,5", "no submission is from the student obi"),
    ],
    ids=["column", "student"],
)
def test_a_bad_file_stops_the_run_before_grading(tmp_path, option, text, message):
    write(tmp_path, {"class/roy.py": RIGHT, "staff.csv": text})
    out = tmp_path / "out"
    assert message in grade(
        tmp_path / "class", "--out", out, option, tmp_path / "staff.csv", status=2
    )
    assert not (out / "results.json").exists()
