"""store.sqlite, from which all else in an output folder is written."""
