"""The plain test that an analyst would run on the arms of an A/B trial."""

import numpy as np
from scipy.special import ndtri

from gbviz.analysis.contrasts import Column, Contrast, contrast
from gbviz.analysis.run import Run

MOST_ARMS = 6
LEAST_IN_AN_ARM = 30
LUCK = 0.02  # the chance of a gap in a table of noise, shared among the inputs and their cuts


def gap_between_arms(run: Run) -> Contrast | None:
    """For the output in focus. Rows that belong together, or follow each other, would fool the test."""
    if run.data.grouped_by or run.data.series:
        return None
    trained = run.trained
    y = run.model.family.observed(trained.y)[run.model.focus]
    sizes = (np.unique(x, return_counts=True)[1] for x in trained.x)
    arms = {
        j: len(own)
        for j, own in enumerate(sizes)
        if 1 < len(own) <= MOST_ARMS and own.min() >= LEAST_IN_AN_ARM
    }
    for j, count in arms.items():
        one, cuts = run.data.inputs[j], 2 ** (count - 1) - 1
        found = contrast(Column(j, trained.x[j], not one.is_category, not one.is_date), y, y, trained.weights)
        if found and found.apart > -ndtri(LUCK / 2 / len(arms) / cuts):
            return found
    return None
