"""The ways in: commands, pages, the kit and the pytest plugin."""
