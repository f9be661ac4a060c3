"""A person's judgement on top of results, and the gradebook that goes back to an LMS."""
