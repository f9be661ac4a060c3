"""Finds what in a student's file needs a newer Python than the one that grades it.

These are patterns over text, because only a confined worker may parse a student's Python, and an
older Python could not parse it anyway. The kit and grading find the same. No score depends on it.
"""
