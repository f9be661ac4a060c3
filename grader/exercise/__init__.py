"""What course staff write: exercise.toml and the functions that refine it."""
