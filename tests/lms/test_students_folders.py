"""A student's own folder can be named on the command line."""

from harness import VOI, grade, grader, replaced, results_in, solution, write


def test_folders_given_by_a_wildcard_are_students(tmp_path):
    write(tmp_path, {f"class/{name}/valueOfInfo.py": solution(VOI) for name in ("ada", "bo")})
    grader("grade", VOI, *(tmp_path / "class").iterdir(), "--out", tmp_path / "out")
    assert results_in(tmp_path / "out").keys() == {"ada", "bo"}


def test_one_folder_of_a_graded_class_is_that_student_again(tmp_path):
    wrong = replaced(VOI, normalize=None)
    write(tmp_path, {f"class/{name}/valueOfInfo.py": wrong for name in ("ada", "bo")})
    grade(VOI, tmp_path / "class", tmp_path / "out")
    write(tmp_path, {"class/ada/valueOfInfo.py": solution(VOI)})
    results = grade(VOI, tmp_path / "class/ada", tmp_path / "out")
    assert {name: result["score"] for name, result in results.items()} == {"ada": 100, "bo": 90}
