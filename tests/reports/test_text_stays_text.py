import csv
import re

import hostile
from harness import BAYES, grader, results_in, solution, write

CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")


def test_in_terminals_cells_and_file_names(tmp_path):
    names = [hostile.NAME, "CON", "Ada", "ada", "x" * 200, "-rf"]
    source = write(tmp_path / "class", {f"{name}.py": solution(BAYES) for name in names})
    write(source, {f"{hostile.NAME}.py": hostile.SOURCE})
    out = tmp_path / "out"
    printed = grader("grade", BAYES, source, "--out", out).stdout
    printed += grader("check", BAYES, source / f"{hostile.NAME}.py", status=1).stdout
    printed += grader("history", out, hostile.NAME).stdout
    assert hostile.MARKUP[:20] in printed
    assert not CONTROL.search(printed)

    for name in ("grades.csv", "changes.csv", "survey.csv"):
        with open(out / name, encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any("=cmd" in cell for cell in cells)
        assert not [
            c for c in cells if c.strip().startswith(("=", "+", "-", "@")) or CONTROL.search(c)
        ]

    reports = [result["report"] for result in results_in(out).values()]
    assert len({report.lower() for report in reports}) == len(names)
    assert all(
        re.fullmatch(r"reports/(?!CON\.)\w[\w.~@-]{0,60}\.html", report) for report in reports
    )
