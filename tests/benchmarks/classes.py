"""Invents a class of distinct programs: the correct samples, with known mistakes put in."""

import ast
import re
from random import Random

from harness import samples, write
from labs import wrong_files

MISTAKES_EACH = {0: 50, 1: 30, 2: 15, 3: 5}  # how many, and in what share of the class


def correct_programs(lab):
    """Not the NumPy ones: importing it would take most of each peer's time."""
    texts = (path.read_text() for path in sorted(samples(lab).glob("*.py")))
    return [text for text in texts if "Sample: correct" in text and "numpy" not in text]


def invent(lab, folder, size, shares=MISTAKES_EACH, seed=0):
    rng, styles, known = Random(seed), correct_programs(lab), wrong_files.known(lab)
    files = {}
    for number in range(size):
        text = f"{styles[number % len(styles)]}\nSTUDENT = {number}\n"
        (count,) = rng.choices(list(shares), shares.values())
        for wrong in {wrong.function: wrong for wrong in rng.sample(known, count)}.values():
            text = _with_mistake(text, wrong)
        files[f"student{number:05}.py"] = text.encode()
    return write(folder, files)


def _with_mistake(text, wrong):
    """The mistake calls the student's own helpers, and the right version under another name."""
    right = f"right_{wrong.function}"
    defined = re.findall(r"def (getValueOf\w+)", text) if "getValueOf" in wrong.function else []
    text += f"\n{right} = {defined[0] if defined else wrong.function}\n"
    source = wrong.source.replace(f"solution.{wrong.function}(", f"{right}(")
    *statements, _ = ast.parse(source.replace("solution.", "")).body[0].body
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.arg):  # these name types that only the exercise has
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    kept = (each for each in statements if not getattr(each, "level", 0))
    return text + "\n".join(map(ast.unparse, kept)) + f"\n{wrong.function} = {wrong.name}\n"
