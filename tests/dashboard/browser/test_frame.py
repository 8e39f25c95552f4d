"""The server and the frame around every page."""

import re
import socket

from playwright.sync_api import expect

from pokermodel.charts import run_chart, save_chart
from pokermodel.dashboard.pages.registry import PAGES
from tests.charts.test_runs import table
from tests.dashboard.browser.conftest import downloaded, strict_page
from tests.dashboard.browser.driving import PHONE, serving


def test_every_page_opens_and_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    for each in PAGES:
        page.get_by_role("button", name="Pages").click()
        page.get_by_role("navigation").get_by_role("link", name=each.title, exact=True).click()
        expect(page.locator("nav [aria-current]")).to_have_text(each.title)
        expect(page.get_by_role("heading", level=1)).to_be_attached()
        page.wait_for_function(f"document.documentElement.scrollWidth <= {PHONE['width']}")
    page.go_back()
    expect(page).to_have_title(PAGES[-2].tab_title)
    page.reload()
    expect(page.get_by_role("button", name="Pages")).to_have_text(PAGES[-2].title)
    expect(page.get_by_role("navigation")).to_be_hidden()


def test_a_mistyped_address_leads_back_to_the_dashboard(page):
    reply = page.request.get("/lesons", headers={"Accept": "text/html"})
    assert reply.status == 404 and '<a href="/">' in reply.text()


def test_the_theme_follows_the_system_until_it_is_switched(page):
    page.emulate_media(color_scheme="dark")
    page.goto("/lessons")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_a_page_works_with_cookies_blocked_and_after_a_navigation_that_does_not_leave_it(page):
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });""")
    page.route("**/file.zip", lambda route: route.fulfill(body="zip", content_type="application/zip"))
    page.goto("/?rounds=20")
    expect(page.get_by_role("alert")).to_contain_text("blocks cookies")
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    downloaded(page, lambda: page.evaluate("location.href = 'file.zip'"))
    page.get_by_role("button", name="Step").click()
    expect(page.get_by_text("Round 1", exact=True)).to_be_visible()


def test_only_our_own_files_are_served(page):
    outside = [
        "resourcez",
        "static/assets/custom.css",
        "static/public/a",
        "_solara/cdn/missing@1/a.js",
        "server.py",
    ]
    for path in [*outside, "_solara/cdn/..%2f..%2f..%2fpyvenv.cfg"]:
        reply = page.request.get(f"/{path}")
        assert (reply.status, reply.text()) == (404, "Not Found"), path


def test_solara_run_serves_the_dashboard_which_says_that_it_is_compiling(browser, monkeypatch, tmp_path):
    monkeypatch.setenv("POKERMODEL_CACHE", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    command = ["-m", "solara", "run", "server.py", "--no-check-version", "--no-open", "--host", "127.0.0.1"]
    with serving([*command, "--port", port]) as server, strict_page(browser, server) as page:
        page.goto("/lessons")
        expect(page.get_by_role("heading", name="Lessons")).to_be_visible()
        expect(page.get_by_text(re.compile("compiling", re.IGNORECASE))).to_be_visible()
        assert page.request.get("/resourcez").status == 404


def test_a_saved_chart_draws_with_no_network(browser, tmp_path):
    save_chart(run_chart(table(3, 5, ["rational", "</script><b>"])), tmp_path / "chart.html")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "chart.html").as_uri())
        expect(page.locator(".role-legend-label").last).to_have_text("</script><b>")
