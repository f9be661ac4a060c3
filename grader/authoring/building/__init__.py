"""Cases and reference answers: built once by secret code, then only plain data."""
