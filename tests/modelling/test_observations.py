"""Tables whose rows are not one case each: a customer's many orders, or a pivot's counts."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.analysis.advice import lead
from gbviz.analysis.predictions import predict_own
from gbviz.modelling.open_choices import Guesses
from gbviz.modelling.spec import Spec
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
        f"{len(counts)} rows are repeated by People, and count as 1,500"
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
