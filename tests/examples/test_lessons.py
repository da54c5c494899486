"""Each lesson shows what it says."""

import numpy as np

import gbviz
from gbviz.examples.lessons import LESSONS
from gbviz.examples.toys import TOYS
from gbviz.modelling.open_choices import Guesses


def models_of(name):
    """The table, then the pinned models and the live one."""
    lesson = LESSONS[name]
    table = gbviz.read_table(lesson.setup.file.data)
    specs = [Guesses(table).complete(setup.spec) for setup in (*lesson.pins, lesson.setup)]
    return table, *(gbviz.fit(table, **spec.fit_options()) for spec in specs)


def from_truth(name, table, model):
    return model.predict(table, round=model.last_round) - TOYS[LESSONS[name].sample].truth(table)


def test_too_many_knots_overfit():
    table, few, many = models_of("overfit")
    assert many.ensemble.errors[-1] < 0.8 * few.ensemble.errors[-1]
    assert many.validation_errors[-1] > 1.5 * few.validation_errors[-1]
    assert from_truth("overfit", table, few).std() < 0.25


def test_each_degree_ends_closer():
    table, *models = models_of("degree")
    steps, pieces, curve = (from_truth("degree", table, model).std() for model in models)
    assert steps > 1.5 * pieces > 2.25 * curve


def test_absolute_loss_shrugs_off_outliers():
    table, squared, absolute = models_of("outliers")
    assert from_truth("outliers", table, squared).mean() > 0.5
    assert from_truth("outliers", table, absolute).abs().max() < 0.15


def test_line_search_outruns_the_classic_step():
    _, classic, searched = models_of("line-search")
    assert searched.ensemble.errors[20] < classic.ensemble.errors[500]


def test_the_features_that_matter_win_first():
    _, model = models_of("selection")
    assert set(model.history.feature[1:51]) == {"x3", "x8", "x15"}
    assert model.history.feature.nunique() > 10


def test_xor_needs_depth_two():
    table, stumps, deeper = models_of("xor")
    assert min(stumps.validation_errors) > 0.93 * np.log(2)
    assert np.mean((deeper.predict(table) > 0.5) == (table.x1 * table.x2 > 0)) > 0.95


def test_a_pair_joins_on_the_bike_sample():
    table, without, paired = models_of("pair")
    by_hour = table.groupby(["Working day", "Hour"])["Bikes rented"].mean()
    assert {8, 17} <= set(by_hour["Yes"].nlargest(3).index)
    assert 12 <= by_hour["No"].idxmax() <= 16
    assert (paired.history.feature[:21] == "Hour × Working day").any()
    assert paired.validation_errors[-1] < 0.5 * without.validation_errors[-1]


def test_a_dates_parts_appear_in_turn():
    table, model = models_of("seasons")
    assert list(model.history.feature[1:].unique()) == ["Date: weekday", "Date: time of year", "Date: trend"]
    weekend, season = table.Date.dt.day_of_week > 4, model.effect("Date: time of year")
    assert table.Births[weekend].mean() < 0.7 * table.Births[~weekend].mean()
    assert 213 <= season.value[season.effect.idxmax()] <= 266  # August to the equinox
    assert np.ptp(model.effect("Date: trend").effect) < 0.05 * table.Births.mean()
