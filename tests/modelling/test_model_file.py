import json
import os
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.lineup import LEARNERS
from gbviz.modelling.model import from_json
from gbviz.modelling.model_file import to_json
from tests.fuzzing import seeds, with_junk

RELEASED = sorted(Path(__file__).parent.glob("version_*/*.json"))
every_released_file = pytest.mark.parametrize(
    "path", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem}"
)
pytestmark = pytest.mark.filterwarnings("ignore:In “")


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("loss", FAMILIES)
def test_a_loaded_model_predicts_identically(mixed, options_for, tmp_path, loss, learner):
    model = gbviz.fit(mixed, **options_for(loss, learner=learner, rounds=12, pairs=[("Age", "Shop")]))
    model.save(tmp_path / "model.json")
    loaded = gbviz.load(tmp_path / "model.json")
    new = mixed.assign(Shop=mixed.Shop.replace("East", "West"), Size=mixed.Size.where(mixed.Size < 3) * 2)
    for m in range(13):
        np.testing.assert_array_equal(loaded.predict(new, round=m), model.predict(new, round=m))
    pd.testing.assert_frame_equal(loaded.history, model.history)
    assert to_json(loaded) == to_json(model)
    assert (loaded.best_round, loaded.beats_baseline) == (model.best_round, model.beats_baseline)
    pd.testing.assert_series_equal(loaded.importance(), model.importance())
    for ask, argument in (
        ("effect", "Day"),
        ("contributions", new),
        ("predict_proba" if model.classes else "predict_range", new),
    ):
        pd.testing.assert_frame_equal(getattr(loaded, ask)(argument), getattr(model, ask)(argument))


@every_released_file
def test_released_files_still_open(path):
    rows, model = pd.read_csv(path.with_name("rows.csv")), gbviz.load(path)
    for opened in (model, from_json(to_json(model))):
        np.testing.assert_allclose(opened.predict(rows, round=8), rows[path.stem])


def test_the_file_does_not_grow_with_the_rows(mixed, options_for):
    options = options_for(rounds=5, df=6, validation=0)  # so that both fits choose the same features
    small, large = (to_json(gbviz.fit(pd.concat([mixed] * k), **options)) for k in (1, 20))
    assert len(large) < 1.2 * len(small)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a gbviz model"),
        ('{"format": "gbviz-model", "vers', "cut short"),
        ("[" * 100_000, "not a gbviz model"),
        ('{"format": "gbviz-model", "version": 3}', "newer gbviz"),
        ('{"format": "gbviz-model", "version": 1}', "damaged"),
    ],
    ids=range(5),
)
def test_a_bad_file_gets_a_clear_message(text, message):
    with pytest.raises(gbviz.InputError, match=message):
        from_json(text)


def test_a_failed_save_keeps_the_old_file(mixed, options_for, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(gbviz.InputError, match="No space"):
        gbviz.fit(mixed, **options_for(rounds=2)).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@every_released_file
def test_fuzzed_files_give_a_model_or_a_message(path):
    text, rows = path.read_text(), pd.read_csv(path.with_name("rows.csv"))
    refused = 0
    for seed in seeds(200):
        try:
            model = from_json(with_junk(text, random.Random(seed)))
            assert np.isfinite(model.predict(rows, round=model.last_round)).all()
            assert len(model.history) == model.last_round + 1
            assert len(model.effect(model.features[0])) and len(model.contributions(rows))
            if model.findings.ranges:
                assert len(model.predict_range(rows))
            if model.findings.importance:
                assert len(model.importance())
        except gbviz.InputError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("loss", "absent"),
    [("squared", ["ceiling"]), *((loss, ["floor", "ceiling"]) for loss in ("huber", "poisson", "quantile"))],
)
def test_a_file_without_the_optional_bounds_opens(mixed, options_for, tmp_path, loss, absent):
    model, path = gbviz.fit(mixed, **options_for(loss, rounds=10)), tmp_path / "model.json"
    model.save(path)
    record = json.loads(path.read_text(encoding="utf-8"))
    del record["findings"]["ranges"]["ceiling"]
    for name in absent:
        del record["loss_parameters"][name]
    path.write_text(json.dumps(record), encoding="utf-8")
    np.testing.assert_array_equal(gbviz.load(path).predict_range(mixed), model.predict_range(mixed))
