import pytest
from harness import VOI, functions, grade, grade_all, not_passed, samples

OLD = """\
# A file as Python 2 ran it.
import Queue
from sets import Set

def getUnnormalizedPosterior(prior, likelihood):
    list = prior.keys()
    Queue.Queue().put(Set(list))
    print "multiplying", prior.keys()[0]
    return dict(map(lambda (s, p): (s, p * likelihood[s]), prior.iteritems()))

def getSumOfProbability(d):
        values = d.values()
\treturn reduce(lambda a, b: a + b, [values[i] for i in xrange(len(values))], 0)

def normalize(d):
    total = float(getSumOfProbability(d))
    return {s: p / total for s, p in d.items()}

def term((p, reward), action):
    return p * reward[action]

def getPosterior(prior, likelihood):
    return normalize(getUnnormalizedPosterior(prior, likelihood))

def getMarginalOfData(prior, likelihood):
    return getSumOfProbability(getUnnormalizedPosterior(prior, likelihood)) + 1 / 2

def getEU(action, d, rewards):
    try:
        return sum(term((d[s], rewards[s]), action) for s in d if d.has_key(s))
    except KeyError, error:
        raise ValueError, "no such state"

def getMaxEUFull(evidence, prior, likelihoods, rewards, actions):
    belief = prior if evidence is None else getPosterior(prior, likelihoods[evidence])
    return max(getEU(action, belief, rewards) for action in actions)

def getValueOfInformationFull(prior, space, marginal, best):
    return sum(marginal(e) * best(e) for e in space) - best(None)
"""
LAST = "getValueOfInformationFull"
LAST_LINE = OLD.count("\n")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("python2")


@pytest.fixture(scope="module")
def results(folder):
    files = {
        "old": OLD.encode(),
        "raises": OLD.replace("- best(None)", "- undefined").encode(),
        "broken": OLD.replace("- best(None)", "- - ").encode(),
        "future": ("from __future__ import division\n" + OLD).encode(),
        "new": (samples(VOI) / "valueOfInfo_Prints_Fay.py").read_bytes() + b"\nprint(f'{3}')\n",
    }
    return grade_all(VOI, folder, files, "--python2")


@pytest.mark.parametrize("student", ["old", "new"])
def test_right_files_get_full_marks(results, student):
    assert not_passed(results[student]) == {}


@pytest.mark.parametrize("student", ["raises", "broken"])
def test_line_numbers_and_text_are_the_students_own(results, student):
    assert not_passed(results[student]) == {LAST: "failed"}
    (code,) = functions(results[student])[LAST]["code"]
    assert (code["first_line"], code["marked_line"]) == (LAST_LINE - 1, LAST_LINE)


def test_division_is_as_the_file_asks(results):
    assert not_passed(results["future"]) == {"getMarginalOfData": "failed"}


def test_a_student_stays_on_python_2_until_told_otherwise(results, folder):
    assert grade(VOI, folder / "class", folder / "out")["old"]["score"] == 100
    as_python3 = grade(VOI, folder / "class", folder / "out", "--no-python2")["old"]
    assert as_python3["score"] < 100
    assert "--python2" in " ".join(as_python3["attention"])


ONLY_IN_PYTHON_3 = {
    "set_operations_on_views": "len(d.items() & d.items()) and sum(d.values())",
    "true_division": "sum(d.values()) * (1 / 2) * 2",
    "lazy_map": "next(map(sum, [d.values()]))",
    "keys_compared": "(d.keys() == set(d)) * sum(d.values())",
}


def test_a_python_3_file_loses_nothing(tmp_path):
    right = (samples(VOI) / "valueOfInfo_Comprehensions_Bo.py").read_text()
    files = {
        name: f"{right}\ndef getSumOfProbability(d):\n    return {body}\n"
        for name, body in ONLY_IN_PYTHON_3.items()
    }
    files["with_a_syntax_error"] = files["true_division"] + "def spare(:\n"
    results = grade_all(VOI, tmp_path, files, "--python2")
    assert {name: result["score"] for name, result in results.items()} == dict.fromkeys(files, 100)
