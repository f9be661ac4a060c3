"""Puts failures into words. Nothing here changes a score."""
