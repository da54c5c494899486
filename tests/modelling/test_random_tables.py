"""Any table with any options gives a model that answers everything, or a message."""

import re

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.analysis.drivers import Drivers
from gbviz.analysis.predictions import predict_own
from gbviz.boosting.lineup import LEARNERS
from gbviz.modelling.model import from_json
from gbviz.modelling.model_file import to_json
from gbviz.present import verdict
from gbviz.present.effects import effect_panels, finding_panel, large_effect_panel
from gbviz.present.findings import finding_sentences, noise_note
from gbviz.present.narration import sentences
from gbviz.present.predictions import prediction_table
from gbviz.present.tasks import task_of
from gbviz.present.waterfall import waterfall_panel
from tests.fuzzing import seeds
from tests.present.results import assessed


def random_column(rng, rows):
    x = rng.normal(size=rows)
    kinds = [
        x,
        x.round(),
        np.exp(8 * x),
        1e-30 * x,
        1.7e9 + x,
        np.maximum(x, 1.5),
        rng.choice(list("abc"), rows),
        rng.integers(0, 60, rows).astype(str).astype(object) + "k",
        x > 2,
        pd.date_range("2020", periods=rows, freq=rng.choice(["D", "MS", "h", "W"])),
        pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 30, rows), "D"),
    ]
    return pd.Series(kinds[rng.integers(len(kinds))]).mask(rng.random(rows) < rng.choice([0, 0, 0.03, 0.9]))


def random_case(rng):
    rows = rng.choice([5, 9, 30, 300])
    table = pd.DataFrame({f"c{k}": random_column(rng, rows) for k in range(rng.integers(1, 5))})
    ranks = table.astype(str).rank().fillna(0).to_numpy() / rows - 0.5
    signal = ranks[:, 0] + 4 * ranks[:, 0] * ranks[:, -1] + rng.choice([0, 0.3]) * rng.normal(size=rows)
    targets = [
        signal,
        np.exp(9 * signal),
        rng.poisson(np.exp(signal) / 9),
        signal > 0.5,
        (3 * signal).round().astype(str).astype(object) + "c",
    ]
    kind, features = rng.integers(len(targets)), list(table)
    table = table.assign(y=targets[kind], w=rng.choice([0, 0.01, 1, 900], rows), g=rng.integers(0, 4, rows))
    choices = {
        "loss": ["absolute", "huber", "quantile", "poisson"] if kind < 3 else ["logistic", "multinomial"],
        "learner": list(LEARNERS),
        "knots": [0, 1, 5],
        "degree": [0, 1, 5],
        "df": [None, 3],
        "validation": [0, 0.3],
        "holdout": ["last", "random"],
        "weights": ["w"],
        "groups": ["g"],
        "pairs": [0, [("c0", features[-1])]],
        "monotone": [{"c0": "up"}],
    }
    options = {name: own[rng.integers(len(own))] for name, own in choices.items() if rng.random() < 0.25}
    return table, options | {"features": features, "rounds": 30}


@pytest.mark.filterwarnings("ignore:In “")
@pytest.mark.parametrize("seed", seeds(200))
def test_a_model_or_a_message(seed):
    table, options = random_case(np.random.default_rng(seed))
    try:
        fitted = gbviz.fit(table, "y", **options)
    except gbviz.InputError as error:
        assert str(error).endswith(".")
        return
    model = from_json(to_json(fitted))
    np.testing.assert_array_equal(model.predict(table), fitted.predict(table))
    answers = [
        model.predict(table, model.last_round),
        model.contributions(table),
        model.effect("c0").iloc[:, 1:],
    ]
    if model.beats_baseline is not None:
        answers += [
            model.importance(),
            model.predict_proba(table) if model.classes else model.predict_range(table),
        ]
    assert all(np.isfinite(answer).all(axis=None) for answer in answers)


@pytest.mark.parametrize("seed", seeds(40))
def test_every_sentence_and_chart_of_the_results_can_be_made(seed):
    table, options = random_case(np.random.default_rng([seed, 1]))
    try:
        result = assessed(table, "y", **options)
    except gbviz.InputError as error:
        assert str(error).endswith(".")
        return
    drivers, task = Drivers(result), task_of(result.model)
    panels = [
        *effect_panels(drivers, drivers.terms),
        large_effect_panel(drivers, drivers.terms[0]),
        *(finding_panel(drivers, finding) for finding in drivers.findings),
        *task.score_panels(result),
        *task.score_panels(result, aggregated=True),
        waterfall_panel(result.model, result.m, result.data.x[:, 0], {}),
    ]
    said = [
        *sentences(result.run),
        *(
            say(result)
            for say in (verdict.verdict, verdict.in_practice, verdict.how_tested, verdict.score_table)
        ),
        *(say(drivers) for say in (finding_sentences, noise_note)),
        *((one.title, one.charts[0].note, one.charts[0].figure["layout"]) for one in panels),
    ]
    assert not re.search(r"\b(nan|inf)\b", str(said))
    assert prediction_table(predict_own(table, result.at)).notna().all(axis=None)
