"""One true sentence for each round."""

import math

import numpy as np

from gbviz.analysis.run import Run
from gbviz.modelling.model import Model
from gbviz.present.conditions import ConditionWriter
from gbviz.present.tasks import task_of
from gbviz.present.words import number

DIVERGING = 1.01  # times the lowest training error so far


def sentences(run: Run) -> list[str]:
    """Rounds 0..M."""
    model, task, writer = run.model, task_of(run.model), ConditionWriter(run)
    guess = task.first_guess(model.family.predict(model.ensemble.start_for(1))[:, 0])
    told = [
        f"Round 0: the model starts with one guess for every row: {guess}. Each round corrects it a little."
    ]
    negligible, names = (
        task.negligible(model.family.observed(run.trained.y)),
        [one.name for one in model.inputs],
    )
    for m, (region, largest, _) in enumerate(run.moves, 1):
        if largest < negligible:
            move = (
                f"nothing changed that matters: no prediction moved by as much as {task.change(negligible)}"
            )
        elif region is None or abs(region.change) < negligible / 10:
            move = f"the model made scattered corrections along {model.ensemble.learners[m - 1].name(names)}"
        else:
            where = f"where {writer.say(*region.conditions)}" if region.conditions else "overall"
            size = task.change(abs(region.change))
            size = f"up to {size}" if region.is_largest else f"{size} on average"
            move = f"the model {task.correction(region.output, where, region.change > 0)} by {size}"
        told.append(f"Round {m}: {move}. {_error(model, m)}.")
    for m, remark in _remarks(model).items():
        told[m] += f" {remark}"
    if model.stopped:
        told[-1] += f" Boosting stops here, because {model.stopped}."
    return told


def _remarks(model: Model) -> dict[int, str]:
    errors, held_out, best = np.array(model.ensemble.errors), model.validation_errors, model.best_round
    remarks = {}
    if held_out:
        remarks[best] = "This is the best round on held-out rows."
        risen = f"Held-out error has risen since round {best}"
        # By 1% of its low, by enough to see beside its start, and by more than the folds' own disagreement.
        spread = model.validation_spreads[best] if model.validation_spreads else 0
        too_high = max(1.01 * held_out[best] + 0.001 * held_out[0], held_out[best] + spread / 2)
        for m in (m for m in range(best, len(held_out)) if held_out[m] > too_high):
            remarks[m] = f"{risen}: the model is overfitting." if errors[m] < errors[best] else f"{risen}."
    diverging = errors > DIVERGING * np.minimum.accumulate(errors) + 1e-9 * errors[0]
    return remarks | dict.fromkeys(
        np.flatnonzero(diverging).tolist(), "The steps overshoot: they are too large."
    )


def _error(model: Model, m: int) -> str:
    (name, before), (_, after) = map(model.family.spoken_error, model.ensemble.errors[m - 1 : m + 1])
    if after < 1e-4 * model.family.spoken_error(model.ensemble.errors[0])[1]:
        return f"{name} is as good as 0"
    closeness = abs(after - before) / max(abs(before), 1e-300)
    if closeness < 1e-4:
        return f"{name} stayed at about {number(after)}"
    digits = max(3, 1 - math.floor(math.log10(closeness)))
    went = "fell" if after < before else "rose"
    return f"{name} {went} from {number(before, digits)} to {number(after, digits)}"
