"""What a reader who never saw the app should know about a run."""

import numpy as np

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.future import Future
from gbviz.analysis.run import Run
from gbviz.analysis.suspects import aftermath, giveaways, stray_rows, unfinished_rows
from gbviz.modelling.spec import Setup, Spec
from gbviz.present.findings import ASSOCIATION
from gbviz.present.forecast import about_idle
from gbviz.present.tasks import task_of
from gbviz.present.words import count, listed, value_of
from gbviz.tables.read import Reading

FEW_ROWS = 200
FEW_OF_A_CLASS = 30


def introduction(result: Assessment, setup: Setup) -> str:
    features, rows = result.model.features, count(result.data.table_rows, "row")
    using = listed(features, 6) if len(features) <= 6 else f"{len(features):,} other columns"
    return (
        f"A model of {task_of(result.model).question}. "
        f"It was built from {rows} of {setup.file.name}, using {using}."
    )


def about_weights(result: Assessment, spec: Spec) -> list[str]:
    if not spec.weights:
        return []
    data, rows = result.data, len(result.data.weights)
    if not data.is_of_counts:
        return [f"Averages and scores are weighted by {spec.weights}."]
    total = round(data.total_weight)
    fewer = f", here stood for by {rows:,} rows" if rows < total else ""
    return [f"Each row of the file is repeated by {spec.weights}, which makes {total:,} cases{fewer}."]


def about_groups(result: Assessment, spec: Spec) -> list[str]:
    if not ((name := result.data.grouped_by) and result.is_tested):
        return []
    why = "" if spec.groups else f", since they nearly always have the same {result.model.target.name}"
    return [f"Rows with the same {name} were never split between training and testing{why}."]


def about_entity(result: Assessment, spec: Spec) -> str:
    """Why the one column that settles the target explains nothing."""
    name = result.data.grouped_by
    if not name or spec.groups or name in result.model.features:
        return ""
    return (
        f"Rows with the same {name} nearly always have the same {result.model.target.name}, so the model "
        f"was tested on new ones. To look up known ones instead, add {name} to the features."
    )


def about_aftermath(run: Run) -> list[str]:
    return [
        f"“{name}” is nearly always empty or 0 unless {run.model.target.name} is {label}. "
        "If it is entered afterwards, the scores are too good, and it should be no feature."
        for name, label in list(aftermath(run).items())[:3]
    ]


def about_unfinished(run: Run, rows: np.ndarray) -> str:
    data, name = run.data, run.model.target.name
    assert data.series
    start = data.encoded[data.series.date, np.isin(data.positions, rows)].min()
    date = value_of(data.features[data.series.date], start)
    if start < data.series.dates[-1]:
        what = f"From {date} on, {name} is 0. If those periods were yet to come, they drag"
    else:
        what = (
            f"On the last date, {date}, {name} falls far more than ever before. "
            "If that period was not yet over, it drags"
        )
    return f"{what} down the forecast and the scores."


def about_left_out(run: Run, spec: Spec) -> list[str]:
    data, name, notes = run.data, run.model.target.name, []
    if skipped := len(run.table) - data.table_rows - len(data.idle):
        notes.append(
            f"Left out: {count(skipped, 'row')} with no {name}{' or no weight' if spec.weights else ''}."
        )
    if data.idle:
        notes.append(about_idle(Future(run)))
    return notes


def caveats(result: Assessment, setup: Setup, reading: Reading) -> list[str]:
    spec, model, rows = setup.spec, result.model, len(result.data.weights)
    notes = [ASSOCIATION, "The scores hold for new rows only as far as those are like these."]
    if result.m != model.best_round:
        notes.append(
            f"This is the model after {count(result.m, 'round')}. "
            f"It was at its best after {model.best_round:,}."
        )
    notes += about_left_out(result.run, spec)
    if chosen := len(set(spec.reading.get("leave_out", ()))):
        notes.append(f"Left out by choice: {count(chosen, 'row')} of the file.")
    if reading.questions or reading.alerts:
        notes.append(
            "Some of the file’s cells can be read in more than one way, and the reading was not confirmed."
        )
    if far := len(stray_rows(result.run)):
        notes.append(
            f"In {count(far, 'row')}, {model.target.name} is far from all other values. That sways averages."
        )
    if len(unfinished := unfinished_rows(result.run)):
        notes.append(about_unfinished(result.run, unfinished))
    if leaks := giveaways(result.run):
        notes.append(
            f"{model.target.name} can be read almost exactly from {listed(leaks, joint='or')} alone. "
            "If that is not known in advance, or new rows have new values of it, the scores are too good."
        )
    else:
        notes += about_aftermath(result.run)
    if rows < FEW_ROWS:
        notes.append(f"With only {count(rows, 'row')}, another sample could give a different picture.")
    if labels := task_of(model).labels:
        seen = model.family.observed(result.run.problem.y).sum(axis=1)
        sizes = zip(labels, [*seen, rows - seen.sum()], strict=False)
        if rare := [f"“{label}”" for label, size in sizes if size < FEW_OF_A_CLASS]:
            notes.append(
                f"Fewer than {FEW_OF_A_CLASS} rows are {listed(rare, joint='or')}, "
                "so figures for those are rough."
            )
    if result.data.series:
        notes.append(
            "A forecast carries the trend and the seasons on. It knows nothing of holidays or events to come."
        )
    notes += about_weights(result, spec) + about_groups(result, spec)
    ways = {"up": "rise", "down": "fall"}
    return notes + [
        f"The model was told that predictions only {ways[way]} with {name}."
        for name, way in spec.monotone.items()
    ]
