"""Graph routines for lab5.py."""


def reachable(starts, neighbours):
    found = set(starts)
    frontier = set(starts)
    while frontier:
        frontier = {n for node in frontier for n in neighbours(node)} - found
        found |= frontier
    return found
