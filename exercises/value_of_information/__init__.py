"""The value of information lab."""
