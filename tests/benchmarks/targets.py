"""Single costs that users wait for, and a class of 10,000."""

import shutil
import time

from classes import correct_programs, invent
from harness import BAYES, VOI, write
from measuring import grader, table, typical, with_peak_memory

HANG = "\ndef get_descendants(net, var):\n    while True: pass\n"


def page_ready(path):
    """Seconds until the class page has answered a search."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.fill("#search", "student09999")
        page.wait_for_selector("#count:has-text('1 of 10000')")
        return time.perf_counter() - start


def run(folder):
    right = correct_programs(BAYES)[0]
    write(folder, {"right.py": right, "hangs.py": right + HANG})

    def uncached(number):
        shutil.rmtree(folder / "cache", ignore_errors=True)
        return grader("check", BAYES, folder / "right.py")

    def regrade(number):
        with open(folder / "1000/student00007.py", "a") as file:
            file.write(f"# {number}\n")
        return grader("grade", BAYES, folder / "1000", "--out", folder / "regraded")

    grader("grade", BAYES, invent(BAYES, folder / "1000", 1000), "--out", folder / "regraded")
    costs = {
        "`grader check`, suite not cached": typical(uncached),
        "`grader check`, suite cached": typical(
            lambda _: grader("check", BAYES, folder / "right.py")
        ),
        "An endless loop in a helper that 8 functions call": grader(
            "check", BAYES, folder / "hangs.py"
        ),
        "Regrading 1,000 after one file changed": typical(regrade),
    }
    table(
        ("Bayes nets", "Seconds"), *((name, f"{cost.seconds:.2f}") for name, cost in costs.items())
    )

    rows = []
    for lab, size in ((VOI, 1000), (VOI, 10_000), (BAYES, 10_000)):
        source, out = invent(lab, folder / f"{lab}{size}", size), folder / f"out-{lab}{size}"
        seconds, megabytes = with_peak_memory("grade", lab, source, "--out", out)
        page = f"{page_ready(out / 'index.html'):.1f}" if size == 10_000 else ""
        rows.append((lab, f"{size:,}", f"{seconds:.0f}", f"{megabytes:.0f}", page))
    table(("Lab", "Submissions", "Seconds", "MB, all processes", "Class page usable, s"), *rows)
