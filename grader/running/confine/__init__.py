"""Confinement steps.

Each is `prepare(policy)`, which does the slow work once and returns what every worker calls
before it reads a student's text.
"""
