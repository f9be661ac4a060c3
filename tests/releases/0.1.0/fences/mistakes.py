from grader import mistake


@mistake("paint_tins", "A part of a tin must be bought whole.")
def rounds_down(panels):
    return panels // 4
