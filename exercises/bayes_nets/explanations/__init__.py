"""Why the right answer to a case is right."""
