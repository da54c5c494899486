from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import gbviz
from gbviz.boosting import tested, threads
from gbviz.modelling import evidence, folds, judging
from gbviz.modelling.folds import split_rows
from gbviz.modelling.training import Training

Y = np.random.default_rng(0).lognormal(size=200)


@pytest.mark.parametrize("share", [0, 0.001, 0.1, 0.2, 0.33, 0.9])
def test_held_out_numbers_mirror_the_whole_target(share):
    for y in (Y, Y.round()):
        held = split_rows(y, share, seed=1)
        assert held.sum() == round(share * len(y))
        for cut in np.unique(y):
            assert abs(held[y <= cut].sum() - share * (y <= cut).sum()) <= 1


def test_every_row_is_held_out_equally_often():
    shares = np.mean([split_rows(Y, 0.2, seed=seed) for seed in range(1000)], axis=0)
    np.testing.assert_allclose(shares, 0.2, atol=0.06)


def test_units_and_the_spelling_of_two_classes_do_not_move_the_split():
    for first, second in ((Y, 1000 * Y - 7), (np.sign(Y - 2), 1.0 * (Y < 2))):
        np.testing.assert_array_equal(split_rows(first, 0.2, 0), split_rows(second, 0.2, 0))


def test_the_error_curve_is_that_of_separate_fits(mixed):
    table = mixed.assign(East=1 * (mixed.Shop == "East"))
    table["y"] = table.Amount + 3 * np.log(table.Size) * table.East
    options = {"target": "y", "features": ["Size", "Age", "East"], "rounds": 40}
    run = Training(table, **options)
    list(run.judge())
    errors = []
    for fold in run.data.folds:
        alone, held = gbviz.fit(table[fold.train], validation=0, **options), table[fold.test]
        assert alone.pairs
        errors.append(np.mean((alone.predict(held, 40) - held.y) ** 2))
    assert sum(fold.test for fold in run.data.folds).tolist() == [1] * 300
    assert run.model.validation_errors[40] == pytest.approx(np.mean(errors))
    assert run.model.validation_spreads[40] == pytest.approx(np.std(errors, ddof=1) / 5**0.5)
    np.testing.assert_array_equal(
        run.model.raw_score(table, 40), gbviz.fit(table, validation=0, **options).raw_score(table)
    )


def test_the_best_round_is_the_earliest_as_good_as_the_best(mixed, options_for):
    model = gbviz.fit(mixed, **options_for(learner="linear"))
    errors = model.history.validation_error
    assert errors[model.best_round] < 1.005 * errors.min()
    assert model.best_round <= errors.idxmin()


def test_a_lucky_dip_is_not_the_best_round(mixed, options_for):
    run = Training(mixed, **options_for(rounds=100))
    list(run.judge())
    errors = 1 + (np.arange(101) - 60) ** 2 / 1e4
    errors[90] = 0.99
    runs = [
        tested.Tested(run.model.ensemble, np.flatnonzero(fold.test), list(errors)) for fold in run.data.folds
    ]
    assert evidence.Evidence(run.model, run.data, run.problem, runs).best_round == pytest.approx(60, abs=2)


@pytest.mark.parametrize("options", [{}, {"validation": 0.3}, {"holdout": "last"}])
def test_copies_and_groups_stay_on_one_side(mixed, options):
    table = mixed.assign(Home=mixed.index // 7, Row=mixed.index)
    table = pd.concat([table, table[::4].assign(Home=lambda t: t.Home + 1000 * (t.Row % 8 == 0))])
    for groups, together in ((None, ["Row"]), ("Home", ["Row", "Home"])):
        data = Training(table, "Amount", ["Size", "Age"], groups=groups, **options).data
        assert data.folds
        for fold in data.folds:
            assert all(set(table[name][fold.train]).isdisjoint(table[name][fold.test]) for name in together)


def test_rows_that_are_identical_by_chance_are_separate_observations():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(["a", "b"], (600, 2)), columns=["p", "q"])
    model = gbviz.fit(table.assign(y=rng.random(600) < np.where(table.p == "a", 0.7, 0.3)), "y", rounds=50)
    assert model.beats_baseline


def test_a_very_large_table_is_tested_on_one_split(mixed, options_for, monkeypatch):
    monkeypatch.setattr(folds, "ONE_SPLIT_FROM", 300)
    data = Training(mixed, **options_for()).data
    assert data.trained.all() and [fold.test.sum() for fold in data.folds] == [60]


@pytest.mark.parametrize("learner", ["spline", "tree"])
def test_threads_change_nothing(mixed, options_for, monkeypatch, learner):
    histories = []
    for least in (0, np.inf):
        monkeypatch.setattr(judging, "MOST_CELLS_SENT", least)
        monkeypatch.setattr(threads, "LONG_COLUMN", least)
        histories.append(gbviz.fit(mixed, **options_for(rounds=60, learner=learner)).history)
    pd.testing.assert_frame_equal(*histories, check_exact=True)


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_a_fit_holds_blas_to_one_thread_and_then_lets_go(mixed, options_for, monkeypatch):
    during = []
    monkeypatch.setattr(judging, "MOST_CELLS_SENT", 0)
    monkeypatch.setattr(judging, "cores", lambda: during.append(blas_threads()) or 1)
    with threadpool_limits(2):
        gbviz.fit(mixed, **options_for(rounds=5))
        assert (during, blas_threads()) == ([{1}], {2})


def test_the_last_of_two_overlapping_fits_lets_go_of_blas():
    with threadpool_limits(2), ExitStack() as first, ExitStack() as second:
        for fit in (first, second):
            fit.enter_context(threads.one_blas_thread)
        first.close()
        assert blas_threads() == {1}
        second.close()
        assert blas_threads() == {2}


def test_look_alikes_do_not_chain_groups_together():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            name: random.integers(0, top, 3000)
            for name, top in {"Age": 60, "Tenure": 120, "Plan": 3, "y": 2}.items()
        }
    )
    data = Training(table.assign(Branch=np.arange(3000) % 15), "y", groups="Branch", rounds=0).data
    assert [fold.test.sum() for fold in data.folds] == [600] * 5
