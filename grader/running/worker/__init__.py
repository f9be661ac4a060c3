"""The only code that shares a process with a student's. It holds no answers."""
