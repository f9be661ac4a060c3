"""Runs untrusted code: reads a student's text, calls it in a worker, and confines it."""
