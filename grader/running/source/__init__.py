"""Reads a student's files without running them. This too happens inside a worker."""
