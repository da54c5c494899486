"""Makes the README's animation and the guide's screenshots from the running app: `make pictures`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Visitor, launch

FOLDER = Path(__file__).with_suffix("")
ROUNDS = [0, 0, *range(1, 13), 14, 17, 20, 25, 32, 45, 70, 120, 250, 500]
STILLS = {
    "watch": "sample=bike_rentals&round=45",
    "inside": "sample=concrete_strength&round=12&view=Inside this round&pick.Stage=2 · The contest",
    "compare": "lesson=xor&round=40",
    "explain": "sample=titanic&view=Explain&part=One row",
    "data": "sample=titanic&view=Data",
}


def picture(visitor: Visitor, width: int) -> Image.Image:
    visitor.page.evaluate("document.activeElement.blur()")
    image = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
    return image.resize((width, width * image.height // image.width), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        visitor = Visitor(browser, server.url).settle()
        frames = [picture(visitor.go_to(m), 1080) for m in ROUNDS]
        first, *rest = (frame.quantize(255, dither=Image.Dither.NONE) for frame in frames)
        durations = [350] * len(rest) + [2000]
        first.save(FOLDER / "playing.gif", save_all=True, append_images=rest, duration=durations, loop=0)
        for name, query in STILLS.items():
            visitor = Visitor(browser, f"{server.url}?{query}").settle()
            picture(visitor, 1440).save(FOLDER / f"{name}.webp", quality=85)
