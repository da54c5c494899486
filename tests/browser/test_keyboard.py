"""A presenter at the keyboard, in a real window.

Under Playwright, Chromium's full screen fills only the tab. test_firefox.py has it fill the screen.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.desktop import desktop, press_keys
from tests.browser.driver import CHROMIUM, THRIFTY_ARGS, Visitor

SCREEN = {"x": 0, "y": 0, "width": 1280, "height": 720}


class Presenter(Visitor):
    def __init__(self, browser, url, display):
        super().__init__(browser, url, (1280, 720))
        self.display = display
        self.settle().page.mouse.click(2, 2)  # a new window gives its keys to the address bar

    def keys(self, *names):
        press_keys(self.display, *names)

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


@pytest.fixture
def present(chromium, server):
    with desktop() as display:
        window = chromium.launch(**CHROMIUM | {"args": THRIFTY_ARGS}, headless=False, env=display)
        yield lambda query: Presenter(window, f"{server.url}?{query}", display)
        window.close()


def test_a_whole_talk_by_keyboard(present):
    talk = present("lesson=selection")
    talk.tab_to(talk.button("Present"))
    talk.keys("Return")
    talk.expect_full_screen(True)
    assert talk.player.bounding_box() == SCREEN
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
    assert talk.player.bounding_box() == SCREEN
    talk.keys("Escape")
    talk.expect_full_screen(False)
    assert talk.errors == []


def test_space_plays_after_a_pick_with_the_mouse(present):
    talk = present("sample=wave").choose("Loss", "Absolute")
    talk.keys("space")
    talk.wait_for_round(1)
    expect(talk.page.get_by_role("listbox")).to_have_count(0)
