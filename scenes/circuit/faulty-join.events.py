# name, watched cell, its state, written cell, its new state [, probability, first step, last step]
events = [
    ("left input", (-9, 0), 1, (-9, 0), 2, 0.005, 0, -1),
    ("top input", (0, -6), 1, (0, -6), 2, 0.005, 0, -1),
    ("right output", (7, 0), 2, (7, 0), 1),
    ("bottom output", (0, 4), 2, (0, 4), 1),
]
