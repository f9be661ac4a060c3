"""`grader verify`: proves an exercise sound."""
