"""Starts workers, confines them, and enforces their limits from outside."""
