"""`verify` passes the shipped labs, and finds each weakness that is put in on purpose."""

import re

import pytest
from harness import BAYES, VOI, grader, write

HEAD = "from grader import check, mistake\n"
SOUND = {
    "exercise.toml": "",
    "solution.py": "def clip(n):\n    if n > 5:\n        return 0\n    return n * 2\n",
    "cases.py": HEAD + "@check('clip')\ndef near(): return [(n,) for n in range(-3, 9)]\n",
}
MISTAKE = "@mistake('clip', {!r})\ndef {}(n): return {}\n".format
WEAKENED = {
    "The solution earns": {"exercise.toml": "[functions.clip]\nmust_call = ['min']"},
    "The starter earns": {
        "starter.py": "def clip(n):\n    return 0 if n > 5 else n + n\nclip = clip"
    },
    "fits the solution": {"starter.py": "def clip(m): pass"},
    "line of the": {"exercise.toml": "functions.clip.raises = ['ValueErorr']"},
    "Constant answers": {"cases.py": SOUND["cases.py"].replace("-3, 9", "6, 9")},
    "answers are the same": {
        "solution.py": SOUND["solution.py"].replace("n * 2", "[n * 2, *set('abcdefgh')]")
    },
    "Cases and answers": {
        "cases.py": SOUND["cases.py"].replace("9)]", "9)] + [(__import__('time').time(),)]")
    },
    "Every line": {"cases.py": SOUND["cases.py"].replace("-3, 9", "-3, 5")},
    "time limits": {
        "solution.py": SOUND["solution.py"].replace("return 0", "return sum(range(10**6)) * 0"),
        "exercise.toml": "limits.call_seconds = 0.2",
    },
    "caught and": {"mistakes.py": HEAD + MISTAKE("A", "huge", "0 if 5 < n < 99 else n * 2")},
    "told apart": {
        "mistakes.py": HEAD + MISTAKE("A", "one", "n * 2") + MISTAKE("B", "two", "n + n")
    },
    "Mutants": {"cases.py": SOUND["cases.py"].replace("-3, 9", "-3, 9, 2")},
    "equivalent": {"exercise.toml": "[functions.clip.equivalent]\n'a => b' = 'stale'"},
}


@pytest.mark.parametrize("lab", [VOI, BAYES])
def test_the_shipped_labs_are_sound(lab):
    assert "FAILED" not in grader("verify", lab).stdout


def test_the_exercise_that_is_weakened_below_is_sound(tmp_path):
    assert "FAILED" not in grader("verify", write(tmp_path, SOUND)).stdout


@pytest.mark.parametrize("claim", WEAKENED)
def test_each_weakness_is_found(tmp_path, claim):
    printed = grader("verify", write(tmp_path, SOUND | WEAKENED[claim]), status=1).stdout
    assert re.search(rf"^FAILED .*{claim}", printed, re.M), printed


def test_a_survivor_is_shown_as_a_diff_and_can_be_recorded(tmp_path):
    printed = grader("verify", write(tmp_path, SOUND | WEAKENED["Mutants"]), status=1).stdout
    assert re.search(r"- +if n > 5:\n +\+ +if n > 6:", printed)
    grader(
        "verify",
        write(tmp_path, {"exercise.toml": printed[printed.index("[functions") :].split("\n\n")[0]}),
    )
