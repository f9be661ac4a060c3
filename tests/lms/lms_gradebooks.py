"""One invented class, as each LMS downloads and exports it."""

from datetime import datetime
from typing import NamedTuple


class Person(NamedTuple):
    first: str
    last: str
    login: str
    number: int  # the LMS's own
    section: str

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def sid(self):
        return f"0077{self.number}"


ROY = Person("Inès", "Roy", "iroy", 7101, "A")
OBI = Person("Tunde", "Obi", "t_obi", 7102, "A")
WIT = Person("Jan", "de Wit", "jdewit", 7103, "B")
VU = Person("Mai", "Vu", "mvu", 7104, "B")
KAY = Person("Noor", "Kay", "nkay", 7105, "B")
CLASS = (ROY, OBI, WIT, VU, KAY)

DEADLINE = ("2027-03-19 23:59", "America/Los_Angeles")
ON_TIME = datetime(2027, 3, 19, 23, 59)
LATE = datetime(2027, 3, 21, 1, 30)
FILE = "valueOfInfo_A_B.py"


def moodle_download(work):
    return {f"{p.name}_{p.number}_assignsubmission_file/{FILE}": data for p, _, data in work}


def canvas_download(work):
    return {
        f"{p.last}{p.first}".lower().replace(" ", "")
        + f"{'_LATE' * (time > ON_TIME)}_{p.number}_{time:%d%H}{p.number}_{FILE}": data
        for p, time, data in work
    }


def blackboard_download(work):
    files = {}
    for person, time, data in work:
        attempt = f"Lab 4_{person.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        files[f"{attempt}.txt"] = f"Name: {person.name} ({person.login})\nAssignment: Lab 4\n"
        files[f"{attempt}_{FILE}"] = data
    return files


def brightspace_download(work):
    return {"index.html": "<html>"} | {
        f"{p.number}-5500 - {p.name} - {time:%b %d, %Y %I%M %p}/{FILE}": data
        for p, time, data in work
    }


def gradescope_download(work):
    files = {f"assignment_5_export/submission_{p.number}/{FILE}": data for p, _, data in work}
    files["assignment_5_export/submission_metadata.yml"] = "".join(
        f"submission_{p.number}:\n  :submitters:\n  - :name: {p.name}\n    :sid: '{p.sid}'\n"
        f"    :email: {p.login}@uni.test\n  :created_at: {time}.000000000 -07:00\n"
        for p, time, _ in work
    )
    return files


def moodle_export(grades, comments, times, people=CLASS):
    def row(person):
        time = times.get(person)
        status = "No submission"
        if time:
            status = "Submitted for grading" + " - 1 day 1 hour late" * (time > ON_TIME)
        return [
            *(f"Participant {person.number}", person.name, f"{person.login}@uni.test", status),
            *(grades.get(person, ""), "25.00", "Yes"),
            *(f"{time:%A, %d %B %Y, %I:%M %p}" if time else "-", "-", comments.get(person, "")),
        ]

    header = [
        *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
        *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
        "Feedback comments",
    ]
    return [header, *map(row, people)]


def canvas_export(grades, comments, times, people=CLASS):
    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    return [
        [*identity, "Lab 3 (603)", "Lab 4 (604)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", "25.00", "(read only)"],
        *(
            [
                f"{p.last}, {p.first}",
                p.number,
                p.sid,
                p.login,
                p.section,
                "9.50",
                grades.get(p, ""),
                "95.00",
            ]
            for p in people
        ),
    ]


def blackboard_export(grades, comments, times, people=CLASS):
    header = [
        *("Last Name", "First Name", "Username", "Total [Total Pts: up to 35 Score] |600"),
        *("Lab 3 [Total Pts: 10 Score] |603", "Lab 4 [Total Pts: 25 Score] |604"),
        *("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"),
    ]
    return [header] + [
        [
            p.last,
            p.first,
            p.login,
            "9.50",
            "9.50",
            grades.get(p, ""),
            "",
            "",
            comments.get(p, ""),
            "",
        ]
        for p in people
    ]


def brightspace_export(grades, comments, times, people=CLASS):
    header = [
        *("OrgDefinedId", "Username", "Last Name", "First Name"),
        "Lab 3 Points Grade <Numeric MaxPoints:10 Weight:5>",
        "Lab 4 Points Grade <Numeric MaxPoints:25 Weight:5>",
        "End-of-Line Indicator",
    ]
    return [header] + [
        [f"#{p.sid}", f"#{p.login}", p.last, p.first, "9.50", grades.get(p, ""), "#"]
        for p in people
    ]


# Gradescope has no grade import, so its class goes back through Canvas.
LMS = {
    "moodle": (moodle_download, moodle_export),
    "canvas": (canvas_download, canvas_export),
    "blackboard": (blackboard_download, blackboard_export),
    "brightspace": (brightspace_download, brightspace_export),
    "gradescope": (gradescope_download, canvas_export),
}


def column_of(rows, *starts):
    """One column of an upload, by person. Empty if there is no such column."""
    index = next((i for i, cell in enumerate(rows[0]) if cell.startswith(starts)), None)
    if index is None:
        return {}
    return {person: row[index] for row in rows[1:] if row[index] and (person := _whose(row))}


def _whose(row):
    def marks(person):
        return {f"Participant {person.number}", str(person.number), person.login, f"#{person.sid}"}

    return next((person for person in CLASS if marks(person) & set(row[:3])), None)


def grades_in(rows):
    return column_of(rows, "Grade", "Lab 4")


def comments_in(rows):
    return column_of(rows, "Feedback comments", "Feedback to Learner")
