"""The app in headless Chromium: start-up, a changed setting, playing and stepping."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.common import friedman, header, row
from gbviz.examples.samples import SAMPLES
from tests.browser.driver import GBVIZ, Server, Visitor, launch

SCRIPT = str(Path(__file__).with_name("minimal_app.py"))
QUIET = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.headless=true"]
MINIMAL = [sys.executable, "-m", "streamlit", "run", SCRIPT, *QUIET, "--server.port"]
# Each gives a value that changes once all four charts of a new picture are drawn.
OUR_PICTURE = "document.querySelector('[data-drawn-round]')?.dataset.loads"
MINIMAL_PICTURE = """(titles => titles.length === 4 && new Set(titles).size === 1 ? titles[0] : undefined)(
    [...document.querySelectorAll('.gtitle')].map(title => title.textContent))"""
FRAME = "const frame = () => new Promise(requestAnimationFrame);"

REDRAW = """async (picture) => { FRAME
  const look = new Function(`return ${picture}`), before = look();
  const key = await new Promise(go => addEventListener('keydown', go, {once: true, capture: true}));
  const start = key.timeStamp;
  while (!look() || look() === before) if (await frame() > start + 20_000) throw Error('no new picture');
  await frame();
  return performance.now() - start;
}"""
# Fast enough that every frame draws a new round.
PLAY = """async () => { FRAME
  const root = document.querySelector('[data-drawn-round]'), slider = root.querySelector('input');
  slider.value = slider.max / 5;
  slider.dispatchEvent(new Event('input'));
  root.querySelector('[aria-label=Speed]').value = slider.max > 2000 ? 1 : 2;
  root.querySelector('.gb-play').click();
  for (let k = 0; k < 10; k++) await frame();
  const start = performance.now();
  let frames = 0;
  while (performance.now() - start < 2500 && root.querySelector('[aria-label=Pause]'))
    frames += await frame() > 0;
  const rate = 1000 * frames / (performance.now() - start);
  root.querySelector('[aria-label=Pause]')?.click();
  return rate;
}"""
STEP = """async () => { FRAME
  const root = document.querySelector('[data-drawn-round]'), times = [];
  root.querySelector('.gb-first').click();
  for (let k = 0; k < 60; k++) {
    await frame();
    const start = performance.now();
    root.querySelector('.gb-next').click();
    await new Promise(done => setTimeout(done));  // runs once this frame is painted
    times.push(performance.now() - start);
  }
  return times;
}"""
DRAG = """async () => { FRAME
  const slider = document.querySelector('.gb-track input'), {left, width} = slider.getBoundingClientRect();
  const start = performance.now();
  for (let k = 0; k < 120; k++) {
    const clientX = left + width * (0.2 + k / 160);
    slider.dispatchEvent(new PointerEvent('pointermove', {pointerId: 1, clientX}));
    await frame();
  }
  return 120_000 / (performance.now() - start);
}"""


def start_up(browser: Browser, command: list[str], picture: str, **env: str) -> float:
    start = time.perf_counter()
    with Server(command=command, env=env) as server:
        visitor = Visitor(browser, server.url)
        visitor.page.wait_for_function(picture)
        elapsed = time.perf_counter() - start
        visitor.context.close()
    return elapsed


def redraw(browser: Browser, url: str, picture: str, slider: str = "Knots") -> float:
    visitor = Visitor(browser, url)
    page, times = visitor.page, []
    page.wait_for_function(picture)
    for k in range(7):
        if picture == OUR_PICTURE:
            visitor.settle()  # the last change's folds would draw a picture too
        page.wait_for_timeout(1500)
        page.evaluate(
            f"picture => {{ window.timing = ({REDRAW.replace('FRAME', FRAME)})(picture) }}", picture
        )
        page.get_by_role("slider", name=slider).press("ArrowLeft" if k % 2 else "ArrowRight")
        times.append(page.evaluate("window.timing") / 1000)
    visitor.context.close()
    return statistics.median(times)


def player(browser: Browser, name: str, url: str) -> None:
    visitor, sizes = Visitor(browser, "about:blank"), [0]
    page = visitor.page
    page.on("websocket", lambda channel: channel.on("framereceived", lambda data: sizes.append(len(data))))
    page.goto(url)
    page.wait_for_function(OUR_PICTURE, timeout=300_000)
    visitor.settle()
    playing, steps = (page.evaluate(code.replace("FRAME", FRAME)) for code in (PLAY, STEP))
    box = visitor.settle().page.locator(".gb-track").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 10)
    page.mouse.down()
    dragging = page.evaluate(DRAG.replace("FRAME", FRAME))
    assert visitor.round > 50
    typical, slow = statistics.median(steps), statistics.quantiles(steps, n=20)[-1]
    row(name, f"{playing:.0f}", f"{dragging:.0f}", f"{typical:.0f}", f"{slow:.0f}", f"{max(sizes) / 1e6:.1f}")
    visitor.context.close()


def waiting(browser: Browser, folder: str) -> None:
    def compare(work: str, ours: float, minimal: float, target: float) -> None:
        verdict = f"≤ {target} **missed**" if ours > target * minimal else f"≤ {target}"
        row(work, f"{ours:.2f}", f"{minimal:.2f}", f"{ours / minimal:.2f}", verdict)

    header("Waiting", "gbviz (s)", "Minimal app (s)", "Ratio", "Target")
    minimal = statistics.median(start_up(browser, MINIMAL, MINIMAL_PICTURE) for _ in range(3))
    compare(
        "First start, compiling", start_up(browser, GBVIZ, OUR_PICTURE, NUMBA_CACHE_DIR=folder), minimal, 4
    )
    compare("Start", statistics.median(start_up(browser, GBVIZ, OUR_PICTURE) for _ in range(3)), minimal, 2)
    with Server(command=MINIMAL) as server:
        minimal = redraw(browser, server.url, MINIMAL_PICTURE)
    with Server() as server:
        for name, label in SAMPLES.items():
            compare(
                f"Changed knots: {label}",
                redraw(browser, f"{server.url}?sample={name}&round=20", OUR_PICTURE),
                minimal,
                0.4,
            )
        for name in ("concrete_strength", "bike_rentals"):
            url = f"{server.url}?sample={name}&round=20&learner=tree"
            compare(
                f"Changed tree depth: {SAMPLES[name]}",
                redraw(browser, url, OUR_PICTURE, "Tree depth"),
                minimal,
                0.4,
            )
    friedman(100_000, 20).to_parquet(path := Path(folder) / "table.parquet")
    with Server(str(path)) as server:
        compare("Changed knots: 100,000 × 20", redraw(browser, server.url, OUR_PICTURE), minimal, 1)


def playing(browser: Browser, folder: str) -> None:
    header("Player", "Playing (fps)", "Dragging (fps)", "Median step (ms)", "95% of steps (ms)", "Sent (MB)")
    with Server() as server:
        for name, query in {
            "Global temperature": "sample=global_temperature",
            "Concrete strength": "sample=concrete_strength",
            "Bike rentals, with pairs": "sample=bike_rentals",
            "Penguins, three classes": "sample=penguins&target=Species",
            "Daily births, over time": "sample=daily_births",
            "Bike rentals, trees": "sample=bike_rentals&learner=tree",
            "Bike rentals, 10,000 rounds": "sample=bike_rentals&rounds=10000&validation=0.2",
            "Spiral surface, 5,000 rows": "sample=spiral&size=5000&learner=tree",
            "Three runs compared": "lesson=degree&rounds=1000&df=auto&size=2000",
        }.items():
            player(browser, name, f"{server.url}?{query}")
    for rows, features, rounds in ((500_000, 20, 1000), (2000, 200, 5000)):
        path = Path(folder) / "table.parquet"
        friedman(rows, features, "mixed").to_parquet(path)
        with Server(str(path)) as server:
            player(
                browser, f"{rows:,} × {features} mixed, {rounds:,} rounds", f"{server.url}?rounds={rounds}"
            )


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        for part in (waiting, playing):
            if sys.argv[1:] in ([], [part.__name__]):
                part(launch(playwright), scratch)
