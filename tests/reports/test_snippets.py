"""Each report's snippet shows the failure that the report describes."""

import shutil
import sys

import numpy as np
import pytest
from harness import BAYES, ROOT, VOI, grade, replaced, run, samples, write

from grader.records.encoding import encode
from grader.records.showing import show
from grader.records.values import read_value

# These have no snippet that ends, or a file that Python itself cannot import.
NOT_RUNNABLE = ("hangs", "syntax")
STATEFUL = "(d, seen=[]):\n    seen.extend(d.values())\n    return sum(seen)"


def joined(shown):
    return shown["before"] + shown["differs"] + shown["after"]


@pytest.mark.parametrize("lab", [VOI, BAYES])
def test_snippets_reproduce_their_failures(lab, tmp_path):
    source = tmp_path / "class"
    ignored = shutil.ignore_patterns(*(f"*{x}*" for w in NOT_RUNNABLE for x in (w, w.title())))
    shutil.copytree(samples(lab), source, ignore=ignored)
    if lab == VOI:
        write(source, {"an odd-name.py": replaced(VOI, getSumOfProbability=STATEFUL)})
    env = {"PYTHONPATH": str(ROOT / "exercises/bayes_nets/support"), "PYTHONHASHSEED": "0"}
    results = grade(lab, source, tmp_path / "out").values()
    examples = [f["example"] for result in results for f in result["functions"] if f["example"]]
    assert len(examples) >= 7
    for example in examples:
        done = run(sys.executable, "-c", example["snippet"], cwd=source, env=env, status=None)
        actual = joined(example["actual"])
        assert f"expected: {joined(example['expected'])}" in done.stdout
        if actual.startswith("raised "):
            assert done.stderr.splitlines()[-1] == actual.removeprefix("raised ")
        else:
            returned = done.stdout.partition("returned: ")[2].splitlines()[0]
            assert (
                show(read_value(encode(eval(returned, {"np": np, "array": np.array}))))
                == actual.partition(", and ")[0]
            )
