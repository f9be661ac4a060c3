"""Results as pages, terminal text and tables."""
