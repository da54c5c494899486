"""The list to act on, and the next periods, against tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.future import Future, needed
from gbviz.analysis.predictions import predict_own
from gbviz.analysis.run import Run
from gbviz.present.predictions import HIGHEST, LOWEST, WORST, Listing, find_identifier
from gbviz.present.verdict import how_tested
from gbviz.tables.read import read

RNG = np.random.default_rng(0)
CALLS, PLAN = RNG.integers(0, 10, 300), RNG.choice(["Basic", "Plus"], 300)
TRUTH = 10.0 * CALLS - 30 * (PLAN == "Plus") + RNG.normal(size=300)
TARGETS = {
    "number": TRUTH.round(2),
    "two": np.where(TRUTH > 55, "Yes", "No"),
    "several": np.array(["Low", "Mid", "Top"])[np.digitize(TRUTH, [15, 55])],
}


def listed(target, calls=CALLS, **options):
    table = pd.DataFrame(
        {"Customer": [f"C{k}" for k in range(300)], "Calls": calls, "Plan": PLAN, "y": target}
    )
    reading = read(table.to_csv(index=False).encode())
    run = Run(reading.table, {"target": "y", "rounds": 60} | options)
    run.judge()
    identifier = find_identifier(reading.table, ["y", *run.model.features])
    return run, Listing(
        predict_own(reading.table, run.evidence.at(None)), reading, reading.cells(), identifier
    )


def test_no_row_has_a_say_in_its_own_prediction():
    noise = RNG.normal(size=300)
    run, listing = listed(noise, RNG.normal(size=300), learner="tree", depth=6)
    predictions = predict_own(run.table, run.evidence.at(60))
    assert np.corrcoef(run.model.predict(run.table, 60), noise)[0, 1] > 0.6
    assert np.corrcoef(predictions.predicted, noise)[0, 1] < 0.2
    assert not predictions.trained_on.any()
    np.testing.assert_allclose(
        listing.predictions.scores[:, run.evidence.tested], run.evidence.at(None).scores
    )


def test_rows_trained_on_are_marked_and_rows_without_a_target_are_predicted():
    run, listing = listed(np.where(np.arange(300) < 50, np.nan, TRUTH), validation=0.2)
    table = listing.download(np.arange(300))
    assert (table["Trained on this row"] == "Yes").sum() == 200
    assert set(table["Trained on this row"][:50]) == {"No"}
    np.testing.assert_allclose(table.iloc[:, 4], run.model.predict(run.table))


@pytest.mark.parametrize(("task", "positive"), [("number", None), ("two", "Yes"), ("several", "Top")])
def test_the_ranking_and_its_reasons_follow_the_truth(task, positive):
    _, listing = listed(TARGETS[task], positive=positive)
    table = listing.download(listing.find(HIGHEST))
    assert list(table["Rank"]) == list(range(1, 301))
    calls, plan, reason = table.loc[0, ["Calls", "Plan", "Reason 1"]]
    assert int(calls) >= (8 if task == "two" else 9)  # “Yes” is as certain at 8 as at 9
    assert (plan, reason) == ("Basic", f"▲ Calls: {calls}")
    assert "▲ Plan: Basic" in table.filter(like="Reason").loc[0].tolist()
    assert listing.reasons(listing.find(LOWEST)[:1])["Reason 1"][0].startswith("▼ Calls")
    if task == "number":
        held = TRUTH[listing.find(HIGHEST)]
        assert 0.7 < np.mean((table["Low of 80% range"] < held) & (held < table["High of 80% range"])) < 0.9
    if task == "several":
        np.testing.assert_allclose(table.filter(like="Chance of").sum(axis=1), 1)
        assert (table.iloc[:, 4] == table["y"]).mean() > 0.9


@pytest.mark.parametrize(("task", "wrong"), [("number", 500), ("two", "No"), ("several", "Low")])
def test_rows_are_found_by_worst_miss_and_by_identifier(task, wrong):
    target, row = TARGETS[task].copy(), int(TRUTH.argmax())
    target[row] = wrong
    _, listing = listed(target)
    assert listing.find(WORST)[0] == row
    found = listing.find(HIGHEST, " c29")
    assert (found[0], sorted(found)) == (29, [29, *range(290, 300)])


def test_the_future_has_each_open_shop_and_asks_for_what_it_cannot_know():
    months = pd.date_range("2019-01-01", periods=48, freq="MS")
    table = pd.DataFrame(
        [(m, shop) for m in months for shop in "ABC" if shop != "C" or m.year < 2022],
        columns=["Month", "Shop"],
    )
    table["Price"] = RNG.uniform(1, 3, len(table))
    table["Sales"] = 50 - 10 * table["Price"] + 9 * (table["Shop"] == "A")
    run = Run(table, {"target": "Sales", "rounds": 30})
    run.judge()
    future = Future(run)
    rows = future.rows(future.usual_periods)
    expected = [(month, shop) for shop in "AB" for month in pd.date_range("2023-01", periods=12, freq="MS")]
    assert list(zip(rows["Month"], rows["Shop"], strict=True)) == expected
    assert rows["Price"].isna().all()
    assert [needed(run.model, run.data, m) for m in (30, 0)] == [["Price"], []]
    assert "knew each row’s Price" in " ".join(how_tested(Assessment(run, 30)))


def test_a_slight_push_is_no_reason():
    _, listing = listed(10.0 * CALLS + 1.0 * (PLAN == "Plus"), loss="squared")
    assert list(listing.reasons(listing.find(HIGHEST)[:5])) == ["Reason 1"]
