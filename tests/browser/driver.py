"""Starts the app and drives it as a visitor would. The benchmarks and the docs' pictures use it too."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from playwright.sync_api import expect

GBVIZ = [shutil.which("gbviz", path=Path(sys.executable).parent), "--no-browser", "--port"]
QUICK = "sample=wave&rounds=5"  # for a visit that goes straight on to something else
IN_DATA = "sample=wave&view=Data"  # quicker still: nothing is fitted or drawn
PLAYER = "[data-drawn-round]"
# The system's Chromium if there is one, otherwise Playwright's own.
CHROMIUM = {
    "executable_path": shutil.which("chromium"),
    "args": ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
}
# For tests, whose pages are short-lived: tabs share a process that has compiled the scripts already, and V8
# neither optimises code nor collects garbage that is about to go. The benchmarks keep Chromium's defaults.
THRIFTY_ARGS = [
    *CHROMIUM["args"],
    "--renderer-process-limit=1",
    "--disable-gpu",
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --no-script-streaming --single-threaded-gc"
    " --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=768 --no-memory-reducer"
    " --no-lazy-feedback-allocation --no-concurrent-sparkplug",
]
expect.set_options(timeout=30_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`command` ends with the option that takes the port."""

    def __init__(self, *arguments, command=GBVIZ, cwd=None, env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.log = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, str(self.port), *arguments],
            stdout=self.log,
            stderr=self.log,
            stdin=subprocess.DEVNULL,
            cwd=cwd,
            env=os.environ | (env or {}),
        )
        opener, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.time() + 90
        while self.process.poll() is None and time.time() < deadline:
            with contextlib.suppress(OSError):
                opener.open(self.url + "_stcore/health").close()
                return
            time.sleep(0.03)
        raise RuntimeError(self.stop())

    def output(self):
        self.log.seek(0)
        return self.log.read()

    @contextlib.contextmanager
    def stalled(self):
        """As when the machine is busy with something else."""
        process = psutil.Process(self.process.pid)
        process.suspend()
        try:
            yield
        finally:
            process.resume()

    def stop(self):
        self.process.kill()
        self.process.wait()
        return self.output()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.log.close()


def launch(playwright):
    return playwright.chromium.launch(**CHROMIUM)


class Visitor:
    """In a browser profile of their own, as on a first visit."""

    def __init__(self, browser, url, size=(1440, 900), **options):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.arrive(self.context.new_page(), url)

    def arrive(self, page, url):
        self.page, self.player = page, page.locator(PLAYER)
        self.errors, self.requests = [], []
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda channel: self.requests.append(channel.url))
        page.add_init_script(path=Path(__file__).with_name("settle.js"))
        page.goto(url)

    def leave(self):
        self.context.close()

    def settle(self):
        self.page.evaluate("settled()")
        return self

    def press(self, name):
        self.page.get_by_role("button", name=re.compile(rf"^(\w+ icon )?{re.escape(name)}$")).click()
        return self.settle()

    def open(self, view):
        self.page.get_by_role("radio", name=view, exact=True).click()
        return self.settle()

    def start_lesson(self, title):
        self.page.get_by_role("button", name="Lessons").click()
        self.page.get_by_role("menuitem", name=title).click()
        return self.settle()

    def value(self, label):
        return self.page.get_by_role("combobox", name=label, exact=True).input_value()

    def reload(self):
        self.page.reload()
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def slide(self, label, by):
        slider = self.page.get_by_role("slider", name=label)
        for _ in range(abs(by)):
            slider.press("ArrowRight" if by > 0 else "ArrowLeft")
        return self.settle()

    def enter(self, label, number):
        field = self.page.get_by_role("spinbutton", name=label).last
        field.fill(str(number))
        field.press("Enter")
        return self.settle()

    def upload(self, name, data, key="upload"):
        return self.start_upload(name, data, key).settle()

    def start_upload(self, name, data, key="upload"):
        with (
            tempfile.TemporaryDirectory() as folder,
            self.page.expect_response(
                lambda response: "upload_file" in response.url and response.request.method == "PUT"
            ),
        ):
            (file := Path(folder, name)).write_bytes(data)
            self.page.locator(f".st-key-{key} :visible > input[type=file]").set_input_files(file)
        return self

    def download(self, name):
        with self.page.expect_download() as pending:
            self.page.get_by_role("button", name=name).click()
        return Path(pending.value.path()).read_bytes()

    def go_to(self, m):
        self.page.get_by_role("slider", name="Round", exact=True).fill(str(m))
        return self.settle()

    def wait_for_round(self, m):
        self.page.wait_for_function(f"document.querySelector('{PLAYER}').dataset.drawnRound >= {m}")

    @property
    def round(self):
        return int(self.player.get_attribute("data-drawn-round"))

    @property
    def text(self):
        return self.page.locator("body").inner_text()

    def traces(self, panel):
        """The named traces that Plotly holds in the nth panel on the page."""
        return (
            self.page.locator(".gb-panel")
            .nth(panel)
            .locator(".gb-plot")
            .evaluate(
                """plot => Object.fromEntries(plot.data.map(trace => [trace.name || trace.type,
                 {x: [...trace.x], y: [...trace.y], z: trace.z?.map(row => [...row])}]))"""
            )
        )


class Tab(Visitor):
    """In a profile that keeps the compiled scripts, which loads the app in less than half the time."""

    def __init__(self, profile, url, size=(1440, 900)):
        self.context, page = profile, profile.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        self.arrive(page, url)

    def leave(self):
        self.page.close()
