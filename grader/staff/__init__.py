"""Tools for course staff: make, verify and hand out an exercise."""
