"""One module for each LMS: how its downloads are read, and what goes back to it.

To add an LMS, copy the module of the one most like it, and list it in `known.py`.
"""
