def fence_posts(panels: int) -> int:
    """Return how many posts a straight fence needs. A fence with no panels needs none."""
    return panels + 1 if panels > 0 else 0


def paint_tins(panels: int) -> int:
    """Return how many tins to buy, when one tin covers four panels."""
    return -(-panels // 4)
