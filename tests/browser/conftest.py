import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Visitor, launch


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def server():
    with Server() as running:
        yield running
        assert "Traceback" not in running.output()


@pytest.fixture
def visit(browser, server):
    """Opens the app. No visit may raise in the page, or ask anything of another server."""
    visitors = []

    def visit(query="", url=server.url, **options):
        visitors.append((Visitor(browser, f"{url}?{query}" if query else url, **options), url))
        return visitors[-1][0].settle()

    yield visit
    for visitor, url in visitors:
        visitor.context.close()
        own = (url, url.replace("http:", "ws:"), "blob:", "data:")
        assert [request for request in visitor.requests if not request.startswith(own)] == []
        assert visitor.errors == []
