"""A small exercise, and ways of handing it in."""

import json

LAB = {
    "exercise.toml": "limits = { call_seconds = 0.5, function_seconds = 2 }",
    "solution.py": """
        def double(n: int): return 2 * n
        def quad(n: int): return double(double(n))
        def label(n: int): return open("prefix.txt").read() + str(n)
    """,
    "data/prefix.txt": "no. ",
    "support/course_tools.py": "UNIT = 1\n",
}
DOUBLE = "def double(n):\n    return 2 * n\n"
QUAD = "def quad(n):\n    return double(double(n))\n"
LABEL = "def label(n):\n    return open('prefix.txt').read() + str(n)\n"
USES_K = "def double(n):\n    return K * n\n"


class Text(str):
    """A Markdown cell."""


def notebook(*cells):
    listed = [
        {
            "cell_type": "markdown" if isinstance(cell, Text) else "code",
            "source": cell.splitlines(True),
        }
        for cell in cells
    ]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}).encode()


def kinds(result, audience):
    return [notice["kind"] for notice in result["notices"] if notice["audience"] == audience]
