"""One server and one browser for each test process, and pages that must stay free of errors."""

import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.dashboard.browser.driving import SCREEN, NoChromiumError, chromium, serving, watch

# Milliseconds. A test may wait for something to compile.
PATIENCE = 1000 * int(os.environ.get("POKERMODEL_TEST_WAIT", "90"))
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    """Closed when the browser tests end, since Playwright's event loop would get in other tests' way."""
    try:
        with chromium(["chromium-headless-shell"], ["--process-per-site"]) as browser:  # Both save time.
            yield browser
    except NoChromiumError as error:
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def server():
    """`pokermodel serve`, with the gallery of widgets as one more page."""
    with serving(["-m", "tests.dashboard.browser.gallery"]) as server:
        yield server


@pytest.fixture(scope="package")
def watched(browser, server):
    """The context that the tests share, and the list of its problems.

    Its first tab stays open. That keeps one process alive, in which the dashboard's scripts stay compiled.
    """
    with watched_context(browser, server) as (context, problems):
        context.new_page().goto("/static/icon.svg")
        yield context, problems


@pytest.fixture
def tab(watched):
    """A 1366 x 768 tab of a new visitor, where `goto("/")` opens the dashboard.

    The test fails on any script error, or failed or outside request.
    """
    context, problems = watched
    problems.clear()
    yield context.new_page()
    found = list(problems)
    lasting, *used = context.pages
    for page in used:
        page.close()
    context.clear_cookies()
    lasting.evaluate("localStorage.clear()")
    assert found == []


@pytest.fixture
def page(tab, server):
    """As `tab`, and the test also fails on a traceback in the server's log."""
    with clean_log(server):
        yield tab


@contextmanager
def strict_page(browser, server):
    """As `page`, for another server."""
    with watched_context(browser, server) as (context, problems), clean_log(server):
        yield context.new_page()
        assert problems == []


@contextmanager
def watched_context(browser, server, **options):
    with browser.new_context(base_url=server.url, **{"viewport": SCREEN, **options}) as context:
        context.set_default_timeout(PATIENCE)
        yield context, watch(context, server.url)


@contextmanager
def clean_log(server):
    logged = len(server.log.read_text())
    yield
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
