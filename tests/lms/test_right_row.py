"""Each grade and each report reaches its owner, and an upload changes nothing else."""

from datetime import date, datetime

import pytest
from lms_course import WORK, Course, kinds_in
from lms_data import RIGHT, read, rows_of, table, workbook, write
from lms_gradebooks import DEADLINE, LATE, LMS, ON_TIME, ROY, moodle_export
from lms_small import FULL, MOST, SmallCourse

from grader.doors.pages.hours import hours_in
from grader.errors import Fault

PENALTY = ("--deadline", DEADLINE[0], "--timezone", DEADLINE[1], "--late-penalty", "10%/day")
FRIDAY, MONDAY = "Friday, 19 March 2027, 8:01 PM", "Monday, 22 March 2027, 3:00 PM"
CANVAS = "Student,ID,Section,Lab (7)\n    Points Possible,,,100.00\n"


@pytest.fixture
def small(tmp_path):
    return SmallCourse(tmp_path)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def worksheet(*people):
    """Each person is a number, a name, and the cells that are not the usual ones."""
    usual = {"Status": "Submitted", "Due date": "", "Group": "", "Grade": ""}
    usual |= {"Maximum grade": "100.00", "Last modified (submission)": FRIDAY}
    usual |= {"Last modified (grade)": "-", "Feedback comments": ""}
    rows = [[f"Participant {n}", name, *(usual | cells).values()] for n, name, cells in people]
    return [["Identifier", "Full name", *usual], *rows]


def moodle(**work):
    return {f"{name}_assignsubmission_file/lab.py": text for name, text in work.items()}


def test_each_moodle_team_gets_its_own_feedback(small):
    teams = {13: "Wrens", 52: "Wrens", 53: "Stoats"}
    book = worksheet(*((n, f"Pupil {'abc'[n % 3]}", {"Group": g}) for n, g in teams.items()))
    small.run(files=moodle(Wrens_12=FULL, Stoats_13=MOST), book=book)
    assert list(small.uploaded("Identifier", "Grade").values()) == ["100.00", "100.00", "95.00"]
    assert "same number as" in small.said
    for _ in range(2):
        pages = {name.split("_")[1]: page for name, page in small.feedback("moodle")}
        assert pages == {n: small.text(f"reports/{n}.html") for n in ("12", "13")}
        small.run()


def test_a_team_with_a_like_name_stays_blank(small):
    book = worksheet((1, "Ada Fenn", {"Group": "Set 2.21"}), (2, "Bo Gray", {"Group": "Set 22.1"}))
    small.run(files=moodle(**{"Set 2.21_9": FULL}), book=book)
    assert small.uploaded("Full name", "Grade") == {"Ada Fenn": "100.00"}
    # The worksheet dates Bo's work, so it is the download that lacks it.
    assert 'Bo Gray <span class="tag">has work in the LMS' in small.text("index.html")


@pytest.mark.parametrize(
    ("folder", "own", "other", "filled"),
    [
        ("A+_9", "A+", "A", ["1"]),
        ("Équipe_9", "Équipe", "Equipe", ["1"]),
        ("Set 1-2_9", "Set 1-2", "Set 1.2", ["1"]),
        ("🦉_9", "🦉", "🐝", ["1"]),
        ("Bos lot_9", "Bo's_lot", "Other", ["1"]),
        ("Set 12_9", "Set 1/2", "Set 12", []),  # both would have this folder's name
        ("Fenn Ada fans_1", "Wrens", "Other", []),  # the number is a group's
        ("Wrens-Ada Fenn_1", "Wrens", "Wrens", ["1"]),  # an older site's copy for one member
    ],
)
def test_teams_are_told_apart(course, folder, own, other, filled):
    book = worksheet((1, "Ada Fenn", {"Group": own}), (2, "Bo Gray", {"Group": other}))
    course.download(moodle(**{folder: RIGHT})).run(book)
    assert [row[0].split()[1] for row in rows_of(course.upload)[1:]] == filled


def test_a_linked_row_gets_one_report(small):
    book = worksheet((1, "Ada Fenn", {}), (2, "Bo Gray", {}))
    links = small.file("links.csv", "student,gradebook id\n1,1\n1,2\n")
    files = moodle(**{"Ada Fenn_1": FULL, "Bo Gray_2": MOST})
    small.run("--adjustments", links, files=files, book=book)
    adas = small.text("reports/1.html")
    assert [(n.split("_")[1], page) for n, page in small.feedback("moodle")] == [
        ("1", adas),
        ("2", adas),
    ]
    links.write_text("student,gradebook id\n")
    assert ("2", adas) not in [
        (n.split("_")[1], page) for n, page in small.run().feedback("moodle")
    ]
    assert [name for name, _ in small.run(book=book).feedback("moodle")] == [
        f"{who}_assignsubmission_file_/feedback.html" for who in ("Ada Fenn_1", "Bo Gray_2")
    ]


def test_a_moodle_due_date_is_that_students_deadline(small):
    dues = ["Friday, 26 March 2027, 11:59 PM", "Sunday, 21 March 2027, 11:59 PM", FRIDAY, "", "?"]
    people = [
        (n, f"Ada {'vwxyz'[n - 1] * 5}", {"Due date": due, "Last modified (submission)": MONDAY})
        for n, due in enumerate(dues, 1)
    ]
    files = moodle(**{f"{name}_{n}": FULL for n, name, _ in people})
    small.run(*PENALTY, files=files, book=worksheet(*people))
    assert small.scores == small.run().scores == {"1": 100, "2": 90, "3": 70, "4": 70, "5": 100}
    assert (small.kinds("1"), small.kinds("5")) == (["lms-due-date"], ["late", "lms-extension"])


def test_a_grade_that_moodle_rounds_is_still_ours(small):
    def run(grade, *options):
        book = worksheet((1, "Ada Fenn", {"Grade": grade, "Maximum grade": "10"}))
        small.run(*options, files=moodle(**{"Ada Fenn_1": MOST}), book=book)
        return small.uploaded("Full name", "Grade")

    assert run("") == run("10") == {"Ada Fenn": "9.50"}
    assert "kept" not in small.said
    # Our 9.50 shows as 10, so a true 10 must still be sent.
    raised = small.file("appeal.csv", "student,score\n1,100\n")
    assert run("10", "--adjustments", raised) == {"Ada Fenn": "10.00"}
    assert run("8") == {} and "kept 8.00" in small.said


def test_a_near_grade_is_a_persons_where_moodle_shows_decimals(course):
    course.download(LMS["moodle"][0](WORK)).run(moodle_export({}, {}, {}), "student,score\n7101,98")
    assert course.grades[ROY] == "24.50"
    assert ROY not in course.run(moodle_export({ROY: "25.00"}, {}, {})).grades
    assert kinds_in(course.results["7101"]) == ["grade-kept"]


def test_an_old_export_does_not_hide_a_change_back(course):
    download, export = LMS["canvas"]
    course.download(download(WORK)).run(export({}, {}, {}))
    fresh = export({ROY: "25.00"}, {}, {})
    assert ROY not in course.run(fresh).grades
    assert course.run(fresh, "student,score\n7101,40").grades[ROY] == "10.00"
    assert course.run(fresh, "student,score\n").grades[ROY] == "25.00"


def test_a_persons_comment_is_not_sent_back_without_need(course):
    course.download(LMS["moodle"][0](WORK[:1])).run(moodle_export({}, {ROY: "See me"}, {}))
    assert course.grades == {ROY: "25.00"} and b"comments" not in course.upload


def test_canvas_files_handed_in_together_are_one_attempt(small):
    part = FULL.replace("def square", "def unused")
    files = {
        "fennada_3301_880021_lab-2.py": FULL,
        "fennada_3301_880022_lab-1.py": part,
        "graybo_3302_880031_lab.py": FULL + "TWO = int(open('n-1.csv').read())\n",
        "graybo_3302_880034_n-1.csv": "2",
        "graybo_3302_880032_plot-1.png": b"1",
        "graybo_3302_880033_plot-2.png": b"2",
    }
    assert small.run(files=files).scores == {"3301": 100, "3302": 100}
    assert "attempts" not in small.text("results.json") and not small.results["3302"]["warnings"]


def test_a_canvas_upload_starts_with_its_first_heading(small):
    book = (
        "LastName,FirstName,ID,Section,Lab (7)\n    Points Possible,,,,100.00\nFenn,Zoë,3301,A,\n"
    )
    small.run(files={"fennzoë_3301_880011_lab.py": FULL}, book=book.encode("utf-8-sig"))
    assert (small.out / "gradebook.csv").read_bytes().startswith(b"LastName,")
    assert small.uploaded("FirstName", "Lab (7)")["Zoë"] == "100.00"


def test_a_number_in_a_canvas_groups_name_is_no_user(small):
    files = {"21_3301_880011_lab.py": FULL, "set_41_3302_880012_lab.py": MOST}
    book = CANVAS + "Ada Fenn,3301,A,\nBo Gray,3302,A,\nCy Hart,21,A,\nDi Ives,41,A,\n"
    uploaded = small.run(files=files, book=book).uploaded("ID", "Lab (7)")
    assert uploaded == {"": "100.00", "3301": "100.00", "3302": "95.00"}


def test_numbers_around_canvas_ids(tmp_path):
    names = {
        "3301": "fennada_3301_880011_lab.py",
        "3302": "set_2027_3302_880012_lab.py",
        "3303": "hartcy_3303_880013_900111222_lab.py",
        "3304": "10_200_LATE_3304_880014_2027_0319_lab.py",
        "3305": "ivesdi_3305_880015_late_12_345_lab.py",
        "33060": "set_101_33060_880016_lab.py",
    }
    found = read(write(tmp_path / "all.zip", dict.fromkeys(names.values(), RIGHT)))
    assert {each.student: each.download_name for each in found} == names
    assert [each.student for each in found if each.late] == ["3304"]


def test_an_anonymous_canvas_assignment_must_be_posted_first(small):
    small.run(files={"anon_Ab3xY_880011_lab.py": FULL}, book=CANVAS + "Ada Fenn,3301,A,N/A\n")
    assert "Post them first" in small.said
    assert "gradebook id" not in small.said and "kept N/A" not in small.said


@pytest.mark.parametrize("notes", ["Grading Notes", "Marking Notes"])
def test_blackboards_placeholders_are_filled(small, notes):
    cells = ["Needs Marking", "Needs Grading(40.00)", "In Progress (2)", "", "Exempt"]
    column = "Lab [Total Pts: 100 Score] |55"
    header = ["Username", column, notes, "Notes Format", "Feedback to Learner", "Feedback Format"]
    book = [header, *([f"u{n}", cell, "", "", "", ""] for n, cell in enumerate(cells))]
    files = {f"Lab_u{n}_attempt_2027-03-19-20-01-02_lab.py": MOST for n in range(5)}
    small.run(files=files, book=book)
    assert small.uploaded("Username", column) == {f"u{n}": "95.00" for n in range(4)}
    assert "square: 0 of 5" in small.uploaded("Username", "Feedback to Learner")["u1"]
    assert notes in small.text("gradebook.csv")


GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in1,Jörg Fenn,jf@uni.test,Abgegeben,,"10,00",Ja,"Freitag, 19. März 2027, 20:01",-,
Teilnehmer/in2,Bo Gray,bg@uni.test,Abgegeben - 15 Stunden zu spät,,"10,00",Ja,\
"Samstag, 20. März 2027, 15:00",-,
Teilnehmer/in3,Cy Hart,ch@uni.test,"Abgegeben - Verlängert bis: Montag, 22. März 2027, 12:00",,\
"10,00",Ja,"Samstag, 20. März 2027, 15:00",-,
Teilnehmer/in4,Di Ives,di@uni.test,Keine Abgabe,"7,50","10,00",Ja,-,-,
"""


@pytest.mark.parametrize("dash", [" - ", " \u2013 "])
def test_a_german_worksheet_saved_by_excel(small, dash):
    files = moodle(**{"Jörg Fenn_1": MOST, "Bo Gray_2": FULL, "Cy Hart_3": FULL})
    small.run(*PENALTY, files=files, book=GERMAN.replace(" - ", dash).encode("cp1252"))
    assert small.uploaded("ID", "Bewertung") == {
        "Teilnehmer/in1": "9.50",
        "Teilnehmer/in2": "9.00",
        "Teilnehmer/in3": "10.00",
    }
    assert set(small.uploaded("ID", "Zuletzt geändert (Bewertung)").values()) == {"-"}
    assert "Score: 95" in small.uploaded("ID", "Feedback als Kommentar")["Teilnehmer/in1"]


DAY = "vendredi 19 mars 2027, 20:01"


@pytest.mark.parametrize("saved", [table, workbook])
@pytest.mark.parametrize(
    ("folder", "before", "after", "other"),
    [
        ("Ada Fenn_1", ["Ada Fenn", "Remis"], ["Oui", DAY, "-", ""], ["Bo Gray", "Rien"]),
        ("Participant_1", ["Remis"], ["Oui", DAY, "-", ""], ["Rien"]),
        (
            "Ada Fenn_1",
            ["Ada Fenn", "77", "Maths", "Remis"],
            ["Oui", DAY, "12", "-", ""],
            ["Bo Gray", "78", "Maths", "Rien"],
        ),
        (
            "Lot 1_2",
            ["Ada Fenn", "Remis", "Lot 1"],
            ["Oui", DAY, "-", ""],
            ["Bo Gray", "Rien", "Lot 2"],
        ),
        (
            "Ada Fenn_1",
            ["Ada Fenn", "Remis", ""],
            ["À noter", "Oui", DAY, DAY, ""],
            ["Bo Gray", "Rien", "M. Roux"],
        ),
        (
            "Geais_2",
            ["Ada Fenn", "Remis", "", DAY.replace("20:01", "20:00"), "", "Geais"],
            ["Oui", DAY, "-", ""],
            ["Bo Gray", "Rien", "", DAY, "", "Pies"],
        ),
        (
            "山田 花_1",
            ["山田 花", "提出済み"],
            ["Yes", "2027年 03月 19日(金曜日) 20:01", "-", ""],
            ["森 空", "未提出"],
        ),
    ],
    ids=["plain", "blind", "ids and text", "teams", "workflow", "dates and teams", "Japanese"],
)
def test_a_worksheet_is_read_by_place(course, saved, folder, before, after, other):
    rows = [
        ["Participant1", *before, "", "20,00", *after],
        ["Participant2", *other, "", "20,00", *("-" if "2027" in c else c for c in after)],
    ]
    header = [f"Titre {letter}" for letter in "abcdefghijklmnop"[: len(rows[0])]]
    course.download(moodle(**{folder: RIGHT}))
    course.run(saved([header, *rows]), late=("2027-03-19 20:00", "UTC", "10%"))
    names, row = rows_of(course.upload)
    sent = dict(zip(names, row, strict=True))
    assert (row[0], sent[header[len(before) + 1]]) == ("Participant1", "18.00")
    assert sent[header[-1]].startswith("<p>Score: 90")


def test_a_worksheet_whose_grade_cannot_be_placed_is_refused(course):
    with pytest.raises(Fault, match="grade column cannot be told"):
        course.run(GERMAN.replace('"10,00"', "gut"))


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1252", "Très bien, déjà vu"),
        ("cp1252", "It\u2019s right \u2013 well done"),
        ("cp1251", "Хорошая работа"),
        ("cp932", "よくできました"),
        ("utf-8", "é"),
    ],
)
def test_adjustments_in_a_code_page(course, encoding, comment):
    text = table([["student", "score", "comment"], ["7101", "9", comment]]).encode(encoding)
    course.download(LMS["moodle"][0](WORK)).run(adjustments=text)
    assert course.results["7101"]["adjustments"][0].endswith(comment)


def test_a_workbooks_dates_and_percentages_mean_what_they_show(course):
    def score(extension, shown_as):
        book = workbook([["student", "extension"], ["iroy", extension]], {"B2": shown_as})
        return course.run(None, book, (*DEADLINE, "10%")).results["iroy"]["score"]

    course.download(LMS["blackboard"][0]([(ROY, LATE, RIGHT)]))
    assert score(date(2027, 3, 21), "d/m/yy") == 100
    assert score(datetime(2027, 3, 21), "d/m/yy h:mm") == score(ON_TIME, "d/m/yy h:mm") == 90
    with pytest.raises(Fault, match="line 2: the score 85% is not"):
        course.run(None, workbook([["student", "score"], ["iroy", 0.85]], {"B2": "0%"}))


def test_the_class_page_has_kept_grades_and_those_who_handed_in_nothing(small):
    book = (
        CANVAS
        + "Ada Fenn,3301,A,88\nBo Gray,3302,A,100\n<i>Cy</i> Hart,3303,B,\nDi Ives,3304,B,EX\n"
    )
    files = {"fennada_3301_880011_lab.py": FULL, "graybo_3302_880012_lab.py": FULL}
    small.run(files=files, book=book)
    assert "nothing to upload" in small.said
    for _ in range(2):
        page = small.text("index.html")
        assert "The gradebook keeps 88.00" in page and small.kinds("3302") == []
        assert "Handed in nothing (2)" in page and "&lt;i&gt;Cy" in page and "<i>Cy" not in page
        adas, bos = (text for _, text in small.feedback("canvas"))
        assert "Automatic score" in adas and "Staff entered your grade" in adas
        assert "Staff entered" in small.text("reports/3301.html") and "Staff" not in bos
        small.run()
    small.run(source="late", files={"hartcy_3303_880020_lab.py": FULL})
    assert "Handed in nothing (1)" in small.text("index.html")


def test_one_members_kept_grade_is_not_shown_to_the_team(small):
    book = worksheet(
        (1, "Ada Fenn", {"Group": "Wrens", "Grade": "37.25"}), (2, "Bo Gray", {"Group": "Wrens"})
    )
    small.run(files=moodle(Wrens_9=FULL), book=book)
    assert "keeps 37.25 for Ada Fenn" in small.text("index.html")
    for shared in (small.text("reports/9.html"), small.text("gradebook.csv")):
        assert "37.25" not in shared and "Ada" not in shared and "that one counts" in shared


HOURS = {
    0.75: ["45m", "45 mins", "30-60 min", "0:45", ".75", "30 min to 1 hour"],
    1.5: ["90 minutes", "1h30", "1 hr 30 min", "1 hour and 30 minutes", "1,5", "1:30", "1 or 2"],
    3: ["3", "about 3 hours", "~3h", "three hours", "3ish", "2 to 4 hours", "3 (mostly reading)"],
    None: ["2 days", "a while", "1/2", "1e9", "-3", "1,000", "5-2", "30 sec", "lab 4 took 2 h", ""],
}


@pytest.mark.parametrize("hours", HOURS)
def test_hours_are_read_rightly_or_left_out(hours):
    assert {answer: hours_in(answer) for answer in HOURS[hours]} == dict.fromkeys(
        HOURS[hours], hours
    )


def test_the_class_page_counts_minutes_as_minutes(small):
    answers = ["45m", "90 minutes", "1h30", "2 days"]
    small.run(files={f"s{n}.py": f"{FULL}HOURS = {a!r}\n" for n, a in enumerate(answers)})
    assert "median 1.5 hours" in small.text("index.html")
    assert "<td>0.75</td>" in small.text("index.html")
