"""The player and the replay in Firefox, which Playwright can drive only in a patched build of its own."""

import base64
import io
import shutil

import numpy as np
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from PIL import Image

import gbviz
from gbviz.examples.samples import sample_bytes
from gbviz.present.theme import RESIDUAL
from tests.browser.desktop import desktop, press_keys
from tests.browser.driver import PLAYER, free_port


@pytest.fixture(scope="module")
def display():
    with desktop() as env:
        yield env


@pytest.fixture(scope="module")
def firefox(display, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", display["DISPLAY"])
        client = Marionette(bin=program, port=free_port(), gecko_log=log)
        client.start_session()
    client.set_window_rect(width=1200, height=680)
    client.timeout.implicit = 60
    yield client
    client.quit(in_app=False, clean=True)
    client.cleanup()


@pytest.mark.parametrize("where", ["app", "replay"])
def test_it_plays(firefox, display, server, tmp_path, where):
    url = f"{server.url}?sample=concrete_strength&rounds=60"
    if where == "replay":
        table = gbviz.read_table(sample_bytes("concrete_strength"))
        gbviz.replay(table, "Strength (MPa)", rounds=60).save(tmp_path / "run.html")
        url = (tmp_path / "run.html").as_uri()
    firefox.navigate(url)
    player = firefox.find_element(By.CSS_SELECTOR, f"{PLAYER}[data-resting]")
    firefox.execute_script(
        "window.faults = []; addEventListener('error', e => faults.push(e.message))", sandbox=None
    )

    def press(*keys):
        actions = firefox.actions.sequence("key", "keyboard")
        for key in keys:
            actions.key_down(key).key_up(key)
        actions.perform()

    press(" ")
    Wait(firefox, 30).until(lambda _: int(player.get_attribute("data-drawn-round")) >= 2)
    press(" ", Keys.HOME, *[Keys.ARROW_RIGHT] * 5)
    firefox.find_element(By.CSS_SELECTOR, "[data-drawn-round='5'][data-resting]")
    assert "Round 5: the model" in player.text
    winner = firefox.find_element(By.CSS_SELECTOR, ".gb-lit button").text
    assert winner == firefox.find_element(By.CSS_SELECTOR, ".gb-plot .xtitle").text
    picture = Image.open(io.BytesIO(base64.b64decode(firefox.screenshot(full=False)))).convert("RGB")
    assert (np.abs(np.asarray(picture, int) - list(bytes.fromhex(RESIDUAL[1:]))).sum(axis=2) < 60).sum() > 300
    firefox.find_element(By.CSS_SELECTOR, ".gb-present").click()
    Wait(firefox, 30).until(lambda _: (player.rect["width"], player.rect["height"]) == (1280, 720))
    press_keys(display, "Right")
    firefox.find_element(By.CSS_SELECTOR, "[data-drawn-round='6']:fullscreen")
    press_keys(display, "Escape")
    firefox.find_element(By.CSS_SELECTOR, f"{PLAYER}:not(:fullscreen)")
    assert firefox.execute_script("return window.faults", sandbox=None) == []
