"""Sentences on whether a run is any good, and on what its scores rest."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.advice import Lead, lead
from gbviz.analysis.assessment import RANGE_COVERAGE, Assessment
from gbviz.analysis.future import needed
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import Feature
from gbviz.present.level_order import natural_order
from gbviz.present.rounds import RUN_LETTERS
from gbviz.present.tasks import task_of
from gbviz.present.words import count, listed, number, percent, told_apart

NO_SKILL = (
    "There is no evidence that this model beats one guess for all, so what it shows may be noise. "
    "Judge has the scores."
)
UNTESTED = "No rows were held out, so nothing shows whether the model beats one guess for all on new rows."


def verdict(result: Assessment) -> str:
    found = result.at.verdict
    if found is None:
        return UNTESTED
    if result.m == 0:
        if result.model.best_round:
            return "At round 0 the model is still one guess for all."
        return (
            "No round beats one guess for all on rows that it did not train on, "
            "so the best model is that guess."
        )
    rows = (
        "later rows than it trained on" if result.data.tests_later_rows else "rows that it did not train on"
    )
    if found.beats_baseline and (gap := _behind_last_year(result)):
        return f"The model beats one guess for all, but {gap}"
    if found.beats_baseline:
        error, saved = task_of(result.model).headline(result)
        gain, low, high = (percent(share, 2 if saved.high - saved.low > 0.02 else 3) for share in saved)
        likely = "" if low == high else f" (likely {low} to {high})"
        sureness = "very probably" if found.gain > 2 * found.standard_error else "probably"
        how = f"{'clearly' if found.gain > 4 * found.standard_error else sureness} beats"
        error = _in_a_sentence(error)
        return f"The model {how} one guess for all: on {rows}, its {error} is {gain} lower{likely}."
    if found.gain > 0:
        reason = f"{percent(found.gain)} lower, which luck could do" if found.gain > 5e-4 else "hardly lower"
    else:
        reason = f"{percent(-found.gain)} higher" if found.gain < -1e-4 else "no lower"
    error = _in_a_sentence(result.model.family.error_name)
    return f"There is no evidence that the model beats one guess for all: on {rows}, its {error} is {reason}."


def is_doubtful(result: Assessment) -> bool:
    return not result.is_tested or result.lacks_skill or bool(_behind_last_year(result))


def in_practice(result: Assessment, threshold: float = 0.5) -> str:
    """What follows the verdict, in the data's own units."""
    if is_doubtful(result):
        return ""
    task = task_of(result.model)
    if not task.can_be_set_beside_last_year or result.last_year is None:
        return task.in_practice(result, threshold)
    luck = "" if result.misses_saved(result.last_year).low > 0 else ", a gap that luck could explain"
    return f"Its {_misses(result)}{luck}."


def forecast_warning(result: Assessment) -> str:
    """For wherever a forecast is shown."""
    gap = _behind_last_year(result)
    return gap and f"When tested, this model {gap}"


def _has_last_year(result: Assessment) -> bool:
    return task_of(result.model).can_be_set_beside_last_year and result.last_year is not None


def _behind_last_year(result: Assessment) -> str:
    if not _has_last_year(result):
        return ""
    ours, theirs, _ = result.beside_last_year(measures.mean_absolute)
    return (
        f"did worse than simply repeating last year’s values: its {_misses(result)}." if theirs < ours else ""
    )


def _misses(result: Assessment) -> str:
    *misses, rows = result.beside_last_year(measures.mean_absolute)
    ours, theirs = told_apart(task_of(result.model).miss, *misses)
    where = "" if rows == len(result.rows) else f" for the {count(rows, 'row')} with a year behind them"
    return f"forecasts{where} missed by {ours} on average, against {theirs} for the same period last year"


def score_table(result: Assessment, threshold: float = 0.5) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    task, rows = task_of(result.model), []
    has_last_year = _has_last_year(result) and result.beside_last_year(measures.mean_absolute)[2] == len(
        result.rows
    )
    # Under a low threshold one guess would call every row, which would flatter the model.
    for (name, meaning, measure, spell), plain in zip(
        task.yardsticks(threshold), task.yardsticks(0.5), strict=True
    ):
        score = result.score(measure)._replace(guess=result.value(plain.measure)[1])
        values = [*score, *([result.beside_last_year(measure)[1]] if has_last_year else [])]
        value, low, high, *others = (spell(value) if np.isfinite(value) else "–" for value in values)
        rows.append([f"{meaning} ({name})", value, f"{low} to {high}" if low != high else "–", *others])
    return [
        "",
        "The model",
        "90% interval",
        "One guess for all",
        *(["Last year"] if has_last_year else []),
    ], rows


def confusion_table(result: Assessment, threshold: float = 0.5) -> tuple[list[str], list[list[str]]]:
    labels = task_of(result.model).labels
    as_given = result.weights * (result.data.total_weight / result.data.weights.sum())
    counts = measures.confusion(result.actual, result.predicted, as_given, threshold)
    order = (len(labels) > 2 and natural_order(labels)) or list(range(len(labels)))
    labels, counts = [labels[k] for k in order], counts[np.ix_(order, order)]
    spell = "{:,.0f}".format if as_given.mean() > 0.5 else number
    rows = [[f"Really {label}", *map(spell, row)] for label, row in zip(labels, counts, strict=True)]
    return ["", *(f"Called {label}" for label in labels)], rows


def how_tested(result: Assessment) -> list[str]:
    data, rows = result.data, count(len(result.rows), "row")
    if not result.is_tested:
        return [f"These are scores on the {rows} that the model trained on, which flatter it."]
    is_best, folds = result.m == result.model.best_round, len(data.folds)
    if data.tests_later_rows:
        notes = [f"Scored on the last {rows}, each predicted from earlier rows only{_how_far_ahead(data)}."]
    elif folds > 1:
        notes = [f"Scored on all {rows}, in {folds} parts, each predicted by a run that did not train on it."]
    else:
        notes = [f"Scored on {rows} held out from training."]
    if is_best and result.m:
        notes.append(
            "The scores allow for the round having been picked on these rows."
            if folds > 1
            else "The round was picked on these same rows, so the scores are a little optimistic."
        )
    if not data.tests_later_rows and any(map(_tells_time, data.features)):
        notes.append("The tested rows lie between others in time, so this is not the score of a forecast.")
    if data.series and data.tests_later_rows and (given := needed(result.model, result.data, result.m)):
        notes.append(f"The model knew each row’s {listed(given)}, which a real forecast may not.")
    if result.range_held is not None:
        notes.append(
            f"Likely ranges, which should hold {RANGE_COVERAGE:.0%} of the time, "
            f"held for {result.range_held:.0%} of these rows."
        )
    return notes


def _tells_time(feature: Feature) -> bool:
    return feature.is_date or (
        feature.name.lower().endswith("year") and 1500 < feature.low < feature.high < 2200
    )


def _how_far_ahead(data: Dataset) -> str:
    if data.series is None:
        return ""
    dates = max(len(np.unique(data.encoded[data.series.date, fold.test])) for fold in data.folds)
    return f", up to {count(dates, 'period')} ahead"


def how_called(result: Assessment, threshold: float) -> str:
    if not task_of(result.model).has_threshold:
        return ""
    return f"A row is called “{result.model.positive}” when its chance is at least {threshold:.0%}."


def about_rounds(result: Assessment) -> str:
    model = result.model
    errors, best = model.validation_errors, model.best_round
    if result.m != best:
        return f"This is round {result.m:,}. The best is round {best:,}."
    text = f"Round {best:,} is the best"
    if errors[best] > min(errors):
        text += ": the earliest that tests as well as any"
    rise = errors[-1] / errors[best] - 1 if errors[best] > 1e-9 * errors[0] else 0
    if rise > 0.01:
        higher = f"{percent(rise)} higher" if rise < 9 else "far higher"
        return (
            f"{text}. By round {model.last_round:,} held-out error is {higher}, so later rounds are not used."
        )
    return f"{text}."


def lower_by(found: Lead) -> str:
    return f"its {_in_a_sentence(found.measure)} on held-out rows is {percent(found.share)} lower"


def better_run(results: Sequence[Assessment]) -> str:
    """Of runs that are each at their best round."""
    letters = RUN_LETTERS[: len(results)]
    leads = {(a, b): lead(results[a], results[b]) for a, b in permutations(range(len(results)), 2)}
    known = {pair: found for pair, found in leads.items() if found}
    if len(known) < len(leads):
        if not all(result.is_tested for result in results):
            return "A run that holds out no rows cannot be ranked."
        return (
            "These runs answer different questions, or were tested on different rows, so they are not ranked."
        )
    top = max(
        range(len(results)), key=lambda a: sum(found.share > 0 for (k, _), found in known.items() if k == a)
    )
    beaten = [b for (a, b), found in known.items() if a == top and found.is_sure and found.share > 0]
    if not beaten:
        return f"At their best rounds, {listed(letters)} cannot be told apart on held-out rows."
    closest = min(beaten, key=lambda b: known[top, b].share)
    text = (
        f"At its best round {letters[top]} is better than {listed([letters[b] for b in beaten])}: "
        f"{lower_by(known[top, closest])} than {letters[closest]}’s."
    )
    level = [letter for k, letter in enumerate(letters) if k != top and k not in beaten]
    return f"{text} It cannot be told apart from {level[0]}." if level else text


def _in_a_sentence(name: str) -> str:
    return name if name.startswith(("Poisson", "Huber")) else name[0].lower() + name[1:]
