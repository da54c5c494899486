"""Each sentence is read as a person would read it, and checked against the table with pandas."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import gbviz
from gbviz.analysis.drivers import Drivers
from gbviz.examples.samples import SAMPLES, sample_bytes
from gbviz.present.findings import finding_sentences, noise_note, plain_gap_sentence
from gbviz.present.tasks import task_of
from gbviz.present.words import in_unit, name_and_unit
from tests.present.results import assessed

FIGURE = r"(−?[\d,.]*\d)"
SINGLE = rf"Where (.+) \(([\d,]+) rows\), (.+? (?:averages|in)) {FIGURE}.*, against {FIGURE}.* elsewhere\."
PAIR = (
    rf".+ matter together\. Where (.+?), ([^,]+? (?:averages|in)) {FIGURE}.* if (.+), and {FIGURE}.* "
    rf"if not\. In the other rows, the figures are {FIGURE}.* and {FIGURE}"
)


def rows_where(table, condition):
    """The rows that it is true of, and those that have the feature."""
    name, said = condition.split(" is ", 1)
    columns = {name_and_unit(column)[0]: table[column] for column in table}
    if "Date" in table:
        in_a_leap_year = pd.to_datetime(table.Date.dt.strftime("2000-%m-%d"))
        columns |= {"the weekday": table.Date.dt.day_name(), "the time of year": in_a_leap_year}
    column = columns[name]

    def value(text):
        if column.dtype.kind == "M":
            return pd.Timestamp(f"{text} 2000" if name == "the time of year" else text)
        return float(re.match(FIGURE, text)[1].replace("−", "-").replace(",", ""))

    for pattern, test in {
        "between (.+) and (.+)": column.between,
        "at least (.+)|(.+) or later": column.ge,
        "at most (.+)|(.+) or earlier": column.le,
        "above (.+)": column.gt,
        "under (.+)": column.lt,
    }.items():
        if match := re.fullmatch(pattern, said):
            return test(*(value(text) for text in match.groups() if text)), column.notna()
    if said == "missing":
        return column.isna(), np.ones(len(table), bool)
    labels = re.split(", | or ", said)
    return column.isin(
        [value(text) for text in labels] if column.dtype.kind in "fiM" else labels
    ), column.notna()


def check(table, target, sentence, weights=None):
    def agrees(figure, subject, rows):
        label = re.search("“(.+)”", subject)
        mean = np.average(
            (100 * (table[target] == label[1]) if label else table[target])[rows],
            weights=weights and table[weights][rows],
        )
        digits = figure.replace("−", "-").replace(",", "")
        assert abs(float(digits) - mean) <= 0.5001 * 10 ** -len(digits.partition(".")[2]), sentence

    if match := re.match(PAIR, sentence):
        given, subject, a, condition, b, c, d = match.groups()
        (first, has_first), (second, has_second) = rows_where(table, given), rows_where(table, condition)
        quarters = (first & second, first & ~second, ~first & second, ~first & ~second)
        for figure, rows in zip((a, b, c, d), quarters, strict=True):
            agrees(figure, subject, rows & has_first & has_second)
    else:
        condition, count, subject, inside, outside = re.match(SINGLE, sentence).groups()
        rows, known = rows_where(table, condition)
        assert int(count.replace(",", "")) == rows.sum(), sentence
        agrees(inside, subject, rows)
        agrees(outside, subject, known & ~rows)


@pytest.mark.parametrize("learner", ["spline", "tree"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_number_is_the_tables_own(sample, learner):
    table = gbviz.read_table(sample_bytes(sample))
    sentences = finding_sentences(Drivers(assessed(table, table.columns[-1], learner=learner, rounds=60)))
    assert sentences
    for sentence in sentences:
        check(table, table.columns[-1], sentence)


@pytest.fixture(scope="module")
def customers():
    rng, n = np.random.default_rng(0), 3000
    plan = rng.random(n) < 0.3
    table = pd.DataFrame(
        {
            "Calls": rng.poisson(2, n),
            "Plan": np.where(plan, "yes", "no"),
            "Messages": plan * rng.integers(10, 40, n),
            "Manager": rng.integers(0, 200, n).astype(str),
            "Weight": rng.integers(1, 4, n),
        }
    )
    table["Manager"] = "M" + table.Manager
    return table.assign(
        Churn=np.where(rng.random(n) < 0.2 + 0.4 * (table.Calls > 3) - 0.15 * plan, "yes", "no")
    )


def test_a_planted_step_is_found_twins_are_named_and_noise_is_folded(customers):
    drivers = Drivers(assessed(customers, "Churn", weights="Weight"))
    sentences = finding_sentences(drivers)
    assert re.match("Where Calls is (at least 4|above 3)", sentences[0])
    assert re.search("(Plan nearly repeats Messages|Messages nearly repeats Plan)", sentences[1])
    assert noise_note(drivers) == (
        "What Manager adds to the other features cannot be told from noise. That does not rule out an effect."
    )
    for sentence in sentences:
        check(customers, "Churn", sentence, "Weight")


def test_a_reversal_is_owned_up_to():
    rng = np.random.default_rng(0)
    ill = rng.normal(size=2000)
    table = pd.DataFrame({"Illness": ill, "Dose": ill + rng.normal(size=2000)})
    table["Days"] = 3 * ill - table.Dose + rng.normal(size=2000)
    illness, dose = finding_sentences(Drivers(assessed(table, "Days", pairs=0)))
    assert ("the opposite" in illness, "the opposite" in dose) == (False, True)


def test_a_gap_that_another_feature_cancels_is_given_no_direction_of_its_own():
    rng = np.random.default_rng(0)
    treated = np.arange(2000) % 2
    table = pd.DataFrame(
        {"Illness": rng.normal(size=1000).repeat(2) + treated, "Ward": np.where(treated, "A", "B")}
    )
    table["Days"] = table.Illness - treated + rng.normal(0, 0.3, 2000)
    illness, ward = finding_sentences(Drivers(assessed(table, "Days", pairs=0)))
    assert "chance" not in illness
    assert "could be chance" in ward
    assert ward.endswith("finds it lower." if "is A" in ward else "finds it higher.")


def test_a_missing_value_can_be_the_finding():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Income": np.where(rng.random(500) < 0.3, np.nan, rng.random(500))})
    table["Debt"] = 3 * table.Income.isna() + rng.normal(size=500)
    [sentence] = finding_sentences(Drivers(assessed(table, "Debt")))
    assert sentence.startswith("Where Income is missing")
    check(table, "Debt", sentence)


def test_a_model_without_skill_has_no_findings():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(80, 6)), columns=list("abcdey"))
    assert Drivers(assessed(table, "y")).findings == []


def test_a_currency_or_percent_sign_in_the_cells_is_said(tmp_path):
    discount = np.tile([0, 10, 20, 30], 50)
    lines = [f'{off}%,"${4000 - 3000 * (off > 10):,}"' for off in discount]
    lines[0] = '0%,"$4,100"'
    result = assessed(gbviz.read_table("\n".join(["Discount,Value", *lines]).encode()), "Value")
    assert finding_sentences(Drivers(result)) == [
        "Where Discount is 0 or 10% (100 rows), Value averages $4,001, against $1,000 elsewhere."
    ]
    result.model.save(tmp_path / "model.json")
    assert task_of(gbviz.load(tmp_path / "model.json")).step(5, 2).startswith("−$3")


def test_a_random_walk_seldom_gets_a_season():
    days, seasonal = pd.bdate_range("2022-01-03", periods=600), 0
    for seed in range(12):
        table = pd.DataFrame(
            {"Date": days, "Price": np.random.default_rng(seed).normal(0.1, 1, 600).cumsum()}
        )
        seasonal += "time of year" in " ".join(
            finding_sentences(Drivers(assessed(table, "Price", rounds=60)))
        )
    assert seasonal <= 1


def test_levels_that_act_alike_in_a_pair_are_named_together():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"Day": rng.choice(["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"], 1500), "x": rng.random(1500)}
    )
    table["y"] = np.where(table.Day.isin(["Sa", "Su"]), -5, 2) * (table.x - 0.5) + rng.normal(0, 0.2, 1500)
    [pair] = [one for one in finding_sentences(Drivers(assessed(table, "y"))) if "together" in one]
    assert re.search("Day is (Sa or Su|Su or Sa),", pair)
    check(table, "y", pair)


def test_money_has_its_sign_in_front():
    said = [
        in_unit(*case) for case in (("between −5 and 9.5", "$m"), ("5 or 9", "%"), ("5", "days"), ("5", ""))
    ]
    assert said == ["between −$5m and $9.5m", "5 or 9%", "5 days", "5"]


def test_a_peak_at_christmas_alone_is_a_season():
    weeks = pd.date_range("2021-01-04", periods=200, freq="7D")
    sales = 100 + np.arange(200) / 10 + 50 * (weeks.month == 12) + np.random.default_rng(0).normal(0, 4, 200)
    drivers = Drivers(assessed(pd.DataFrame({"Week": weeks, "Sales": sales}), "Sales"))
    assert "Week: time of year" in map(drivers.model.term_name, drivers.main_terms)


def trial(seed, rates):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"Variant": random.choice(["A", "B"], 2000), "Age": random.integers(18, 70, 2000)})
    table["Converted"] = 1 * (random.random(2000) < np.where(table.Variant == "B", *rates))
    drivers = Drivers(assessed(table, "Converted", rounds=30))
    return table, " ".join([*finding_sentences(drivers), plain_gap_sentence(drivers)])


def test_a_trial_that_a_chi_squared_test_settles_gets_its_two_rates():
    settled = 0
    for table, said in (trial(seed, (0.15, 0.1)) for seed in range(20)):
        if chi2_contingency(pd.crosstab(table.Variant, table.Converted)).pvalue < 0.003:
            settled += 1
            assert all(
                f"{rate:.0%}" in said or f"{rate:.1%}" in said
                for rate in table.groupby("Variant").Converted.mean()
            )
    assert settled >= 10
    assert sum(bool(trial(seed, (0.1, 0.1))[1]) for seed in range(40)) <= 1


def test_findings_speak_of_the_class_in_focus():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"Days": random.uniform(0, 60, 1500)})
    levels = np.digitize(table.Days / 15 + random.logistic(size=1500), [0.5, 2, 4])
    table["Priority"] = np.array(["Low", "Medium", "High", "Urgent"])[levels]
    for label in ("Low", "Urgent"):
        assert f"“{label}”" in finding_sentences(Drivers(assessed(table, "Priority", positive=label)))[0]


def test_channels_that_trade_places_show_no_trend_in_their_sum():
    months, shift = pd.date_range("2021", periods=48, freq="MS"), np.linspace(0, 5000, 48)
    sales = np.concatenate([1000 + shift, 8000 - shift]) * np.random.default_rng(0).normal(1, 0.02, 96)
    table = pd.DataFrame({"Month": np.tile(months, 2), "Channel": np.repeat(["Web", "Shop"], 48), "y": sales})
    drivers = Drivers(assessed(table, "y", loss="poisson"))
    np.testing.assert_allclose(drivers.effect((0,), drivers.data.x[:1, :48], [0]).level, 4500, rtol=0.05)
    assert (0,) not in [finding.term for finding in drivers.findings]


def test_a_peak_in_six_fourth_quarters_is_named():
    sales = (100 + np.arange(24)) * np.tile([1, 1, 1, 1.4], 6) + np.random.default_rng(0).normal(0, 2, 24)
    table = pd.DataFrame({"Quarter": pd.date_range("2019", periods=24, freq="QS"), "y": sales})
    assert "Where the quarter is Q4 (6 rows)" in " ".join(finding_sentences(Drivers(assessed(table, "y"))))


def test_three_decembers_are_real_and_share_their_peak_with_no_other_month():
    sales = (100 + np.arange(36)) * np.tile([*[1] * 11, 1.8], 3) + np.random.default_rng(0).normal(0, 2, 36)
    drivers = Drivers(
        assessed(pd.DataFrame({"Date": pd.date_range("2019", periods=36, freq="MS"), "y": sales}), "y")
    )
    assert "Date: month" in map(drivers.model.term_name, drivers.main_terms)
    assert "the month is" not in " ".join(finding_sentences(drivers))


def test_the_best_of_three_arms_is_named():
    converted = np.concatenate([np.arange(2000) < wins for wins in (200, 270, 205)])
    table = pd.DataFrame({"Variant": np.repeat(list("ABC"), 2000), "Converted": 1 * converted})
    drivers = Drivers(assessed(table, "Converted", rounds=30))
    assert "Variant is B (2,000 rows)" in " ".join([*finding_sentences(drivers), plain_gap_sentence(drivers)])


def test_a_constraint_that_may_hide_an_effect_is_named():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=["Price", "Ads", "y"])
    table["y"] += 2 * table.Ads - 3 * table.Price
    assert "Price may move the model one way only" in noise_note(
        Drivers(assessed(table, "y", monotone={"Price": "up"}))
    )


def test_a_percentile_may_go_against_the_mean():
    random, is_wild = np.random.default_rng(0), np.arange(2000) % 3 == 0
    days = np.where(is_wild, random.normal(10.5, 4, 2000), random.normal(11.5, 1, 2000))
    table = pd.DataFrame({"Carrier": np.where(is_wild, "Wild", "Calm"), "Days": days})
    [said] = finding_sentences(Drivers(assessed(table, "Days", loss="quantile", quantile=0.9)))
    assert said.endswith("the model finds the 90th percentile higher.")


def test_a_time_that_was_moved_to_utc_says_so():
    stamps = pd.date_range("2024", periods=24 * 12, freq="h", tz="Australia/Brisbane")
    load = (
        5
        + 7 * ((stamps.hour >= 12) & (stamps.hour < 18))
        + np.random.default_rng(0).normal(0, 0.3, len(stamps))
    )
    table = gbviz.read_table(pd.DataFrame({"Time": stamps, "Load": load}).to_csv(index=False).encode())
    said = finding_sentences(Drivers(assessed(table, "Load")))[0]
    assert said.startswith("Where the time of day in UTC is between 02:00 and 07:00")


def test_a_time_is_said_as_on_a_clock():
    times = pd.Series(pd.date_range("2024-01-01 12:00", periods=20, freq="15min").repeat(10))
    delay = 3 + 9 * (times >= "2024-01-01 15:45") + np.random.default_rng(0).normal(0, 0.3, len(times))
    table = gbviz.read_table(
        pd.DataFrame({"Leaves": times.dt.strftime("%H:%M"), "Delay": delay}).to_csv(index=False).encode()
    )
    assert finding_sentences(Drivers(assessed(table, "Delay")))[0].startswith(
        "Where Leaves is at least 15:45 (50 rows)"
    )
