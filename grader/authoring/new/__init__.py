"""`grader new`: makes an exercise folder from a solution."""
