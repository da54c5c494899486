"""A presenter at the keyboard, in a real window: only there are the full screen, Esc and open menus real."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PLAYER, Visitor

SCREEN = {"x": 0, "y": 0, "width": 1280, "height": 720}


@pytest.fixture(scope="module")
def display():
    start = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        with subprocess.Popen(["openbox"], env=env, stdout=subprocess.DEVNULL) as windows:
            yield env
            windows.terminate()
        screen.terminate()


class Presenter(Visitor):
    def __init__(self, window, url, display):
        self.display, self.errors, self.page = display, [], window.contexts[0].pages[0]
        self.player = self.page.locator(PLAYER)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(url)
        self.settle().page.wait_for_function("document.hasFocus()")

    def keys(self, *names):
        subprocess.run(["xdotool", "key", *names], env=self.display, check=True)

    def tab_to(self, control, key="Tab"):
        """Tabs within the page, since past its last control lies the browser's own address bar."""
        for _ in range(60):
            if control.evaluate("control => control === document.activeElement"):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"Tab never reaches {control}")

    def button(self, name):
        return self.player.get_by_role("button", name=name, exact=True).first

    def expect_round(self, m):
        expect(self.player).to_have_attribute("data-drawn-round", str(m))

    def expect_full_screen(self, full):
        expect(self.page.locator(":fullscreen")).to_have_count(int(full))
        self.page.wait_for_function("full => full === innerHeight > screen.height - 3", arg=full)


@pytest.fixture
def present(browser, server, display, tmp_path):
    """Playwright pretends that its own pages have the focus, which keeps a window from filling the screen."""
    program = shutil.which("chromium") or browser.browser_type.executable_path
    options = [
        "--no-sandbox",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    own = [
        f"--user-data-dir={tmp_path}",
        "--remote-debugging-port=0",
        "--window-size=1280,680",
        "--app=data:,",
    ]
    with subprocess.Popen(
        [program, *options, *own], env=display, stderr=subprocess.PIPE, text=True
    ) as chromium:
        try:
            address = next(line.split()[-1] for line in chromium.stderr if "DevTools listening" in line)
            window = browser.browser_type.connect_over_cdp(address, no_defaults=True)
            if not window.contexts[0].pages:
                window.contexts[0].wait_for_event("page")
            yield lambda query: Presenter(window, f"{server.url}?{query}", display)
            window.close()
        finally:
            chromium.terminate()


def test_a_whole_talk_by_keyboard(present):
    talk = present("lesson=selection")
    talk.tab_to(talk.button("Present"))
    talk.keys("Return")
    talk.expect_full_screen(True)
    assert talk.player.bounding_box() == pytest.approx(SCREEN, abs=2)
    expect(talk.player.get_by_text("Only x3, x8 and x15")).to_be_visible()
    talk.keys("space")
    talk.wait_for_round(2)
    talk.keys("space", "Home", "shift+Right", "Right")
    talk.expect_round(11)

    speed, menu = talk.player.get_by_label("Speed"), talk.player.get_by_label("Show").first
    talk.tab_to(speed)
    talk.keys("Down", "Down")
    expect(speed).to_have_value("4")
    talk.tab_to(menu)
    talk.keys("Down", "Down", "Up")
    expect(menu).to_have_value("Predicted against actual")
    expect(menu).to_be_focused()
    talk.tab_to(talk.button("Enlarge"))
    talk.keys("Return", "Right")
    expect(talk.player.locator(".gb-panel:visible")).to_have_count(1)
    talk.expect_round(12)
    talk.keys("Return")
    expect(talk.player.locator(".gb-panel:visible")).to_have_count(4)
    talk.keys("Escape")
    talk.expect_full_screen(False)

    talk.settle().tab_to(talk.page.get_by_role("radio", name="Watch", exact=True), "Shift+Tab")
    talk.keys("Right", "space")
    expect(talk.player).to_contain_text("Round 12. First")
    talk.settle().tab_to(talk.button("Present"))
    talk.keys("Return")
    talk.expect_full_screen(True)
    talk.keys("4", "Right")
    expect(talk.player).to_contain_text("F₁₃ = F₁₂")
    assert talk.player.bounding_box() == pytest.approx(SCREEN, abs=2)
    talk.keys("Escape")
    talk.expect_full_screen(False)
    assert talk.errors == []


def test_space_plays_after_a_pick_with_the_mouse(present):
    talk = present("sample=wave").choose("Loss", "Absolute")
    talk.keys("space")
    talk.wait_for_round(1)
    expect(talk.page.get_by_role("listbox")).to_have_count(0)
