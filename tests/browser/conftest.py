import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, THRIFTY_ARGS, Server, Tab


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="package")
def profile(chromium, tmp_path_factory):
    with chromium.launch_persistent_context(
        tmp_path_factory.mktemp("profile"),
        executable_path=shutil.which("chromium-headless-shell") or CHROMIUM["executable_path"],
        args=THRIFTY_ARGS,
        timezone_id="Pacific/Auckland",  # a date that is taken for local time shifts by half a day
        permissions=["clipboard-read", "clipboard-write"],
    ) as context:
        yield context


@pytest.fixture(scope="package")
def server():
    with Server() as running:
        yield running
        assert "Traceback" not in running.output()


@pytest.fixture
def visit(profile, server):
    """Opens the app or a file. No visit may raise in the page, or ask anything of another address."""
    visitors = []

    def visit(query="", url=server.url, size=(1440, 900)):
        visitor = Tab(profile, f"{url}?{query}" if query else url, size)
        visitors.append((visitor, url))
        return visitor.settle()

    yield visit
    for visitor, _ in visitors:
        visitor.leave()
    for visitor, url in visitors:
        own = (url, url.replace("http:", "ws:"), "blob:", "data:")
        assert [request for request in visitor.requests if not request.startswith(own)] == []
        assert visitor.errors == []
