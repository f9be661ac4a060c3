"""All that touches an exercise's own code, and so the solution."""
