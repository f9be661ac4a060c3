"""Grades one submission: decides what to run, and hands the outcomes to the judge."""
