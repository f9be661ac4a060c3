"""Writes wrong versions out as files that a student could have handed in."""

import ast
from collections import defaultdict
from functools import cache
from itertools import zip_longest
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from harness import FOLDERS, ROOT, solution

TWINS = {"probability_conditional", "probability"}


class Wrong(NamedTuple):
    name: str
    function: str
    hint: str | None
    source: str  # statements that bind the graded function's name to it


def known(lab):
    return _versions(ROOT / "exercises" / FOLDERS[lab] / "mistakes", hinted=True)


def unlisted(lab):
    return _versions(Path(__file__).parent / "unlisted" / FOLDERS[lab], hinted=False)


def alone(lab, wrong):
    """The solution with one wrong function, which the other functions then call."""
    return solution(lab) + _right_versions(lab) + wrong.source


def packed(lab, versions):
    """(wrong versions, file) with one version of each function in a file, to save on gradings.

    They do not call each other, so each is graded as it would be alone.
    """
    queues = defaultdict(list)
    for wrong in versions:
        queues["twins" if wrong.function in TWINS else wrong.function].append(wrong)
    for row in zip_longest(*queues.values()):
        group = list(filter(None, row))
        text = "from __future__ import annotations\n" + _right_versions(lab)
        if TWINS & {wrong.function for wrong in group}:
            text += "".join(f"{twin} = solution.{twin}\n" for twin in sorted(TWINS))
        yield group, text + "".join(wrong.source for wrong in group)


@cache
def _right_versions(lab):
    """Binds `solution`, as wrong versions know it, to functions that are nobody's graded work."""
    tree = ast.parse(solution(lab))
    kept = [node for node in tree.body if not isinstance(node, ast.If | ast.Expr)][1:]
    body = "\n".join(map(ast.unparse, kept)) + "\nreturn SimpleNamespace(**locals())"
    return "from types import SimpleNamespace\n" + _closure("solution", body)


def _closure(name, body):
    return f"def make_{name}():\n{indent(body, '    ')}\n{name} = make_{name}()\n"


@cache
def _versions(folder, hinted):
    found = []
    for path in sorted(folder.glob("*.py")):
        statements = ast.parse(path.read_text()).body
        constants = {}
        for node in statements:
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant | ast.List):
                constants[node.targets[0].id] = ast.literal_eval(node.value)
        functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
        marks = {node: node.decorator_list for node in functions}
        for node in functions:
            node.decorator_list = []
        for node in functions:
            for mark in marks[node]:
                names, hint = (eval(ast.unparse(part), constants) for part in mark.args)
                body = f"{_needed(node, statements)}\nreturn {node.name}"
                for name in [names] if isinstance(names, str) else names:
                    found.append(
                        Wrong(node.name, name, hint if hinted else None, _closure(name, body))
                    )
    return found


def _needed(function, statements):
    """The function's source, after the imports and helpers of its file that it uses."""
    helpers = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    used = [function]
    for node in used:
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        used += [helpers[name] for name in names & helpers.keys() if helpers[name] not in used]
    imports = [n for n in statements if isinstance(n, ast.ImportFrom) and n.module != "grader"]
    return "\n".join(map(ast.unparse, [*imports, *(n for n in statements if n in used)]))
