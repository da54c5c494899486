"""What a model says of a table, and of itself."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.boosting.lineup import LEARNERS
from gbviz.examples.samples import sample_bytes
from gbviz.modelling.training import Training

every_learner = pytest.mark.parametrize("learner", LEARNERS)


@every_learner
def test_several_classes_in_one_run(mixed, learner):
    model = gbviz.fit(mixed, "Grade", ["Size", "Age", "Shop"], positive="mid", learner=learner, rounds=60)
    chances, scores = model.predict_proba(mixed), model.raw_score(mixed)
    assert (model.settings.loss, sorted(model.classes)) == ("multinomial", ["high", "low", "mid"])
    assert list(chances) == model.classes
    np.testing.assert_allclose(chances, np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True))
    np.testing.assert_allclose(model.predict(mixed), chances.mid)
    np.testing.assert_allclose(
        model.predict_proba(mixed, 0).iloc[0], mixed.Grade.value_counts(True)[model.classes]
    )
    assert (chances.idxmax(axis=1) == mixed.Grade).mean() > 0.6


def test_one_class_against_the_rest(mixed):
    model = gbviz.fit(mixed, "Grade", ["Size"], loss="logistic", positive="low", rounds=5)
    assert list(model.predict_proba(mixed)) == ["low", "not low"]


@every_learner
@pytest.mark.parametrize("loss", ["squared", "poisson", "logistic", "multinomial"])
def test_contributions_add_up_and_are_the_effects(mixed, options_for, loss, learner):
    model = gbviz.fit(
        mixed, **options_for(loss, learner=learner, depth=1, rounds=40, pairs=[("Size", "Shop")])
    )
    parts, scores = model.contributions(mixed), model.raw_score(mixed).reshape(len(mixed), -1)
    np.testing.assert_allclose(parts.sum(axis=1), scores[:, model.focus], atol=1e-10)
    np.testing.assert_allclose(parts.drop(columns="baseline").mean(), 0, atol=0.01)
    effect = model.effect("Size")
    probes = mixed.iloc[[0] * len(effect)].assign(Size=effect.value.to_numpy())
    np.testing.assert_allclose(model.contributions(probes).Size, effect.effect, atol=1e-10)
    assert ((effect.low < effect.effect) & (effect.effect < effect.high)).all()


def test_importance_is_the_held_out_error_without_a_feature(mixed, options_for):
    training = Training(mixed, **options_for(rounds=80, validation=0.3, pairs=0))
    list(training.judge())
    model, held = training.model, mixed[~training.data.trained]
    misses, parts = held.Amount - model.predict(held), model.contributions(held)
    expected = [((misses + parts[name]) ** 2 - misses**2).mean() for name in ("Size", "Age", "Shop")]
    np.testing.assert_allclose(
        model.importance()[["Size", "Age", "Shop"]] * model.validation_errors[0], expected
    )
    assert list(model.findings.importance.real) == [True, True, True, False]


def test_bands_are_wider_where_rows_are_few(mixed):
    effect = gbviz.fit(mixed, "Amount", ["Size", "Age"], rounds=100).effect("Size").set_index("value")
    widths = effect.high - effect.low
    assert widths[widths.index > 10].min() > 2 * widths[(widths.index > 0.5) & (widths.index < 1.5)].median()


def test_a_class_that_is_never_missed_has_a_band_that_says_something():
    def effect(table):
        return gbviz.fit(table, "Species", positive="Gentoo", loss="multinomial", rounds=150).effect(feature)

    penguins, feature = gbviz.read_table(sample_bytes("penguins")), "Bill depth (mm)"
    band = effect(penguins).dropna()
    assert (band.high - band.effect).max() < 2.5
    for half in (penguins[::2], penguins[1::2]):
        other = effect(half).dropna()
        assert (
            pd.Series(np.interp(band.value, other.value, other.effect), band.index)
            .between(band.low, band.high)
            .all()
        )


def test_nothing_is_claimed_when_nothing_was_tested(mixed, options_for):
    model = gbviz.fit(mixed, **options_for(rounds=5, validation=0))
    assert model.beats_baseline is None
    for ask in (model.importance, lambda: model.predict_range(mixed)):
        with pytest.raises(gbviz.InputError, match="No row was held out"):
            ask()


@every_learner
@pytest.mark.parametrize("loss", ["squared", "absolute", "logistic", "multinomial"])
@pytest.mark.parametrize("pairs", ["auto", [("Age", "Size"), ("Age", "Shop")]])
def test_only_rises_and_only_falls_hold_at_every_round(mixed, options_for, learner, loss, pairs):
    ways = {"Age": "down", "Size": "up"}
    model = gbviz.fit(
        mixed, **options_for(loss, learner=learner, rounds=30, validation=0), monotone=ways, pairs=pairs
    )
    for name, sign in (("Age", -1), ("Size", 1)):
        probes = mixed.loc[mixed.index[:8].repeat(60)].assign(**{name: np.tile(np.linspace(-1, 25, 60), 8)})
        for m in (1, 2, 7, model.last_round):
            assert (sign * np.diff(model.predict(probes, m).reshape(8, 60)) >= -1e-10).all()
    assert model.history.train_error.iloc[-1] < model.history.train_error[0]


def test_a_true_constraint_costs_nothing(mixed):
    free, held = (
        gbviz.fit(mixed, "Amount", ["Size", "Age", "Shop"], rounds=150, monotone=ways)
        for ways in (None, {"Size": "up"})
    )
    assert min(held.validation_errors) < 1.05 * min(free.validation_errors)


def test_a_default_fit_predicts_no_negative_amount():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(-1, 1, (500, 2)), columns=["a", "b"])
    level, skewed = (
        table.assign(y=y) for y in ((1 + table.a + table.b).clip(0), np.exp(2 * table.a + table.b))
    )
    models = [gbviz.fit(own, "y", learner="linear", rounds=50) for own in (level, skewed)]
    assert [model.settings.loss for model in models] == ["squared", "poisson"]
    assert min(model.predict(3 * table).min() for model in models) >= 0
    assert gbviz.fit(level, "y", loss="squared", learner="linear", pairs=0).predict(3 * table).min() < 0


def test_predict_warns_when_much_of_a_column_is_unknown(mixed, options_for):
    model = gbviz.fit(mixed, **options_for(rounds=2))
    with pytest.warns(UserWarning, match="In “Shop”, 300 of 300 rows .* “Mars”"):
        model.predict(mixed.assign(Shop="Mars"))
    with pytest.warns(UserWarning, match="In “Size”, 150 of 300 rows .* “big”"):
        model.predict(mixed.assign(Size=["1", "big"] * 150))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda model, table: model.effect("Nope"), "not a feature"),
        (lambda model, table: model.predict_proba(table), "is a number"),
        (lambda model, table: model.predict_range(table, 80), "between 0 and 1"),
    ],
)
def test_a_question_that_does_not_fit_gets_a_message(mixed, options_for, ask, message):
    with pytest.raises(gbviz.InputError, match=message):
        ask(gbviz.fit(mixed, **options_for(rounds=2)), mixed)


def test_predict_warns_when_percentages_come_as_fractions():
    text = "Rate,y\n" + "".join(f"{20 + k}%,{k % 7}\n" for k in range(40))
    model = gbviz.fit(gbviz.read_table(text.encode()), "y", rounds=2)
    with pytest.warns(UserWarning, match="Rate"):
        model.predict(pd.DataFrame({"Rate": [0.25, 0.3, 0.45]}))
