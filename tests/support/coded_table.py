"""A table of coded categories, and its gains by SciPy."""

import pandas as pd
from scipy.stats import entropy

# The class depends on the middle code of `colour`, which no single cut isolates.
_ROW_COUNTS = {(2, 0, "no"): 6, (1, 0, "yes"): 7, (0, 1, "no"): 5, (1, 1, "yes"): 4, (2, 1, "yes"): 3, (0, 0, "no"): 5}
CODED_FRAME = pd.DataFrame(
    [row for row, count in _ROW_COUNTS.items() for _ in range(count)], columns=["colour", "flag", "class"]
)
CODED_CSV = CODED_FRAME.to_csv(index=False)
MEASURED_CSV = (
    CODED_FRAME.assign(mass=[row * 7 % 30 + 0.5 for row in range(30)]).iloc[:, [0, 1, 3, 2]].to_csv(index=False)
)


def _compute_gain(branches):
    counts = pd.crosstab(branches, CODED_FRAME["class"])
    return entropy(counts.sum(), base=2) - entropy(counts, base=2, axis=1) @ counts.sum(axis=1) / len(branches)


NOMINAL_GAIN = _compute_gain(CODED_FRAME["colour"])
CUT_GAIN = max(_compute_gain(CODED_FRAME["colour"] <= cut) for cut in (0, 1))
