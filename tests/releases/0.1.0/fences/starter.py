def fence_posts(panels: int) -> int:
    """Return how many posts a straight fence needs. A fence with no panels needs none."""
    raise NotImplementedError


def paint_tins(panels: int) -> int:
    """Return how many tins to buy, when one tin covers four panels."""
    raise NotImplementedError
