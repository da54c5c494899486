"""Tables whose rows are not one case each: a customer's many orders, or a pivot's counts."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.analysis import measures
from gbviz.analysis.advice import lead
from gbviz.analysis.predictions import predict_own
from gbviz.analysis.suspects import giveaways
from gbviz.modelling.entities import entity_of
from gbviz.modelling.open_choices import Guesses
from gbviz.modelling.spec import Spec
from gbviz.modelling.training import Training
from gbviz.present import caveats, verdict
from tests.present.results import assessed


def orders(signal=0.0):
    """Eight for each of 150 customers, who churn or not as a whole."""
    random = np.random.default_rng(0)
    customers = pd.DataFrame({"Customer ID": np.arange(150), "Income": random.normal(6e4, 1e4, 150).round()})
    risk = signal * (customers.Income - 6e4) / 1e4 + random.normal(size=150)
    table = customers.assign(Churned=np.where(risk > 0.5, "Yes", "No")).loc[customers.index.repeat(8)]
    return table.assign(Value=random.gamma(3, 30, 1200)).sample(frac=1, random_state=0, ignore_index=True)


@pytest.mark.parametrize("named", ["number", "text", "name", "not at all"])
def test_a_customer_cannot_be_learnt_by_heart(named):
    table = orders()
    ids = table.pop("Customer ID")
    if named != "not at all":
        table["Customer" if named == "name" else "Customer ID"] = (
            ids if named == "number" else ids.map("C{}".format)
        )
    result = assessed(table, "Churned")
    assert result.model.features == ["Income", "Value"] == Guesses(table).about("Churned").usable
    assert not result.model.beats_baseline
    assert all(set(ids[train]).isdisjoint(ids[test]) for train, test in result.data.folds)
    assert "nearly always have the same Churned" in caveats.about_groups(result, Spec())[0]


def test_a_real_cause_is_still_found_and_an_identifier_stays_where_the_target_varies():
    assert gbviz.fit(orders(signal=1.5), "Churned", rounds=100).beats_baseline
    result = assessed(
        orders().astype({"Customer ID": str}).replace(r"^(\d+)$", r"C\1", regex=True), "Value", rounds=5
    )
    assert (result.data.grouped_by, "Customer ID" in result.model.features) == (None, True)


@pytest.fixture
def staff():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            name: random.choice(list(levels), 1500)
            for name, levels in {"Team": "ABCD", "Grade": "KLM", "Shift": "DN"}.items()
        }
    )
    return table.assign(Left=np.where(random.random(1500) < 0.05 + 0.15 * (table.Shift == "N"), "Yes", "No"))


def test_a_table_of_counts_is_judged_as_its_cases_would_be(staff):
    counts = staff.value_counts().rename("People").reset_index()
    cases = counts.loc[counts.index.repeat(counts.People)].drop(columns="People")
    pivot, whole = assessed(counts, "Left", weights="People"), assessed(cases, "Left")
    assert pivot.model.beats_baseline
    assert verdict.verdict(pivot) == verdict.verdict(whole)
    assert verdict.confusion_table(pivot, 0.1) == verdict.confusion_table(whole, 0.1)
    assert (
        "repeated by People, which makes 1,500 cases."
        in caveats.about_weights(pivot, Spec(weights="People"))[0]
    )
    np.testing.assert_allclose(predict_own(counts, pivot.at).predicted, pivot.model.predict(counts))
    rivals = assessed(counts, "Left", weights="People", rounds=1), assessed(cases, "Left", rounds=1)
    assert lead(pivot, rivals[0]) == lead(whole, rivals[1])


def test_a_survey_is_no_table_of_counts_and_its_confusion_table_adds_up_its_weights(staff):
    survey = staff.head(200).assign(Weight=np.arange(200) + 900)
    result = assessed(survey, "Left", weights="Weight", rounds=20)
    assert len(result.rows) == 200
    for label, *cells in verdict.confusion_table(result)[1]:
        total = survey.Weight[survey.Left == label.removeprefix("Really ")].sum()
        assert sum(int(cell.replace(",", "")) for cell in cells) == total


@pytest.mark.parametrize("target", ["average", "class", "with a percentage"])
def test_a_weighted_row_is_not_learnt_by_heart(target):
    random = np.random.default_rng(0)
    table = pd.MultiIndex.from_product(
        [list("ABCD"), list("KLM"), list("UVWXYZ")], names=list("abc")
    ).to_frame(index=False)
    table["y"] = random.normal(size=72) if target == "average" else random.choice(["Yes", "No"], 72)
    if target == "with a percentage":
        table = pd.concat([table.assign(y="Yes"), table.assign(y="No")]).assign(Share=random.random(144))
    assert not gbviz.fit(
        table.assign(n=random.integers(5, 99, len(table))), "y", weights="n", rounds=60
    ).beats_baseline


def test_counts_may_repeat_a_line_or_run_to_a_million(staff):
    counts = staff.value_counts().rename("n").reset_index()
    assert gbviz.fit(pd.concat([counts, counts[:1]]), "Left", weights="n", rounds=60).beats_baseline
    trial = pd.DataFrame(
        {"Arm": list("AABB"), "Bought": ["Yes", "No"] * 2, "n": [25_000, 475_000, 28_000, 472_000]}
    )
    model = gbviz.fit(trial, "Bought", weights="n", rounds=10)
    assert model.beats_baseline and model.findings.importance.real.all()


def test_entities_are_found_however_a_long_table_is_sorted():
    random = np.random.default_rng(0)
    ids, weeks = np.tile(np.arange(6000), 4), np.repeat(np.arange(4), 6000)
    table = pd.DataFrame({"Customer ID": ids, "Churned": random.integers(0, 2, 6000)[ids]})
    assert entity_of(table, table.Churned) == "Customer ID"
    table = pd.DataFrame({"Customer ID": ids % 200, "Rate": random.random((200, 4))[ids % 200, weeks]})
    assert entity_of(table, table.Rate) is None


@pytest.mark.parametrize(
    ("name", "features"), [("Product", None), ("Hour", None), ("Customer", ["Customer", "Cost", "Kilos"])]
)
def test_a_price_list_is_looked_up_and_said_to_be(name, features):
    random = np.random.default_rng(0)
    which, prices = random.integers(0, 40, 1000), random.uniform(5, 50, (2, 40))
    keys = which if name == "Hour" else [f"P{k}" for k in which]
    table = pd.DataFrame({name: keys, "Cost": prices[0, which], "Price": prices[1, which]})
    result = assessed(table.assign(Kilos=random.random(1000)), "Price", features=features)
    assert (result.data.grouped_by, result.at.verdict.gain > 0.8) == (None, True)
    assert name == "Hour" or name in giveaways(result.run)


@pytest.mark.parametrize("name", ["Participant", "Participant ID", "Partner ID", "Part ID", "partid"])
def test_a_participant_is_no_part(name):
    table = orders().rename(columns={"Customer ID": name})
    assert entity_of(table, table.Churned) == (None if name in ("Part ID", "partid") else name)


def test_an_unused_column_may_hold_anything():
    table = orders().assign(Customer=[[k] for k in range(1200)], n=np.arange(1200) % 3 + 1)
    table = table.drop(columns="Customer ID")
    assert gbviz.fit(table, "Churned", ["Value"], weights="n", rounds=2).features == ["Value"]


def test_a_few_weighted_deals_are_seldom_taken_for_a_pivot():
    def is_spelt_out(seed):
        random = np.random.default_rng(seed)
        choices = {"Rep": "abcd", "Region": "NSEW", "Won": "yn"}
        table = pd.DataFrame({name: random.choice(list(levels), 16) for name, levels in choices.items()})
        table["Seats"] = random.integers(5, 200, 16)
        return Training(table, "Won", weights="Seats", rounds=0).data.is_of_counts

    assert sum(map(is_spelt_out, range(200))) <= 2


def test_a_full_grid_of_counts_is_a_pivot_unless_its_rows_have_identifiers():
    table = pd.DataFrame(
        {"Arm": list("AABB") * 3, "Site": list("xxxxyyyyzzzz"), "Won": list("yn") * 6, "n": 50}
    )
    assert Training(table, "Won", weights="n", rounds=0).data.is_of_counts
    assert not Training(
        table.assign(**{"Deal ID": range(12)}), "Won", weights="n", rounds=0
    ).data.is_of_counts


@pytest.mark.parametrize("name", ["Zone ID", "GradeId", "plan_id"])
def test_a_dozen_codes_that_fix_the_target_are_its_explanation(name):
    random = np.random.default_rng(0)
    codes = random.integers(1, 13, 600)
    table = pd.DataFrame({name: codes, "Weight": random.uniform(1, 20, 600), "Days": codes * 7 % 5})
    table = gbviz.read_table(table.to_csv(index=False).encode())
    np.testing.assert_allclose(gbviz.fit(table, "Days", rounds=100).predict(table), table.Days, atol=0.05)


def test_with_few_groups_the_scores_agree_with_the_verdict():
    random = np.random.default_rng(0)
    sites = np.arange(480) % 8
    table = pd.DataFrame({"Site": sites, "x": random.normal(size=480), "y": random.normal(0, 3, 8)[sites]})
    result = assessed(table.assign(y=table.y + table.x), "y", groups="Site")
    ours, guess = result.value(measures.root_mean_square)
    assert 1 - (ours / guess) ** 2 == pytest.approx(result.at.verdict.gain)


def test_explain_says_that_the_customer_was_set_aside():
    assert "add Customer ID to the features" in caveats.about_entity(assessed(orders(), "Churned"), Spec())
