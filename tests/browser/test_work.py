"""Work is never lost, and the page never disagrees with it."""

import io
import time

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import IN_DATA, QUICK, Server


def shops(seed=0, rows=60):
    rng = np.random.default_rng(seed)
    area = rng.uniform(20, 90, rows).round(1)
    table = {"Town": rng.choice(["Ayr", "Ely"], rows), "Tills": rng.integers(1, 5, rows), "Area": area}
    return pd.DataFrame(table | {"Sales": (area * 3 + rng.normal(0, 9, rows)).round(1)})


def csv(table, **options):
    return table.to_csv(index=False, **options).encode()


def test_files_come_and_go_with_data_open(visit):
    visitor = visit("view=Data", size=(1024, 768))
    days = pd.DataFrame(
        {"When": pd.date_range("2020", periods=40).strftime("%d/%m/%Y"), "Shop": ["a", "b"] * 20}
    )
    for k in range(3):
        visitor.upload("days.csv", csv(days.assign(Revenue=np.arange(40) % 7 + k)))
        assert [visitor.value(f"Type of column {k}") for k in (1, 2, 3)] == [
            "Date, d/m",
            "Category",
            "Number",
        ]
        for box in visitor.page.locator(".st-key-body [role=combobox][aria-label*=' of column']").all():
            assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
        visitor.upload("shops.csv", csv(shops(k)))
        assert [visitor.value(f"Role of column {k}") for k in (1, 2, 3, 4)] == ["Feature"] * 3 + ["Target"]
    visitor.choose("Type of column 2", "Category").choose("Target", "Area").upload("may.csv", csv(shops(9)))
    assert "was not opened" in visitor.upload("notes.pdf", b"%PDF-1.7").text
    shown = [visitor.value(label) for label in ("Table", "Target", "Type of column 2")]
    assert shown == ["Yours: may.csv", "Area", "Category"]
    assert "notes.pdf" not in visitor.page.locator(".st-key-upload").inner_text()


def test_a_mistake_loses_nothing_and_another_table_starts_afresh(visit):
    def choices():
        return [visitor.value(label) for label in ("Table", "Target")], visitor.value("Loss").split(":")[0]

    visitor = visit(QUICK).upload("shops.csv", csv(shops())).choose("Loss", "Absolute").go_to(12)
    before = choices()
    assert "was not opened" in visitor.upload("notes.txt", b"Dear all,\nplease see the figures.\n").text
    assert (choices(), visitor.round) == (before, 12)
    visitor.open("Data").choose("Type of column 4", "Category").choose("Type of column 4", "Number")
    assert choices()[0] == before[0]
    visitor.open("Watch").press("Classic demo").choose("Loss", "Absolute")
    expect(visitor.player).to_be_visible()
    visitor.upload("won.csv", csv(shops().assign(Won=lambda table: (table.pop("Sales") > 150).astype(int))))
    assert (choices(), visitor.round) == ((["Yours: won.csv", "Won"], "Logistic"), 0)


def test_compare_names_a_replaced_file(visit):
    visitor = visit(f"{QUICK}&view=Compare").upload("shops.csv", csv(shops())).press("Pin this run")
    titles = visitor.upload("shops.csv", csv(shops(1))).page.locator(".gb-panel h3").all_inner_texts()
    assert ["version 1" in titles[0], "version 2" in titles[1]] == [True, True]


def test_save_and_reopen(visit, tmp_path):
    visitor = visit(QUICK).upload("shops.csv", csv(shops())).open("Compare").press("Pin this run")
    visitor.choose("Weak learner", "Straight line").choose("Loss", "Huber").go_to(14)
    titles = visitor.page.locator(".gb-panel h3").all_inner_texts()
    saved = visitor.open("Share").go_to(9).download("Save this work (has your data inside)")
    (tmp_path / "demo.gbviz").write_bytes(saved)
    with Server("demo.gbviz", cwd=tmp_path) as tomorrow:
        for reopened in (visit(QUICK).upload("demo.gbviz", saved), visit(url=tomorrow.url)):
            assert (reopened.value("Table"), reopened.round) == ("Yours: shops.csv", 9)
            assert reopened.open("Compare").page.locator(".gb-panel h3").all_inner_texts() == titles
            assert reopened.round == 14
            reopened.page.close()
    assert "damaged or cut short" in visitor.upload("demo.gbviz", saved[:-40]).text


def sleep_for(visitor, seconds):
    """Cuts the page's connection, and lets it back after a while."""
    visitor.context.set_offline(True)
    try:
        visitor.page.evaluate("window.channel.close()")
        time.sleep(seconds)
        assert visitor.page.locator("[data-test-connection-state=CONNECTED]").count() == 0
    finally:
        visitor.context.set_offline(False)
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()


def sleeper(visit, url):
    visitor = visit(IN_DATA, url=url).upload("shops.csv", csv(shops()))
    return visitor.choose("Target", "Area").open("Watch").go_to(8)


def test_work_outlasts_a_lost_connection(visit, server):
    visitor = sleeper(visit, server.url)
    sleep_for(visitor, 6)
    visitor.settle().open("Inside this round")
    assert (visitor.value("Table"), visitor.value("Target"), visitor.round) == ("Yours: shops.csv", "Area", 8)
    assert "is gone" in visitor.reload().text
    visitor.page.goto(f"{server.url}?{IN_DATA}")
    assert "is gone" not in visitor.settle().text


def test_work_that_has_expired_is_said_to_be_gone(visit):
    with Server(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as forgetful:
        visitor = sleeper(visit, forgetful.url)
        sleep_for(visitor, 3)
        expect(visitor.page.get_by_text("is gone")).to_be_visible()
        assert "shops.csv" not in visitor.settle().text
        visitor.page.close()


def test_the_round_outlasts_a_shorter_run(visit):
    visitor = visit("sample=wave&rounds=300").go_to(219)
    for rounds in (83, 300):
        assert visitor.enter("Rounds", rounds).round == min(rounds, 219)


def test_a_reload_keeps_the_place_and_back_is_not_cluttered(visit):
    visitor = visit("sample=titanic&rounds=50")
    entries = visitor.page.evaluate("history.length")
    visitor.page.get_by_role("combobox", name="Show", exact=True).first.select_option("Age")
    visitor.settle().go_to(5).open("Compare").press("Pin this run").slide("Knots", -1)
    visitor.open("Judge").slide("Threshold", -2).open("Explain").open("One row")
    before = visitor.enter("Row", 7).page.locator(".st-key-body").inner_text()
    assert visitor.reload().page.locator(".st-key-body").inner_text() == before
    assert visitor.open("Judge").page.get_by_role("slider", name="Threshold").input_value() == "48"
    assert "Knots: 39" in visitor.open("Compare").text
    assert (
        visitor.open("Watch").page.get_by_role("combobox", name="Show", exact=True).first.input_value()
        == "Age"
    )
    assert visitor.page.evaluate("history.length") == entries


def test_lessons_by_keyboard_and_a_banner_that_knows_when_to_go(visit):
    visitor = visit(QUICK)
    visitor.page.evaluate(  # a transition that never ends
        "document.body.dispatchEvent(new TransitionEvent('transitionrun', {bubbles: true}))"
    )
    visitor.page.get_by_role("button", name="Lessons").press("Enter")
    visitor.settle().page.keyboard.press("ArrowDown")
    visitor.page.keyboard.press("Enter")
    banner = visitor.page.locator(".st-key-notices").get_by_text("Degree 0, 1 and 3")
    expect(banner).to_be_visible()
    visitor.settle().press("Clear pins")
    expect(banner).to_be_hidden()
    assert "Clear pins" not in visitor.reload().text


def test_a_saved_model_keeps_its_round_and_downloads_it(visit, server):
    visitor = visit(QUICK).upload("shops.csv", csv(shops())).open("Share")
    model = visitor.download("Download model")
    visitor.open("Predict").upload("new.csv", csv(shops(1, 5)), "new-rows").upload(
        "m.json", model, "saved-model"
    )
    field = visitor.page.get_by_role("spinbutton", name="Round of the saved model")
    field.fill("3")
    with visitor.page.expect_download() as pending, server.stalled():
        visitor.page.get_by_role("button", name="Download predictions").click()
        visitor.page.wait_for_timeout(600)
    assert b"round 3)" in pending.value.path().read_bytes()
    assert visitor.open("Watch").open("Predict").page.get_by_text("In use:").count() == 2
    expect(field).to_have_value("3")
    visitor.upload("later.csv", csv(shops(2, 9)), "new-rows")
    assert len(pd.read_csv(io.BytesIO(visitor.download("Download predictions")))) == 9
    assert "Download predictions" not in visitor.upload("later.pdf", b"%PDF-1.7", "new-rows").text


def test_a_very_large_paste_is_read(visit):
    visitor = visit("view=Data").press("Paste cells instead")
    visitor.page.evaluate(
        "text => navigator.clipboard.writeText(text)", csv(shops(0, 200_000), sep="\t").decode()
    )
    visitor.page.get_by_role("textbox").press("Control+V")
    expect(visitor.page.get_by_text("pasted.tsv: 200,000 rows")).to_be_visible()
