"""Packs the engine for other machines: the students' kit and the Gradescope zip."""
