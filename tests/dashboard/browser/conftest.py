"""One server and one browser for each test process, and pages that must stay free of errors."""

import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.dashboard.browser.driving import SCREEN, NoChromiumError, chromium, serving, watch

# Milliseconds. The first test to need a model may wait for it to compile.
PATIENCE = 1000 * int(os.environ.get("POKERMODEL_TEST_WAIT", "90"))
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    """Closed when the browser tests end, since Playwright's event loop would get in other tests' way."""
    try:
        with chromium(preferred=["chromium-headless-shell"]) as browser:  # It opens a page much sooner.
            yield browser
    except NoChromiumError as error:
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def server():
    """`pokermodel serve`, with the gallery of widgets as one more page."""
    with serving(["-m", "tests.dashboard.browser.gallery"]) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """A 1366 x 768 tab, where `page.goto("/")` opens the dashboard.

    The test fails on any script error, failed or outside request, or traceback in the server's log.
    """
    with strict_page(browser, server) as page:
        yield page


@contextmanager
def strict_page(browser, server):
    logged = len(server.log.read_text())
    with browser.new_context(base_url=server.url, viewport=SCREEN) as context:
        context.set_default_timeout(PATIENCE)
        problems = watch(context, server.url)
        yield context.new_page()
        assert problems == []
        log = server.log.read_text()[logged:]
        assert "Traceback" not in log and "rules-of-hooks" not in log, log


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")


def pytest_collection_modifyitems(items):
    """These go first. An idle process takes tests from the end, so it seldom starts a second server."""
    items.sort(key=lambda item: "browser" not in item.fixturenames)


def downloaded(page, press):
    """The name and content of the file that calling `press` downloads."""
    with page.expect_download() as download:
        press()
    return download.value.suggested_filename, download.value.path().read_bytes()
