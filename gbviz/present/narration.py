"""One true sentence for each round."""

import math

import numpy as np

from gbviz.analysis.run import Run
from gbviz.analysis.scores import overfit_level
from gbviz.modelling.model import Model
from gbviz.present.conditions import ConditionWriter
from gbviz.present.words import name_and_unit, number


def amount(model: Model, value: float, digits: int = 3) -> str:
    """A prediction in the target's units."""
    if model.positive is not None:
        return f"{number(100 * value, digits)}%"
    return number(value, digits) + name_and_unit(model.target.name)[1]


def sentences(run: Run) -> list[str]:
    """Rounds 0..M."""
    model, writer = run.model, ConditionWriter(run.data.features, run.data.x[:, : run.data.n_train])
    told = [_start(model)]
    told += [
        f"Round {m}: {_move(run, m, writer)}. {_error(model, m)}." for m in range(1, model.last_round + 1)
    ]
    if errors := model.validation_errors:
        best, too_high = model.best_round, overfit_level(model)
        told[best] += " This is the best round on the held-out rows."
        for m in range(best + 1, len(told)):
            if errors[m] > too_high:
                told[m] += f" Held-out error has risen since round {best}: the model is overfitting."
    if model.stopped:
        told[-1] += f" Boosting stops here, because {model.stopped}."
    return told


def _start(model: Model) -> str:
    guess = amount(model, float(model.family.predict(np.array(model.start))))
    name = name_and_unit(model.target.name)[0]
    what = (
        f"{name} is {guess}"
        if model.positive is None
        else f"a {guess} chance that {name} is {model.positive}"
    )
    return f"Round 0: the model starts with one guess for every row: {what}. Each round corrects it a little."


def _move(run: Run, m: int, writer: ConditionWriter) -> str:
    model, region = run.model, run.regions[m - 1]
    if region is None:
        return f"the model made small corrections along {model.columns[model.learners[m - 1].feature].name}"
    wrong, verb = ("low", "raised") if region.change > 0 else ("high", "lowered")
    size = amount(model, abs(region.change), 2)
    if model.positive is None:
        fault = (
            f"was guessing too {wrong} where {writer.say(*region.conditions)}, so it {verb} those predictions"
        )
    else:
        size = size.replace("%", " percentage points")
        where = writer.say(*region.conditions)
        fault = f"put the chance of “{model.positive}” too {wrong} where {where}, so it {verb} it"
    return f"the model {fault} by {f'up to {size}' if region.is_largest else f'{size} on average'}"


def _error(model: Model, m: int) -> str:
    (name, before), (_, after) = map(model.family.spoken_error, model.train_errors[m - 1 : m + 1])
    closeness = abs(after - before) / max(abs(before), 1e-300)
    if closeness < 1e-5:
        return f"{name} stayed at about {number(after)}"
    digits = max(3, 1 - math.floor(math.log10(closeness)))
    went = "fell" if after < before else "rose"
    return f"{name} {went} from {number(before, digits)} to {number(after, digits)}"
