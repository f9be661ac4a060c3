"""A person's judgement on top of results, and the files that go back to an LMS."""
