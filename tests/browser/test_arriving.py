"""The first picture of a new run, and the rounds and folds that follow it."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

import gbviz
from gbviz.examples.toys import TOYS
from tests.browser.driver import QUICK, Server

PARCELS, PLOTLY = "**/gbviz/parcel/*", "**/gbviz/plotly.min.js"
WAVE = "sample=wave&size=2000&validation=0.2&learning_rate=0.01"


def change_knots(page, key="ArrowLeft"):
    loads = page.locator("[data-drawn-round]").get_attribute("data-loads")
    page.get_by_role("slider", name="Knots").focus()
    page.keyboard.press("Shift+Tab")  # a control that was reached by keyboard keeps its keys
    page.keyboard.press("Tab")
    page.keyboard.press(key)
    expect(page.locator("[data-drawn-round]")).not_to_have_attribute("data-loads", loads)


def test_the_first_picture_is_true_and_the_rest_disturbs_nothing(visit):
    visitor = visit(f"{WAVE}&round=20&knots=3")
    page, counter = visitor.page, visitor.page.locator(".gb-counter")
    page.route(PARCELS, lambda route: None)  # holds back all but the first picture
    change_knots(page)
    expect(visitor.player).to_have_attribute("data-resting", "")
    expect(counter).to_contain_text("…")
    model = gbviz.fit(
        gbviz.read_table(TOYS["wave"].csv(2000, 0.3)), "y", knots=2, validation=0.2, learning_rate=0.01
    )
    curve = visitor.traces(0)["Model F"]
    np.testing.assert_allclose(
        curve["y"], model.predict(pd.DataFrame({"x": curve["x"]}), round=20), atol=1e-3
    )

    plot, span = page.locator(".gb-plot").first, "plot => plot.layout.xaxis.range"
    whole, box = plot.evaluate(span), plot.bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + 400, box["y"] + 200, steps=4)
    page.mouse.up()
    page.wait_for_function(f"document.querySelector('.gb-plot').layout.xaxis.range[0] > {whole[0]}")
    zoomed = plot.evaluate(span)
    page.get_by_role("button", name="Last round").click()
    assert visitor.round < 1000
    page.unroute(PARCELS)
    assert (visitor.settle().round, plot.evaluate(span)) == (1000, zoomed)
    expect(page.get_by_role("button", name="Last round")).to_be_focused()


def test_the_player_is_busy_until_the_newest_picture_is_drawn(visit):
    visitor = visit(f"{WAVE}&view=Data").reload()  # a server that is starting sends plotly.js ahead
    page, counter = visitor.page, visitor.page.locator(".gb-counter")
    held = []
    page.route(PLOTLY, lambda route: held.append(route))
    page.route(PARCELS, lambda route: None)
    with page.expect_request(PARCELS):
        page.get_by_role("radio", name="Watch", exact=True).click()
    expect(page.locator(".gb-fitting")).to_have_count(0)
    held[0].continue_()  # so the first picture is drawn only after it has been overtaken
    expect(counter).to_contain_text("…")
    expect(page.locator("div[aria-busy=true]", has=visitor.player)).to_have_count(1)
    page.unroute_all()
    assert visitor.settle().press("Last round").round == 1000


def test_frames_are_fetched_once_and_only_while_they_are_in_use(visit):
    visitor = visit(WAVE)
    page, fetched = visitor.page, [url for url in visitor.requests if "/parcel/" in url]
    assert len(fetched) == len(set(fetched))
    page.get_by_text("More settings").click()
    visitor.slide("Mark the error every", -1)
    assert len(visitor.traces(3)["Training"]["x"]) == 21
    assert [url for url in visitor.requests if "/parcel/" in url] == fetched
    assert page.request.get(fetched[-1]).ok
    visitor.slide("Knots", -1)
    assert page.request.get(fetched[-1]).status == 404


def test_quick_changes_late_in_a_run_keep_the_round_and_the_focus(visit):
    visitor = visit(f"{WAVE}&round=900&knots=9")
    change_knots(visitor.page)
    for _ in range(2):
        visitor.page.keyboard.press("ArrowLeft")
    assert (visitor.settle().round, len(visitor.traces(0)["Knots"]["x"])) == (900, 6)
    expect(visitor.page.get_by_role("slider", name="Knots")).to_be_focused()


def test_playing_goes_on_through_a_change(visit):
    visitor = visit(f"{WAVE}&round=100&knots=9")
    visitor.page.get_by_label("Speed").select_option("0.25")
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    change_knots(visitor.page)
    expect(visitor.page.locator(".gb-counter")).to_contain_text("of 1000")
    visitor.wait_for_round(visitor.round + 3)
    assert visitor.press("Pause").round > 100
    assert len(visitor.traces(0)["Knots"]["x"]) == 8


@pytest.mark.parametrize("query", ["sample=concrete_strength", "sample=global_temperature"])
def test_a_sketch_looks_like_the_chart_that_takes_over(visit, query):
    visitor = visit(f"{query}&rounds=80&round=40")
    page = visitor.page

    def pictures():
        shots = [Image.open(io.BytesIO(body.screenshot())) for body in page.locator(".gb-body").all()]
        return [np.asarray(shot.convert("RGB").filter(ImageFilter.BoxBlur(3)), float) for shot in shots]

    page.locator(".gb-track input").evaluate(
        "slider => { window.patience = setInterval(() => slider.dispatchEvent(new Event('input')), 50) }"
    )
    change_knots(page)
    expect(page.get_by_role("button", name="Best round")).to_be_enabled()
    expect(page.locator(".gb-sketched")).to_have_count(page.locator(".gb-plot").count())
    sketches = pictures()
    page.evaluate("clearInterval(window.patience)")
    visitor.settle()
    for sketch, chart in zip(sketches, pictures(), strict=True):
        assert np.abs(sketch - chart).sum() < 0.2 * (255 - chart).sum()


def test_a_slow_view_shows_a_spinner_that_moves_nothing(visit, tmp_path):
    gate = tmp_path / "go on"
    code = f"""
import pathlib, time
from gbviz.ui import command, page

def slow(*arguments, draw=page.AT_A_ROUND["Judge"]):
    while not pathlib.Path({str(gate)!r}).exists():
        time.sleep(0.05)
    draw(*arguments)

page.AT_A_ROUND["Judge"] = slow
command.main()"""
    with Server(command=[sys.executable, "-c", code, "--no-browser", "--port"]) as server:
        visitor = visit(QUICK, server.url)
        visitor.page.get_by_role("radio", name="Judge", exact=True).click()
        spinner = visitor.page.get_by_test_id("stSpinner")
        expect(spinner).to_be_in_viewport()
        expect(visitor.page.locator(".gb-fills")).to_have_count(0)
        top = visitor.player.bounding_box()["y"]
        gate.touch()
        expect(visitor.settle().page.locator(".gb-verdict")).to_be_visible()
        assert (spinner.count(), visitor.player.bounding_box()["y"]) == (0, top)
