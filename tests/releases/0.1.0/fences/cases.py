from grader import check


@check("fence_posts", "short fences")
def short_fences(rng):
    for panels in range(6):
        yield (panels,)


@check("paint_tins", "whole and part tins")
def tins(rng):
    for _ in range(8):
        yield (rng.randrange(1, 60),)
