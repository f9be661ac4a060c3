"""Grades one piece of work: what to run, what was right, who is to blame, and the score."""
