import io
import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import gbviz
from gbviz.examples.samples import sample_bytes
from gbviz.present.words import number
from gbviz.ui.place import VIEWS
from tests.browser.driver import IN_DATA, QUICK

STAGES = ("1 · The residuals", "2 · The contest", "3 · The learner", "4 · The step")
RNG = np.random.default_rng(0)
MESSY = (
    "Ventes du café\r\n\r\nN°;Jour;Région;Température (°C);Prix\r\n"
    + "".join(
        f"{k + 1};{k % 28 + 1:02}/{k // 28 + 1:02}/2023;{['Nord', 'NORD ', 'Sud'][k % 3]};"
        f"{'n/a' if k % 17 == 0 else f'{k % 23},5'};{1 + k % 23 // 8}.{RNG.integers(100, 999)},50 €\r\n"
        for k in range(90)
    )
    + "\r\nSource : caisse\r\n"
).encode("cp1252")


def test_a_messy_upload_plays_and_the_data_view_accounts_for_it(visit):
    visitor = visit(QUICK).upload("ventes.csv", MESSY)
    visitor.page.keyboard.press("Space")
    visitor.wait_for_round(2)
    assert "?" not in visitor.page.url
    text = visitor.open("Data").text
    for fact in ("90 rows, 5 columns", "Ventes du café", "Source : caisse", "Left out: identifier", "NORD"):
        assert fact in text
    assert "Features: 2 of 4" in visitor.choose("Role of column 2", "Left out").text
    assert "23 levels" in visitor.choose("Type of column 4", "Category").text
    assert "Column 1" in visitor.choose("Header row", "No header").text


def test_compare_and_lessons(visit):
    visitor = (
        visit("sample=global_temperature&round=30&view=Compare").press("Pin this run").slide("Degree", -3)
    )
    assert visitor.page.locator(".gb-panel h3").all_inner_texts()[:2] == ["A · Degree: 3", "B · Degree: 0"]
    assert [len(set(visitor.traces(panel)["Model F"]["y"])) <= 41 for panel in (0, 1)] == [False, True]
    assert "Mean absolute error" in visitor.choose("Loss", "Absolute").text
    text = visitor.start_lesson("XOR needs deeper trees").text
    assert all(
        part in text for part in ("Neither feature says anything alone", "Tree depth: 1", "Tree depth: 2")
    )
    assert visitor.round == 0


def test_judges_advice_moves_the_view_and_settles(visit):
    visitor = visit("sample=titanic&rounds=10&validation=0&view=Judge")
    assert "flatter it" in visitor.text
    assert "still falling" in visitor.press("Test it on held-out rows").text
    best = visitor.press("Run 100 rounds").round
    assert best > 10
    assert visitor.go_to(3).press("Go to the best round").round == best
    assert visitor.open("Watch").go_to(5).open("Share").round == best


def test_a_reload_restores_the_view(visit):
    visitor = visit(IN_DATA).choose("Table", "Penguins")
    visitor.choose("Class in focus", "Gentoo").slide("Knots", 2)
    main = visitor.open("Explain").go_to(17).page.locator(".st-key-body")
    before = main.inner_text()
    visitor.page.reload()
    assert visitor.settle().page.get_by_role("slider", name="Knots").input_value() == "42"
    assert main.inner_text() == before
    assert "Effects at round 17" in before


def test_the_whole_job(visit, tmp_path):
    table = gbviz.read_table(sample_bytes("titanic")).assign(Secret=lambda t: "code-" + t.index.astype(str))
    model = gbviz.fit(table, "Outcome")
    visitor = visit(QUICK).upload("passengers.csv", table.to_csv(index=False).encode())
    before, after = (number(100 * model.predict(rows)[0]) for rows in (table, table.assign(Sex="Male")))
    assert f"{before}%" in visitor.open("Explain").open("One row").text
    assert f"before {before}%, after {after}%" in visitor.choose("Value of feature 2", "Male").text

    new = table[model.features[::-1]].head(30).assign(Class="Crew")
    visitor.open("Predict").upload("new.csv", new.to_csv(index=False, sep=";").encode(), "new-rows")
    assert "30 rows with a level that training never saw" in visitor.text
    scored = pd.read_csv(io.BytesIO(visitor.download("Download predictions")), sep=";")
    with pytest.warns(UserWarning, match="Crew"):
        np.testing.assert_allclose(scored.filter(like="Chance").iloc[:, 0], model.predict(new))

    visitor.open("Share")
    saved = visitor.download("Download model")
    assert len(json.loads(saved)["rounds"]) == 1000
    np.testing.assert_allclose(
        pd.read_csv(io.BytesIO(visitor.download("Download round table"))).train_error,
        model.ensemble.errors,
    )
    (tmp_path / "replay.html").write_bytes(visitor.download("Download replay"))

    visitor.choose("Table", "Global temperature").open("Predict").upload("model.json", saved, "saved-model")
    pd.testing.assert_frame_equal(
        pd.read_csv(io.BytesIO(visitor.download("Download predictions")), sep=";"), scored
    )
    assert "cut short" in visitor.upload("model.json", saved[:500], "saved-model").text

    from_disk = visit(url=(tmp_path / "replay.html").as_uri())
    from_disk.page.keyboard.press("Space")
    from_disk.wait_for_round(3)
    assert "the chance of “Survived”" in from_disk.text
    assert from_disk.page.title() == "What predicts Outcome"
    assert {"Sex", "Class"} <= set(from_disk.page.locator("#effects h3").all_inner_texts())


def test_users_text_stays_text(visit, tmp_path):
    names = ["**b** <b>x</b>", "![i](http://127.0.0.1:1/i.png)", "$x^2$ www.a.test", "=1+1 %{x} &lt;"]
    labels = ["</script><i>a", ":red[`b`]"]
    table = pd.DataFrame(
        {names[0]: RNG.normal(size=60), names[1]: RNG.choice(labels, 60), names[2]: RNG.normal(size=60)}
    )
    table[names[3]] = np.where(
        table[names[0]] + (table[names[1]] == labels[0]) + RNG.normal(size=60) / 3 > 0.5, *labels
    )
    visitor = visit(QUICK).upload("_a_ <u>b.csv", table.to_csv(index=False).encode())
    page, seen = visitor.page, {"Round 0": visitor.text}
    visitor.go_to(3)

    def look(where, page=page):
        assert (
            page.locator(
                "img[src*='i.png'], a[href*='a.test'], .katex, u, .main-svg a, .main-svg tspan[style*=italic]"
            ).count()
            == 0
        )
        seen[where] = page.locator("body").inner_text()

    for view in VIEWS:
        visitor.open(view)
        for part in {"Inside this round": STAGES, "Explain": ("Importance", "One row", "Effects")}.get(
            view, ()
        ):
            (visitor.press if part in STAGES else visitor.open)(part)
            look(part)
            if part == "Importance":
                page.get_by_text("Show the rest").click()
                visitor.settle()
                look(part)
        look(view)
    places = ("Data", "Effects", "One row", "Predict", STAGES[1])
    assert [(name, where) for name in names[:3] for where in places if name not in seen[where]] == []
    assert all(name in seen[where] for name in (names[0], names[2]) for where in ("Watch", "Importance"))
    assert [
        (text, at) for text in (names[3], *labels) for at in ("Round 0", "Data") if text not in seen[at]
    ] == []
    assert all(f"Really {label}" in seen["Judge"] for label in labels)
    assert "_a_ <u>b.csv" in seen["Data"]
    (tmp_path / "replay.html").write_bytes(visitor.open("Share").download("Download replay"))
    look("replay", visit(url=(tmp_path / "replay.html").as_uri()).page)
    assert all(text in seen["replay"] for text in names + labels)
    (tmp_path / "summary.html").write_bytes(visitor.download("Download summary"))
    look("summary", visit(url=(tmp_path / "summary.html").as_uri()).page)
    assert all(text in seen["summary"] for text in names)


def test_a_changed_file_or_setting_cancels_a_long_fit(visit):
    big = pd.DataFrame(RNG.normal(size=(60_000, 12)).round(3)).add_prefix("c").to_csv(index=False).encode()
    other = visit(QUICK)
    visitor = visit(IN_DATA).upload("t.csv", b"\n".join(big.split(b"\n")[:7]))
    page = visitor.choose("Weak learner", "Decision tree").enter("Rounds", 10_000).page
    visitor.start_upload("t.csv", big)
    page.get_by_role("radio", name="Watch", exact=True).click()
    expect(page.get_by_text("Fitting round")).to_be_visible()
    expect(visitor.player).to_be_visible()
    assert other.slide("Knots", 1).press("Next round").round == 1
    expect(page.get_by_text("Fitting round")).to_be_visible()
    visitor.upload("t.csv", b"Width,Height\n" + b"".join(b"%d.5,%d\n" % (k, k % 9) for k in range(30)))
    assert "Height is" in visitor.text
    assert "Fitting round" not in visitor.text


def test_residuals_stay_visible_when_they_become_tiny(visit):
    visitor = visit("sample=wave&noise=0.0&round=300")
    low, high = visitor.page.locator(".gb-plot").nth(1).evaluate("plot => plot.layout.yaxis.range")
    assert 0.05 < np.ptp(visitor.traces(1)["Residual g"]["y"]) / (high - low) < 1
    assert "Zoomed in" in visitor.text
