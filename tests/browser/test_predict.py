"""From an upload to a list to act on, and to a forecast."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from gbviz.tables.export import to_xlsx
from tests.browser.driver import IN_DATA

RNG = np.random.default_rng(0)
CUSTOMERS = pd.DataFrame(
    {
        "Customer": [f"C{k}" for k in range(300)],
        "Calls": RNG.integers(0, 10, 300),
        "Tenure": RNG.integers(1, 60, 300),
    }
)
RISK = CUSTOMERS["Calls"] + RNG.normal(size=300)
MONTHS = pd.date_range("2016-01", periods=108, freq="MS")
SALES = (100 + np.arange(108) + 20 * np.sin(2 * np.pi * MONTHS.month / 12)).to_numpy()


def csv(table, **options):
    return table.to_csv(index=False, **options).encode()


@pytest.mark.parametrize(
    ("target", "columns"),
    [
        (RISK.round(2), ["Low of 80% range", "High of 80% range"]),
        (np.where(RISK > 6, "Yes", "No"), []),
        (np.array(["Low", "Mid", "Top"])[np.digitize(RISK, [2, 5])], ["Chance of Low", "Chance of Top"]),
    ],
    ids=["number", "two classes", "several classes"],
)
def test_whom_to_act_on(visit, target, columns):
    visitor = visit(IN_DATA).upload("customers.csv", csv(CUSTOMERS.assign(Outcome=target))).open("Predict")
    assert "a run that did not train on it" in visitor.text
    ranked = pd.read_csv(io.BytesIO(visitor.download("Download predictions")))
    assert (len(ranked), list(ranked["Rank"][:2])) == (300, [1, 2])
    assert set(columns) <= set(ranked.columns)
    assert ranked["Calls"][:20].min() >= 6
    assert ranked["Reason 1"][0] == f"▲ Calls: {ranked['Calls'][0]}"

    search = visitor.page.get_by_role("textbox", name="Find by identifier")
    search.fill("C42")
    search.press("Enter")
    ranking = visitor.settle().page.locator(".st-key-ranking")
    expect(ranking.locator("[role=gridcell]").nth(1)).to_have_text("C42")
    ranking.click(position={"x": 90, "y": 52})
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Customer: C42")
    expect(dialog).to_contain_text(f"Calls = {CUSTOMERS['Calls'][42]}")
    visitor.press("Ask “what if” in Explain")
    expect(visitor.page.get_by_role("spinbutton", name="Row in file")).to_have_value("44")


def test_from_two_columns_to_a_downloaded_forecast(visit):
    history = pd.DataFrame({"Month": MONTHS, "Sales": (SALES + RNG.normal(0, 2, 108)).round(1)})[:96]
    visitor = visit(IN_DATA).upload("sales.csv", csv(history, sep=";", decimal=",")).open("Predict")
    forecast = pd.read_csv(io.BytesIO(visitor.download("Download the forecast")), sep=";", decimal=",")
    months, predicted, low, high = (column for _, column in forecast.items())
    assert list(pd.to_datetime(months)) == list(MONTHS[96:])
    np.testing.assert_allclose(predicted, SALES[96:], rtol=0.05)
    assert ((low < predicted) & (predicted < high)).all()
    assert ((high - low) / predicted).iloc[-1] > ((high - low) / predicted).iloc[0]
    traces = visitor.traces(0)
    np.testing.assert_allclose(traces["Forecast"]["y"], predicted, rtol=1e-3)
    assert len(traces["History"]["y"]) == 96


def test_a_button_in_a_view_that_changes_the_run_is_followed_to_its_result(visit):
    price = np.random.default_rng(0).uniform(1, 5, 108).round(2)
    history = pd.DataFrame(
        {"Year": MONTHS.year, "Month": MONTHS.month, "Price": price, "Sales": SALES - 10 * price}
    )
    visitor = visit(IN_DATA).upload("sales.csv", csv(history)).open("Predict")
    assert "also uses “Price”" in visitor.press("Read as dates and forecast").text
    assert "Features: 1 of 3" in visitor.press("Forecast from the dates alone").text
    assert len(visitor.traces(0)["Forecast"]["y"]) == 12


def test_a_sheet_of_future_dates_is_filled_in_and_comes_back_as_a_workbook(visit):
    price = RNG.uniform(1, 5, 96).round(2)
    history = pd.DataFrame({"Month": MONTHS[:96], "Price": price, "Sales": SALES[:96] - 10 * price})
    visitor = visit(IN_DATA).upload("sales.xlsx", to_xlsx(history)).open("Predict")
    assert "also uses “Price”" in visitor.text
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.download("Download the dates to fill in"))).active
    for (cell,) in sheet["B2:B13"]:
        cell.value = 3
    sheet.parent.save(filled := io.BytesIO())
    assert "Forecast of Sales" in visitor.upload("future.xlsx", filled.getvalue(), "new-rows").text
    scored = pd.read_excel(io.BytesIO(visitor.download("Download predictions")), engine="openpyxl")
    assert list(scored["Month"]) == list(MONTHS[96:])
    np.testing.assert_allclose(scored.iloc[:, 2], SALES[96:] - 30, rtol=0.06)
