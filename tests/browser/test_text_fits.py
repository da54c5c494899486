"""No text is cut off or covered, in any view, at the sizes of a projector and a laptop.

The samples take the learners and the views in turn. EVERY_LAYOUT=1 tries every combination, and every lesson.
"""

import os
from itertools import cycle, product
from pathlib import Path

import pytest

from gbviz.boosting.lineup import LEARNERS
from gbviz.examples.lessons import LESSONS
from gbviz.examples.samples import SAMPLES
from gbviz.ui.place import EXPLAIN_PARTS, VIEWS
from tests.browser.driver import IN_DATA

FIND_FAULTS = Path(__file__).with_name("text_faults.js").read_text(encoding="utf-8").strip().rstrip(";")
EVERYTHING = bool(os.environ.get("EVERY_LAYOUT"))
SIZES = [{"width": 1440, "height": 900}, {"width": 1280, "height": 720}]
FRAMES = "async () => { for (let k = 0; k < 4; k++) await new Promise(requestAnimationFrame); }"
CUT_SENTENCES = """player => {
  const slider = player.querySelector('.gb-track input'), sentence = player.querySelector('.gb-sentence');
  const cut = [];
  for (let m = Number(slider.max); m >= 25; m--) {
    slider.value = m;
    slider.dispatchEvent(new Event('input'));
    if (sentence.scrollHeight > sentence.clientHeight) cut.push(sentence.textContent);
  }
  return cut;
}"""


def faults_now(visitor, where):
    visitor.page.evaluate(FRAMES)
    width = visitor.page.viewport_size["width"]
    return [f"{where} at {width}: {fault}" for fault in visitor.page.evaluate(FIND_FAULTS)]


def faults_in(visitor, where):
    """At the size that the page has, and then at the other."""
    found = faults_now(visitor, where)
    visitor.page.set_viewport_size(next(size for size in SIZES if size != visitor.page.viewport_size))
    return found + faults_now(visitor, where)


def test_faults_are_found(profile):
    page = profile.new_page()
    page.set_content(
        "<p style='width: 40px; overflow: hidden; white-space: nowrap'>Far too long</p><p>Fine</p>"
        "<p>Under</p><p style='margin-top: -2em'>Over</p>"
    )
    assert page.evaluate(FIND_FAULTS) == ["cut: Far too long", "overlap: Under | Over"]
    page.close()


@pytest.mark.parametrize(
    ("sample", "learner"), list(product(SAMPLES, LEARNERS) if EVERYTHING else zip(SAMPLES, cycle(LEARNERS)))
)
def test_text_fits_in_every_view(visit, sample, learner):
    visitor = visit(f"sample={sample}&learner={learner}&rounds=50", size=(1280, 720))
    faults = visitor.player.evaluate(CUT_SENTENCES) + faults_in(visitor.settle(), "Watch")
    others = VIEWS[2:] if EVERYTHING else VIEWS[2:][list(SAMPLES).index(sample) % 3 :: 3]
    for view in ("Inside this round", *others):
        faults += faults_in(visitor.open(view), view)
        for key in "234" if view == "Inside this round" else ():
            visitor.player.locator(".gb-tabs button").nth(int(key) - 1).click()
            faults += faults_in(visitor, f"Stage {key}")
        for part in EXPLAIN_PARTS[1:] if view == "Explain" else ():
            faults += faults_in(visitor.open(part), part)
    assert faults == []


@pytest.mark.parametrize("lesson", LESSONS if EVERYTHING else ["selection", "degree", "pair"])
def test_text_fits_in_a_lesson_and_in_present(visit, lesson):
    visitor = visit(f"lesson={lesson}&round=30", size=(1280, 720))
    faults = []
    for size in SIZES:  # a window cannot be resized while it fills the screen
        visitor.page.set_viewport_size(size)
        faults += faults_now(visitor, lesson) + faults_now(visitor.press("Present"), "Present")
        visitor.press("Present")
    assert faults == []


def test_the_worked_rows_fit_with_large_numbers(visit):
    rows = "".join(f"{k},{250_000 + 7001 * k + 40_000 * (k % 3)}\n" for k in range(60))
    visitor = visit(IN_DATA, size=(1280, 720)).upload("prices.csv", f"Area,Price\n{rows}".encode())
    box = visitor.open("Inside this round").go_to(2).page.locator(".gb-scrolls:visible")
    assert box.evaluate("box => box.scrollWidth - box.clientWidth") == 0
