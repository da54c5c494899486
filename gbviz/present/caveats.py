"""What a reader who never saw the app should know about a run."""

from gbviz.analysis.assessment import Assessment
from gbviz.modelling.roles import gives_target_away
from gbviz.modelling.spec import Setup, Spec
from gbviz.present.findings import ASSOCIATION
from gbviz.present.tasks import task_of
from gbviz.present.words import count, listed
from gbviz.tables.read import Reading

FEW_ROWS = 200
FEW_OF_A_CLASS = 30


def introduction(result: Assessment, setup: Setup) -> str:
    features, rows = result.model.features, count(len(result.data.weights), "row")
    using = listed(features, 6) if len(features) <= 6 else f"{len(features):,} other columns"
    return (
        f"A model of {task_of(result.model).question}. "
        f"It was built from {rows} of {setup.file.name}, using {using}."
    )


def about_weights(spec: Spec) -> list[str]:
    return [f"Averages and scores are weighted by {spec.weights}."] if spec.weights else []


def about_groups(spec: Spec) -> list[str]:
    if not spec.groups:
        return []
    return [f"Rows with the same {spec.groups} were never split between training and testing."]


def caveats(result: Assessment, setup: Setup, reading: Reading) -> list[str]:
    spec, model, rows = setup.spec, result.model, len(result.data.weights)
    notes = [ASSOCIATION, "The scores hold for new rows only as far as those are like these."]
    if result.m != model.best_round:
        notes.append(
            f"This is the model after {count(result.m, 'round')}. "
            f"It was at its best after {model.best_round:,}."
        )
    if skipped := len(reading.table) - rows:
        notes.append(
            f"Left out: {count(skipped, 'row')} with no "
            f"{model.target.name}{' or no weight' if spec.weights else ''}."
        )
    if reading.questions or reading.alerts:
        notes.append(
            "Some of the file’s cells can be read in more than one way, and the reading was not confirmed."
        )
    y = result.run.problem.y[model.focus]
    if len(model.features) > 1 and (
        leaks := [
            name
            for name, x in zip(model.features, result.data.encoded, strict=True)
            if gives_target_away(x, y)
        ]
    ):
        notes.append(
            f"{model.target.name} can be read almost exactly from {listed(leaks, joint='or')} alone. "
            "If that is not known in advance, the scores are too good."
        )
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
    notes += about_weights(spec) + about_groups(spec)
    ways = {"up": "rise", "down": "fall"}
    return notes + [
        f"The model was told that predictions only {ways[way]} with {name}."
        for name, way in spec.monotone.items()
    ]
