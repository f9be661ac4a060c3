"""The gradebook exports that can be filled in, a module for each LMS."""
