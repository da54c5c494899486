import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, Server, Tab, Visitor, launch


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def profile(browser, tmp_path_factory):
    with browser.browser_type.launch_persistent_context(
        tmp_path_factory.mktemp("profile"), **CHROMIUM
    ) as context:
        yield context


@pytest.fixture(scope="package")
def server():
    with Server() as running:
        yield running
        assert "Traceback" not in running.output()


@pytest.fixture
def visit(browser, profile, server):
    """Opens the app. No visit may raise in the page, or ask anything of another server."""
    visitors = []

    def visit(query="", url=server.url, size=(1440, 900), **options):
        address = f"{url}?{query}" if query else url
        visitor = Visitor(browser, address, size, **options) if options else Tab(profile, address, size)
        visitors.append((visitor, url))
        return visitor.settle()

    yield visit
    for visitor, _ in visitors:
        visitor.leave()
    for visitor, url in visitors:
        own = (url, url.replace("http:", "ws:"), "blob:", "data:")
        assert [request for request in visitor.requests if not request.startswith(own)] == []
        assert visitor.errors == []
