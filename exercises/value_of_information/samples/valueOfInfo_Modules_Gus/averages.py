"""Weighted sums for the lab."""


def expectation(distribution, value):
    return sum(p * value(outcome) for outcome, p in distribution.items())
