"""One file, checked for its author: `grader check`, the kit and pytest share this."""
