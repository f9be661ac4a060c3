"""Follows a page of the manual: writes the files that it shows, and runs its shell blocks."""

import os
import re
import sys
from pathlib import Path

from harness import ROOT, run

_BLOCK = re.compile(r"(?:^`(\S+)`( \(at the end\))?:\n\n)?^```(\w+)\n(.*?)^```$", re.M | re.S)


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def follow(page, folder, **env):
    """Gives all that the commands printed."""
    printed = ""
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for file, at_the_end, language, text in _BLOCK.findall(text_of(page)):
        if file:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            with open(folder / file, "a" if at_the_end else "w", encoding="utf-8") as out:
                out.write("\n" * bool(at_the_end) + text)
        elif language == "sh":
            printed += run("bash", "-ec", text, cwd=folder, env=env).stdout
    return printed
