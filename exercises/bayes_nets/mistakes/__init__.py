"""Known wrong versions. A hint describes the behaviour, so it holds for any code that has it."""
