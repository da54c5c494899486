import io
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import gbviz
from gbviz.examples.samples import sample_bytes
from gbviz.examples.toys import TOYS
from gbviz.present.theme import FIT
from gbviz.present.words import number

X = np.linspace(0, 10, 80).round(3)
WAVE = pd.DataFrame({"Dose": X, "Effect": (np.sin(X) + np.random.default_rng(0).normal(0, 0.2, 80)).round(3)})


def fit_sample(name, target, **options):
    return gbviz.fit(gbviz.read_table(sample_bytes(name)), target, rounds=60, validation=0, **options)


def play_past(visitor, m):
    visitor.page.get_by_label("Speed").select_option("16")
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    visitor.wait_for_round(m)
    visitor.page.keyboard.press("Home")


def test_the_plotted_numbers_are_the_engines(visit):
    visitor = visit("sample=wave").upload("wave.csv", WAVE.to_csv(index=False).encode())
    for _ in range(3):
        visitor.press("Next round")
    visitor.choose("Loss", "Squared").slide("Knots", -12).slide("Degree", -1)
    assert visitor.round == 3
    model = gbviz.fit(WAVE, "Effect", loss="squared", knots=28, degree=2)
    marked = [*range(0, model.last_round, 100), model.last_round]
    for button, m in (
        ("Next round", 4),
        ("Previous round", 3),
        ("Best round", model.best_round),
        ("Last round", model.last_round),
    ):
        assert visitor.press(button).round == m
        fit, residuals, _, errors = (visitor.traces(panel) for panel in range(4))
        grid = pd.DataFrame({"Dose": fit["Model F"]["x"]})
        np.testing.assert_allclose(fit["Model F"]["y"], model.raw_score(grid, round=m), atol=1e-4)
        np.testing.assert_allclose(fit["Round before"]["y"], model.raw_score(grid, round=m - 1), atol=1e-4)
        assert len(fit["Knots"]["x"]) == 28
        rows = WAVE.set_index("Dose").loc[residuals["Residual g"]["x"]].reset_index()
        g = rows.Effect - model.raw_score(rows, round=m - 1)
        np.testing.assert_allclose(residuals["Residual g"]["y"], g, atol=1e-4)
        h, curve = (model.raw_score(at, round=m) - model.raw_score(at, round=m - 1) for at in (rows, grid))
        np.testing.assert_allclose(residuals["Weak learner h"]["y"], curve * (g @ h) / (h @ h), atol=1e-4)
        assert np.square(errors["Training"]["x"]).round().tolist() == marked
        np.testing.assert_allclose(errors["Training"]["y"], model.history.train_error[marked])
    assert visitor.press("First round").round == 0


def test_the_first_screen_holds_everything_and_plays(visit):
    visitor = visit()
    boxes = [panel.bounding_box() for panel in visitor.page.locator(".gb-panel").all()]
    assert len(boxes) == 4
    assert all(box["y"] + box["height"] <= 900 and box["height"] > 250 for box in boxes)
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    visitor.wait_for_round(3)
    m = visitor.press("Pause").round
    expect(visitor.page.locator("[aria-live=polite].gb-sentence")).to_contain_text(
        f"Round {m}: the model was"
    )


@pytest.mark.parametrize(
    "query", ["sample=global_temperature&round=40", "sample=bike_rentals&feature=Date&round=40&rounds=60"]
)
def test_canvas_and_plotly_draw_in_the_same_place(visit, query):
    visitor = visit(query)
    if "bike" in query:
        visitor.page.get_by_label("Show").first.select_option("Date: trend")
    page, stage = visitor.page, visitor.page.locator(".gb-chart").first

    def heights():
        pixels = np.asarray(Image.open(io.BytesIO(stage.screenshot())).convert("RGB")).astype(int)
        on_line = np.abs(pixels - list(bytes.fromhex(FIT[1:]))).sum(axis=2) < 40
        return np.ma.masked_array(np.indices(on_line.shape)[0], ~on_line).mean(axis=0)

    def compare():
        page.mouse.move(0, 0)
        visitor.settle()
        at_rest = heights()
        page.locator(".gb-track input").evaluate(
            "slider => { window.patience = setInterval(() => slider.dispatchEvent(new Event('input')), 50) }"
        )
        expect(page.locator(".gb-moving").first).to_be_visible()
        moving = heights()
        page.evaluate("clearInterval(window.patience)")
        assert (at_rest - moving).count() > 200
        assert np.abs(at_rest - moving).mean() < 0.5
        return at_rest

    whole = compare()
    box = stage.bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + 420, box["y"] + 300, steps=4)
    page.mouse.up()
    assert np.abs(compare() - whole).mean() > 3, "the zoom should outlast the hand-over"
    page.set_viewport_size({"width": 1280, "height": 720})
    compare()


def test_every_marked_error_is_read_exactly(visit):
    visitor = visit("sample=wave&rounds=5000&learner=linear&step=two-stage&validation=0")
    page, panel = visitor.page, visitor.page.locator(".gb-panel").nth(3)
    errors = visitor.traces(3)["Training"]["y"]
    dots = panel.locator(".trace:has(.point)").first.locator(".point")
    centres = dots.evaluate_all(
        "dots => dots.map(dot => dot.getBoundingClientRect()).map(b => [b.x + b.width / 2, b.y])"
    )
    assert len(centres) == 51
    for k, (x, y) in enumerate(centres):
        page.mouse.move(x, y + 3)
        said, training, *_ = panel.locator(".gb-reading").inner_text().splitlines()
        assert said == f"Round {100 * k:,}"
        assert float(training.removeprefix("Training: ")) == pytest.approx(errors[k], rel=1e-5)
    page.mouse.click(centres[1][0] - 3, centres[1][1] + 3)
    assert visitor.round == 100
    panel.get_by_label("Show").select_option("Values")
    row = panel.locator("tr", has=page.get_by_role("button", name="1,200"))
    assert float(row.locator("td").nth(1).inner_text()) == pytest.approx(errors[12], rel=1e-5)
    row.get_by_role("button").click()
    assert visitor.round == 1200


def test_a_double_click_zooms_out_and_keeps_the_round(visit):
    visitor = visit("sample=wave&round=20")
    page, plot = visitor.page, visitor.page.locator(".gb-plot").nth(3)
    box, span = plot.locator(".nsewdrag").bounding_box(), "plot => plot.layout.xaxis.range"
    whole = plot.evaluate(span)
    page.mouse.move(box["x"] + 100, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 120, steps=4)
    page.mouse.up()
    assert visitor.settle().round == 20
    assert plot.evaluate(span) != whole
    for _ in range(2):
        page.mouse.dblclick(box["x"] + 200, box["y"] + 60)
        assert (visitor.settle().round, plot.evaluate(span)) == (20, whole)


@pytest.mark.parametrize("learner", ["spline", "tree"])
def test_inside_a_round(visit, learner):
    visitor = visit(f"sample=concrete_strength&learner={learner}&rounds=50&round=4", size=(1280, 720)).press(
        "Next round"
    )
    model = fit_sample("concrete_strength", "Strength (MPa)", learner=learner)
    assert "g₅ = −∂L/∂F = y − F" in visitor.open("Inside this round").text
    assert f"“{model.history.feature[5]}” wins" in visitor.press("2 · The contest").text
    expect(visitor.page.locator(".gb-lit")).to_contain_text(model.history.feature[5])
    assert ("Weighted basis functions" if learner == "spline" else "h = ") in visitor.press(
        "3 · The learner"
    ).text
    assert f"F₅ = F₄ + {number(model.history.step[5], 4)} × h₅" in visitor.press("4 · The step").text
    assert "F₆ = F₅" in visitor.press("Next round").text
    box = visitor.player.bounding_box()
    assert box["y"] + box["height"] <= 720
    assert visitor.open("Watch").round == 6


def test_hover_click_and_drag(visit):
    visitor = visit("sample=concrete_strength&round=5&validation=0")
    page = visitor.page
    residuals = page.locator(".gb-panel").nth(1)
    residuals.locator(".point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_have_count(1)
    for panel, share in ((2, 0.5), (3, 0.2)):
        box = page.locator(".gb-panel").nth(panel).locator(".nsewdrag").bounding_box()
        page.mouse.click(box["x"] + share * box["width"], box["y"] + 30)
        assert visitor.settle().round == pytest.approx(1000 * share**2, rel=0.15)
    box = page.locator(".gb-track").bounding_box()
    page.mouse.move(box["x"], box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 10, steps=5)
    assert 30 < visitor.round < 50, "a fifth of the track holds the first 40 rounds, drawn before release"
    page.mouse.up()
    winner = fit_sample("concrete_strength", "Strength (MPa)").history.feature[visitor.round]
    expect(page.locator(".gb-lit button")).to_have_text(winner)


def test_keys_work_without_a_click_but_not_in_a_field(visit):
    visitor = visit("validation=0&pairs=0")
    keys = visitor.page.keyboard
    for key, m in (("ArrowRight", 1), ("End", 1000), ("ArrowLeft", 999), ("Home", 0)):
        keys.press(key)
        assert visitor.round == m
    keys.press("Space")
    expect(visitor.page.get_by_role("button", name="Pause")).to_be_visible()
    keys.press("Space")
    m = visitor.round
    visitor.page.get_by_role("spinbutton", name="Rounds").click()
    for key in ("End", "ArrowRight", "Space"):
        keys.press(key)
    assert visitor.settle().round == m


def test_present_fills_the_screen_with_larger_type(visit):
    visitor = visit("sample=wave")
    title = visitor.page.locator(".xtitle").first
    before = title.bounding_box()["height"]
    visitor.press("Present")
    assert visitor.player.bounding_box() == {"x": 0, "y": 0, "width": 1440, "height": 900}
    assert title.bounding_box()["height"] > 1.15 * before


def test_two_features_show_the_surface(visit):
    surface = visit("sample=circles&round=30").traces(0)["heatmap"]
    grid = pd.DataFrame([(x, y) for y in surface["y"] for x in surface["x"]], columns=["x1", "x2"])
    model = gbviz.fit(gbviz.read_table(TOYS["circles"].csv(300, 0.3)), "y")
    np.testing.assert_allclose(np.ravel(surface["z"]), model.predict(grid, round=30), atol=1e-4)


def test_the_effects_grow_from_flat_lines(visit):
    visitor = visit("rounds=60")
    tiles = visitor.page.locator(".gb-tile")

    def heights():
        """Of each tile's curve, in pixels."""
        return tiles.locator("canvas").evaluate_all(
            """canvases => canvases.map(canvas => {
              const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
              const solid = [...data].flatMap((byte, k) => k % 4 == 3 && byte > 240 ? [k] : []);
              return (solid.at(-1) - solid[0]) / 4 / canvas.width;
            })"""
        )

    flat = heights()
    assert len(flat) == 6
    assert max(flat[:4]) < 4
    visitor.press("Next round")
    winner = fit_sample("concrete_strength", "Strength (MPa)").history.feature[1]
    expect(visitor.page.locator(".gb-lit button")).to_have_text(winner)
    names = tiles.locator("button").all_inner_texts()[:4]
    assert [name for name, height in zip(names, heights(), strict=False) if height > 5] == [winner]
    visitor.go_to(50)
    assert min(heights()[:4]) > 10
    visitor.page.get_by_role("button", name="Enlarge").first.click()
    assert tiles.count() > 6
    visitor.page.keyboard.press("Escape")
    expect(tiles).to_have_count(6)


def test_a_pair_plays(visit):
    visitor, name = visit("sample=bike_rentals&rounds=60"), "Hour × Working day"
    history = fit_sample("bike_rentals", "Bikes rented").history
    m = history.index[history.feature == name][0]
    play_past(visitor, m)
    visitor.go_to(m)
    expect(visitor.page.locator(".gb-lit button")).to_have_text(name)
    assert {"Yes", "No"} <= set(visitor.traces(1))
    assert name in visitor.page.locator(".gb-panel").nth(2).locator(".ytick").all_text_contents()
    assert re.search(r"where Hour is .* and Working day is (Yes|No), so", visitor.text)
    assert "Coloured by Working day" in visitor.open("Inside this round").text
    assert f"“{name}” wins" in visitor.press("2 · The contest").text
    assert "The winner is a pair" in visitor.press("3 · The learner").text
    assert f"+ {number(history.step[m], 4)} × h" in visitor.press("4 · The step").text


def test_three_classes_play(visit):
    visitor = visit("sample=penguins&target=Species&rounds=60")
    play_past(visitor, 10)
    residuals = visitor.go_to(1).traces(1)
    total = sum(np.array(residuals[name]["y"]) for name in ("Adelie", "Gentoo", "Chinstrap"))
    np.testing.assert_allclose(total, 0, atol=1e-3)
    keys = [visitor.page.locator(".gb-panel header .gb-key").nth(k).inner_html() for k in (0, 1)]
    assert keys[0].count("<i") == keys[1].count("<i") == 3
    assert re.findall("color: [^;]+", keys[0]) == re.findall("color: [^;]+", keys[1])
    assert re.search("Round 1: the model put the chance of “(Adelie|Gentoo|Chinstrap)”", visitor.text)
    visitor.open("Inside this round")
    assert "Each class gets its own values" in visitor.press("3 · The learner").text


def test_early_rounds_play_while_later_ones_and_the_folds_arrive(visit):
    visitor = visit("sample=bike_rentals&learner=tree&depth=6&rounds=10000&view=Data")
    page = visitor.page
    page.evaluate(
        """window.counters = [];
        new MutationObserver(() => counters.push(document.querySelector('.gb-counter span').textContent))
          .observe(document, {subtree: true, attributeFilter: ['data-loads']})"""
    )
    page.get_by_role("radio", name="Watch", exact=True).click()
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_role("button", name="Best round")).to_be_disabled()
    first = int(re.fullmatch(r" of (\d+)…", page.evaluate("counters[0]"))[1])
    visitor.wait_for_round(first + 1)
    page.keyboard.press("Home")
    visitor.choose("Table", "Toy: a wave")  # which ends the long fit


def test_the_replay_holds_the_apps_numbers(visit, tmp_path):
    app = visit("sample=concrete_strength&round=700&validation=0")
    residuals = app.traces(1)
    replay = app.open("Share").download("Download replay")
    assert len(replay) < 12e6
    (tmp_path / "run.html").write_bytes(replay)
    assert visit(url=(tmp_path / "run.html").as_uri()).go_to(700).traces(1) == residuals
