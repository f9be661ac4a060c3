"""Outcomes and expected answers in, verdicts out. Nothing here runs a student's code."""
