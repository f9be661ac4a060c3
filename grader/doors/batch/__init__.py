"""Grades a class into an output folder, and carries on after any interruption."""
