"""The app in headless Chromium: start-up, a changed setting, the result views, playing and stepping."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.common import friedman, header, row
from gbviz.examples.samples import SAMPLES
from gbviz.modelling import saved_work
from gbviz.modelling.spec import File, Setup, Spec
from tests.browser.driver import GBVIZ, Server, Visitor, launch

SCRIPT = str(Path(__file__).with_name("minimal_app.py"))
QUIET = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.headless=true"]
MINIMAL = [sys.executable, "-m", "streamlit", "run", SCRIPT, *QUIET, "--server.port"]
# Each gives a value that changes once all four charts of a new picture are drawn.
OUR_PICTURE = "document.querySelector('[data-drawn-round]')?.dataset.loads"
AT_ROUND = "document.querySelector('[data-drawn-round=\\'{}\\']')?.dataset.loads"
MINIMAL_PICTURE = """(titles => titles.length === 4 && new Set(titles).size === 1 ? titles[0] : undefined)(
    [...document.querySelectorAll('.gtitle')].map(title => title.textContent))"""
FRAME = "const frame = () => new Promise(requestAnimationFrame);"

REDRAW = """async (picture) => { FRAME
  const look = new Function(`return ${picture}`), before = look();
  const key = await new Promise(go => addEventListener('keydown', go, {once: true, capture: true}));
  const start = key.timeStamp;
  while (!look() || look() === before) if (await frame() > start + 20_000) throw Error('no new picture');
  await frame();
  const drawn = performance.now() - start;
  while (document.querySelector('.gb-counter')?.textContent.endsWith('…')) await frame();
  return [drawn, performance.now() - start];
}"""
# The time to the result, and the longest stretch of it with no spinner on screen.
OPEN = """async (result) => { FRAME
  const click = await new Promise(go => addEventListener('click', go, {once: true, capture: true}));
  let [signAt, longest] = [click.timeStamp, 0];
  do {
    await frame();
    longest = Math.max(longest, performance.now() - signAt);
    if (document.querySelector('[data-testid=stSpinner]')) signAt = performance.now();
  } while (!document.querySelector(result));
  return [performance.now() - click.timeStamp, longest];
}"""
RESULTS = {
    "Explain": ".st-key-view-3 [data-loads]",
    "Predict": ".st-key-ranking canvas",
    "Judge": ".st-key-view-4 [data-loads]",  # last, as it goes on to try another learner
}
FETCHED = """performance.getEntriesByType('resource').findLast(({name}) => name.includes('/parcel/'))
    ?.encodedBodySize ?? 0"""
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


def saved(table: pd.DataFrame, folder: str, m: int = 0, **settings: object) -> str:
    """The path of saved work that opens at round m. A link's settings would apply only to a sample."""
    setup = Setup(File("table.parquet", table.to_parquet()), Spec(target="y", settings=settings))
    path = Path(folder) / "work.gbviz"
    path.write_bytes(saved_work.to_bytes(saved_work.Work(setup, (), {"round": m})))
    return str(path)


def start_up(browser: Browser, command: list[str], picture: str, **env: str) -> float:
    start = time.perf_counter()
    with Server(command=command, env=env) as server:
        visitor = Visitor(browser, server.url)
        visitor.page.wait_for_function(picture)
        elapsed = time.perf_counter() - start
        visitor.context.close()
    return elapsed


def redraw(browser: Browser, url: str, picture: str, slider: str = "Knots") -> tuple[float, float]:
    """Seconds to the new picture, and until every round can be played."""
    visitor = Visitor(browser, url)
    page, times = visitor.page, []
    page.wait_for_function(picture)
    for k in range(7):
        if picture != MINIMAL_PICTURE:
            visitor.settle()  # the last change's later rounds and folds would draw a picture too
        page.wait_for_timeout(1500)
        page.evaluate(
            f"picture => {{ window.timing = ({REDRAW.replace('FRAME', FRAME)})(picture) }}", picture
        )
        page.get_by_role("slider", name=slider).press("ArrowLeft" if k % 2 else "ArrowRight")
        times.append(page.evaluate("window.timing"))
    visitor.context.close()
    drawn, whole = (statistics.median(part) / 1000 for part in zip(*times, strict=True))
    return drawn, whole


def minimal_redraw(browser: Browser) -> float:
    with Server(command=MINIMAL) as server:
        return redraw(browser, server.url, MINIMAL_PICTURE)[0]


def against(ours: float, minimal: float, target: float) -> tuple[str, str]:
    return f"{ours / minimal:.2f}", f"≤ {target} **missed**" if ours > target * minimal else f"≤ {target}"


def player(browser: Browser, name: str, url: str) -> None:
    visitor, sizes = Visitor(browser, "about:blank"), []
    page = visitor.page
    page.on("websocket", lambda channel: channel.on("framereceived", lambda data: sizes.append(len(data))))
    page.add_init_script("performance.setResourceTimingBufferSize(2000)")
    page.goto(url)
    page.locator(".gb-best:enabled").wait_for(timeout=900_000)
    sent = visitor.settle().page.evaluate(FETCHED) + [size for size in sizes if size > 20_000][-1]
    playing, steps = (page.evaluate(code.replace("FRAME", FRAME)) for code in (PLAY, STEP))
    box = visitor.settle().page.locator(".gb-track").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 10)
    page.mouse.down()
    dragging = page.evaluate(DRAG.replace("FRAME", FRAME))
    assert visitor.round > 50
    typical, slow = statistics.median(steps), statistics.quantiles(steps, n=20)[-1]
    row(name, f"{playing:.0f}", f"{dragging:.0f}", f"{typical:.0f}", f"{slow:.0f}", f"{sent / 1e6:.1f}")
    visitor.context.close()


def starting(browser: Browser, folder: str) -> None:
    header("Starting", "gbviz (s)", "Minimal app (s)", "Ratio", "Target")
    first = start_up(browser, GBVIZ, OUR_PICTURE, NUMBA_CACHE_DIR=folder)
    start_up(browser, GBVIZ, OUR_PICTURE)  # fills the usual cache
    pairs = [
        (start_up(browser, GBVIZ, OUR_PICTURE), start_up(browser, MINIMAL, MINIMAL_PICTURE)) for _ in range(5)
    ]
    later, minimal = map(statistics.median, zip(*pairs, strict=True))
    for work, ours, target in (("First start, compiling", first, 4), ("Start", later, 2)):
        row(work, f"{ours:.2f}", f"{minimal:.2f}", *against(ours, minimal, target))


def changing(browser: Browser, folder: str) -> None:
    def change(work: str, url: str, m: int = 20, slider: str = "Knots", target: float = 0.4) -> None:
        ours, whole = redraw(browser, f"{url}&round={m}", AT_ROUND.format(m), slider)
        row(work, f"{ours:.2f}", f"{minimal:.2f}", *against(ours, minimal, target), f"{whole:.2f}")

    minimal = minimal_redraw(browser)
    header("Changed", "Picture (s)", "Minimal app (s)", "Ratio", "Target", "All rounds (s)")
    with Server() as server:
        for name, label in SAMPLES.items():
            change(f"Knots: {label}", f"{server.url}?sample={name}")
        for name in ("concrete_strength", "bike_rentals"):
            change(
                f"Tree depth: {SAMPLES[name]}", f"{server.url}?sample={name}&learner=tree", 20, "Tree depth"
            )
        change("Knots at round 900: Concrete strength", f"{server.url}?sample=concrete_strength", 900)
    for m in (0, 20):
        with Server(saved(friedman(100_000, 20), folder, m)) as server:
            change(f"Knots at round {m}: 100,000 × 20", f"{server.url}?", m, target=1)


def results(browser: Browser, folder: str) -> None:
    minimal, trees = minimal_redraw(browser), {"learner": "tree"}
    header("Opening", *(f"{view} (s)" for view in RESULTS), "Longest with no sign (s)", "Ratio", "Target")
    for rows, features, classes, name, settings in (
        (1000, 10, 0, "", {}),
        (10_000, 10, 0, ", 10,000 trees", trees | {"rounds": 10_000, "depth": 6, "learning_rate": 0.002}),
        (4000, 10, 4, ", 4 classes, 3,000 trees", trees | {"rounds": 3000, "learning_rate": 0.01}),
        (5000, 10, 100, ", 100 classes, 200 rounds", {"rounds": 200}),
        (2000, 1999, 0, ", 200 rounds", {"rounds": 200}),
        (2_000_000, 8, 0, ", 200 trees", trees | {"rounds": 200}),
    ):
        table = friedman(rows, features)
        if classes:
            table["y"] = pd.qcut(table.y, classes, labels=False).map(
                lambda k: chr(65 + k // 10) + chr(97 + k % 10)
            )
        with Server(saved(table, folder, **settings)) as server:
            visitor = Visitor(browser, server.url)
            visitor.page.locator(".gb-best:enabled").wait_for(timeout=900_000)
            waits, silences = zip(*(open_view(visitor.settle(), view) for view in RESULTS), strict=True)
            visitor.context.close()
        seconds = (f"{one:.2f}" for one in (*waits, max(silences)))
        row(f"{rows:,} × {features:,}{name}", *seconds, *against(max(silences), minimal, 2))


def open_view(visitor: Visitor, view: str) -> list[float]:
    page = visitor.page
    page.evaluate(f"result => {{ window.timing = ({OPEN.replace('FRAME', FRAME)})(result) }}", RESULTS[view])
    page.get_by_role("radio", name=view, exact=True).click()
    return [part / 1000 for part in page.evaluate("window.timing")]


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
        with Server(saved(friedman(rows, features, "mixed"), folder, rounds=rounds)) as server:
            player(browser, f"{rows:,} × {features} mixed, {rounds:,} rounds", server.url)


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        for part in (starting, changing, results, playing):
            if sys.argv[1:] in ([], [part.__name__]):
                part(launch(playwright), scratch)
