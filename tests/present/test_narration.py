import re
from operator import ge, gt, le, lt

import numpy as np
import pandas as pd
import pytest

from gbviz.analysis.run import Run
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.lineup import LEARNERS
from gbviz.present.narration import sentences
from gbviz.present.stages import round_stages
from gbviz.present.words import name_and_unit, number

COMPARISONS = {"above": gt, "at least": ge, "or later": ge, "under": lt, "at most": le, "or earlier": le}
SENTENCE = re.compile(
    r"Round (\d+): the model (?:put the chance of “(.+)”|was guessing) too (low|high) "
    r"(?:where (.+)|overall), so it (raised|lowered) .* by (up to )?([\d.]+).*?\. "
    r".* (?:(fell|rose) from ([\d.]+) to|stayed at about) ([\d.]+)\."
)


def judged(table, **options):
    run = Run(table, options)
    run.judge()
    return run


def as_spoken_of(table):
    """The table, with the parts of its date under the names that a sentence gives them."""
    if "Day" not in table:
        return table
    season = pd.to_datetime(table.Day.dt.strftime("2000-%m-%d"))
    return table.assign(**{"the weekday": table.Day.dt.day_name(), "the time of year": season})


def rows_where(condition, table):
    """Reads a condition as a person would, from the table itself."""
    rows = np.ones(len(table), bool)
    for clause in re.split(rf" and (?=(?:{'|'.join(table)}) is)", condition) if condition else ():
        name, said = clause.split(" is ")
        column = table[name]
        if column.dtype.kind not in "ifM":
            named = column.fillna("missing").isin(re.split(", | or ", said.removeprefix("not ")))
            rows &= named != said.startswith("not ")
            continue
        if column.dtype.kind == "M":
            dates = re.findall(r"(\d+ [A-Z]\w+)( \d{4})?", said)
            values = [pd.Timestamp(day + (year or " 2000")) for day, year in dates]
        else:
            values = [float(text.replace("−", "-")) for text in re.findall(r"−?[\d.]+", said)]
        holds = column.between(*values) if "between" in said else column.isin(values)
        for words, compare in COMPARISONS.items():
            if words in said:
                holds = compare(column, values[0])
        rows &= (
            holds
            | (column.notna() & said.endswith("not missing"))
            | (column.isna() & said.startswith("missing"))
        )
    return rows


def agrees(spoken, exact):
    return abs(float(spoken) - exact) <= 0.51 * 10.0 ** -len(spoken.partition(".")[2])


def check_every_sentence(run, table):
    """Returns the conditions that it checked."""
    model, spoken, conditions = run.model, as_spoken_of(table), []
    errors = model.history.train_error ** (0.5 if model.settings.loss == "squared" else 1)
    predict = model.predict_proba if model.classes else model.predict
    for m, sentence in enumerate(sentences(run)[1:], 1):
        moved = predict(table, round=m) - predict(table, round=m - 1)
        if bound := re.search(r"as much as ([\d.]+)", sentence):
            assert np.abs(np.array(moved)).max() * (100 if model.classes else 1) < float(bound[1])
            continue
        if "scattered" in sentence or "others" in sentence:
            continue
        said, label, wrong, condition, verb, up_to, size, went, before, after = SENTENCE.match(
            sentence
        ).groups()
        rows, sign = rows_where(condition, spoken), 1 if wrong == "low" else -1
        change = sign * np.array(100 * moved[label] if label else moved)[rows]
        if label:
            pull = (table[model.target.name] == label) - predict(table, round=m - 1)[label]
        else:
            f = model.raw_score(table, round=m - 1)
            pull = model.family.gradient(table[model.target.name].to_numpy(float)[None], f[None])[0]
        assert (int(said), verb) == (m, "raised" if sign > 0 else "lowered")
        assert sign * pull[rows].sum() > 0, sentence
        assert float(size) == pytest.approx(change.max() if up_to else change.mean(), rel=0.051), sentence
        assert not up_to or change.min() > -1e-9
        assert agrees(after, errors[m])
        assert went is None or (went == "fell" and agrees(before, errors[m - 1]) and before != after)
        conditions.append(condition or "")
    assert len(conditions) > model.last_round / 2
    return conditions


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("loss", FAMILIES)
def test_every_sentence_is_true(mixed, loss, learner):
    table = mixed.assign(Grade=pd.qcut(mixed.Amount, 3, ["low", "fair", "good"]).astype(str))
    target = {"logistic": "Sold", "poisson": "Visits", "multinomial": "Grade"}.get(loss, "Amount")
    features = ["Size", "Age", "Shop", "Day"]
    run = judged(table, target=target, features=features, loss=loss, learner=learner, rounds=20, validation=0)
    check_every_sentence(run, table)


def test_sentences_on_pairs_and_on_the_parts_of_a_date_are_true():
    days = pd.date_range("2020-01-01", periods=900)
    price = np.random.default_rng(0).integers(1, 20, len(days))
    sales = 3 * np.sin(days.day_of_year / 58) + (days.day_of_week > 4) * (price - 7) + np.arange(900) / 200
    table = pd.DataFrame({"Day": days, "Price": price, "Sales": sales})
    said = " ".join(check_every_sentence(judged(table, target="Sales", rounds=45, validation=0), table))
    assert re.search(r"the weekday is S\w+day and Price is", said)
    assert re.search(r"the time of year is between \d+ \w+ and \d+ \w+", said)


def test_a_stretch_of_whole_numbers_is_said_plainly():
    hours = np.tile(np.arange(24), 10)
    table = pd.DataFrame({"Hour": hours, "Rush": 10.0 * (hours == 8)})
    for learner, degree in (("tree", 3), ("spline", 0)):
        options = {"learner": learner, "degree": degree, "df": None, "depth": 2}
        run = judged(table, target="Rush", loss="squared", rounds=1, **options)
        assert "where Hour is 8, so" in sentences(run)[1]


def test_says_when_a_round_changes_nothing_that_matters():
    table = pd.DataFrame({"x": np.arange(50.0), "y": np.arange(50.0) * 2})
    told = sentences(judged(table, target="y", loss="squared", learner="linear", rounds=90))
    assert told[80].startswith(
        "Round 80: nothing changed that matters: no prediction moved by as much as 0.01."
    )
    assert not [sentence for sentence in told if re.search(r"\de[−+]", sentence)]


def test_says_when_held_out_error_rises(mixed, options_for):
    noisy = mixed.assign(Amount=mixed.Amount + np.random.default_rng(1).normal(size=len(mixed)))
    run = judged(noisy, **options_for(learner="tree", depth=3, rounds=100, learning_rate=0.5, validation=0.3))
    best, told = run.model.best_round, sentences(run)
    assert "best round" in told[best]
    assert f"has risen since round {best}: the model is overfitting" in told[-1]
    assert not any("risen" in sentence for sentence in told[: best + 1])


@pytest.mark.parametrize(("m", "factors"), [(1, 2), (60, 3)])
def test_the_worked_step_multiplies_out(m, factors):
    table = pd.read_csv("sample_data/penguins.csv")
    run = judged(table, target="Species", rounds=60, validation=0)
    stage = round_stages(run, m)[-1]
    parts, step = re.search(r"step = (.+) = (.+)", stage.formula.replace(",", "")).groups()
    parts = [float(part) for part in parts.split(" × ")]
    assert len(parts) == factors
    assert ("cut further" in stage.story) == (factors == 3)
    assert np.prod(parts) == pytest.approx(float(step), rel=2e-3)
    assert float(step) == pytest.approx(run.model.history.step[m], rel=1e-3)


def test_divergence_is_not_called_overfitting(mixed):
    table = mixed.assign(Visits=mixed.Visits * 3)
    options = {"loss": "poisson", "step": "constant", "learning_rate": 0.2, "rounds": 40}
    run = judged(table, target="Visits", features=["Size", "Age"], **options)
    errors, told = run.model.history.train_error, sentences(run)
    assert errors.iloc[-1] > 1.5 * errors.min()
    assert "The steps overshoot" in told[-1]
    assert "overfitting" not in " ".join(told)


def test_speaks_in_the_columns_units():
    table = pd.DataFrame({"Age (days)": np.arange(40.0), "Strength (MPa)": [10.0] * 30 + [30.0] * 10})
    told = sentences(
        judged(table, target="Strength (MPa)", loss="squared", learner="tree", validation=0, rounds=1)
    )
    assert "Strength is 15 MPa" in told[0]
    assert told[1] == (
        "Round 1: the model was guessing too low where Age is at least 30 days, so it raised those "
        "predictions by up to 3 MPa. Typical error fell from 8.66 to 6.93."
    )


def test_words():
    numbers = {0: "0", 1234.5: "1234", -0.012345: "−0.0123", 1e6: "1,000,000", 2.5e-9: "2.5e−09"}
    assert {x: number(x) for x in numbers} == numbers
    assert [name_and_unit(x) for x in ("价格（元）", "C6H6(GT)")] == [("价格", "元"), ("C6H6(GT)", "")]
