"""The Bayes nets lab."""
