"""Ranges follow the features that make a target erratic."""

import numpy as np
import pandas as pd
import pytest

import gbviz


def deliveries(rows, seed, erratic=True):
    """The mean is 30 + 2 × Distance whatever the carrier, the load or a gap in Weight."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Distance": random.uniform(0, 10, rows),
            "Carrier": random.choice(["Steady", "Usual", "Erratic"], rows),
            "Load": random.random(rows),
            "Weight": np.where(random.random(rows) < 0.2, np.nan, random.random(rows)),
        }
    )
    spread = table.Carrier.map({"Steady": 0.4, "Usual": 1, "Erratic": 2}) * (0.5 + table.Load)
    spread = spread * (1 + table.Weight.isna()) if erratic else 1
    return table.assign(Minutes=30 + 2 * table.Distance + spread * random.normal(size=rows))


@pytest.fixture(scope="module")
def model():
    return gbviz.fit(deliveries(3000, 0), "Minutes", rounds=60)


def test_a_range_holds_in_every_segment(model):
    new = deliveries(20_000, 1)
    ranges = model.predict_range(new)
    held = new.Minutes.between(ranges.low, ranges.high)
    for segments in (new.Carrier, new.Load // 0.25, new.Weight.isna()):
        np.testing.assert_allclose(held.groupby(segments).mean(), 0.8, atol=0.055)


def test_a_saved_model_gives_the_same_ranges_even_for_a_new_level(model, tmp_path):
    model.save(tmp_path / "model.json")
    new = deliveries(60, 2).replace({"Carrier": {"Usual": "New"}})
    with pytest.warns(UserWarning, match="Carrier"):
        ours, saved = (one.predict_range(new) for one in (model, gbviz.load(tmp_path / "model.json")))
    pd.testing.assert_frame_equal(ours, saved)
    widths = (ours.high - ours.low).groupby(new.Carrier).median()
    assert widths["Steady"] < widths["New"] < widths["Erratic"]


@pytest.mark.parametrize("seed", range(5))
def test_even_noise_gives_no_feature_a_say(seed):
    assert not gbviz.fit(
        deliveries(300 * seed + 60, seed, False), "Minutes", rounds=40
    ).findings.ranges.spreads
