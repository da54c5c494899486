"""What would improve a judged run, and whether one run is really better than another."""

from typing import Any, NamedTuple

import numpy as np

from gbviz import limits
from gbviz.analysis.assessment import Assessment
from gbviz.analysis.run import Run

STILL_FALLING = 0.003  # of the held-out error, over the last tenth of the run
WORTH_SWITCHING = 0.05  # of the error
STRONG_LEARNERS = ("spline", "tree")


class Lead(NamedTuple):
    """How much lower one run's error is than another's, as a share of the other's."""

    share: float
    is_sure: bool  # that the two differ, whichever way
    measure: str


def more_rounds(run: Run) -> int | None:
    """A longer run to try if held-out error was still falling. At the limit, that is the same length."""
    errors, last = run.model.validation_errors, run.model.last_round
    if not errors or run.model.stopped:
        return None
    if last:
        earlier = errors[last * 9 // 10]
        # The floor stops the chase after an error that is already next to nothing.
        is_falling = earlier - errors[-1] > STILL_FALLING * max(earlier, 0.05 * errors[0])
        if not is_falling or errors[-1] > min(errors[: last * 9 // 10 + 1]):
            return None
    most = min(limits.ROUNDS, limits.WORK // (run.data.encoded.size * len(run.problem.y)))
    return max(min(max(4 * last, 100), most), last)


def rival_settings(run: Run) -> list[dict[str, Any]]:
    """Changes that give the runs worth comparing this one with."""
    if not run.model.validation_errors:
        return []
    return [{"learner": name} for name in STRONG_LEARNERS if name != run.model.settings.learner]


def lead(ours: Assessment, theirs: Assessment) -> Lead | None:
    """Row by row, on those that both were tested on. None if the two do not answer the same question."""
    a, b = ours.model, theirs.model
    _, at_ours, at_theirs = np.intersect1d(
        ours.data.row_keys[ours.rows], theirs.data.row_keys[theirs.rows], return_indices=True
    )
    if not (
        ours.is_tested
        and theirs.is_tested
        and len(at_ours) > 1
        and ours.data.tests_later_rows == theirs.data.tests_later_rows
        and len({one.settings.in_effect().get("quantile", 0.5) for one in (a, b)}) == 1
        and np.array_equal(ours.actual[:, at_ours], theirs.actual[:, at_theirs])
    ):
        return None
    if a.settings.loss == b.settings.loss:
        y, measure = ours.run.problem.y[:, ours.rows[at_ours]], a.family.error_name
        mine, other = (
            a.family.row_errors(y, f) for f in (ours.at.scores[:, at_ours], theirs.at.scores[:, at_theirs])
        )
    else:
        measure = "Mean absolute error"
        mine, other = (
            np.abs(one.actual - one.predicted)[0, at] for one, at in ((ours, at_ours), (theirs, at_theirs))
        )
    gap, _, by_chance = ours.at.mean_and_error(other - mine, ours.rows[at_ours])
    share = float(gap / (np.average(other, weights=ours.weights[at_ours]) or 1))
    better, worse = (ours, theirs) if gap > 0 else (theirs, ours)
    if a.settings.loss != b.settings.loss and better.lacks_skill and not worse.lacks_skill:
        return None  # where most rows are 0, guessing 0 has the smallest misses
    is_sure = abs(gap) > by_chance
    if is_sure and ours.data.tests_later_rows:  # neighbours in time miss together, so they tell less
        errors = np.full((2, len(ours.rows)), np.nan)
        errors[:, at_ours] = mine, other
        found = ours.gain(*errors)
        is_sure = found.low > 0 or found.high < 0
    return Lead(share, is_sure, measure)


def is_clearly_better(found: Lead | None) -> bool:
    return found is not None and found.is_sure and found.share >= WORTH_SWITCHING
