"""The widgets, on a page of their own."""

import pytest
from playwright.sync_api import expect

from pokermodel.base import limits
from tests.dashboard.browser.conftest import downloaded

HOSTILE = "<img src=x onerror=alert(1)>{{ 7*7 }}'\"]"


@pytest.fixture
def page(tab):
    """As the usual page, but some widgets here fail on purpose, and so write to the server's log."""
    tab.heard = []
    tab.on("websocket", lambda socket: socket.on("framereceived", lambda text: tab.heard.append(str(text))))
    tab.goto("/gallery")
    return tab


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_fields_charts_and_files(page, tmp_path):
    wins, said, bars = (
        page.get_by_label("Wins", exact=True),
        page.locator("output"),
        page.locator(".role-mark path"),
    )
    expect(bars).to_have_count(2)
    page.evaluate("document.querySelector('.plot svg').dataset.first = 'yes'")
    for typed, message in [
        ("many", "Wins must be a whole number, not 'many'."),
        ("-1", "Wins must be at least 0, not -1."),
    ]:
        wins.fill(typed)
        wins.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(message)
        expect(wins).to_have_value(typed)
    wins.fill(" 12e2")
    wins.press("Enter")
    expect(wins).to_have_value("1200")
    expect(page.locator(".plot svg[data-first]")).to_contain_text("1,200")  # New data, in the same view.
    bars.first.click()
    expect(said).to_have_text("clicked 1200")

    page.get_by_label("Word").select_option(HOSTILE)
    expect(said).to_have_text(HOSTILE)
    expect(page.locator("main img")).to_have_count(0)
    assert downloaded(page, lambda: press(page, "Save")) == ("said.txt", HOSTILE.encode())
    for kind, start in [("PNG", b"\x89PNG"), ("SVG", b"<svg")]:
        press(page, "Download Bars")
        name, content = downloaded(page, lambda kind=kind: press(page, kind))
        assert (name, content[:4]) == (f"bars.{kind.lower()}", start)

    for size, shown in [
        (0, "has 0 bytes"),
        (9, "has 9 bytes"),
        (limits.UPLOAD_BYTES.most + 1, "Too many bytes"),
    ]:
        (tmp_path / "a.txt").write_bytes(bytes(size))
        page.get_by_label("Open").set_input_files(tmp_path / "a.txt")
        expect(page.get_by_text(shown).first).to_be_visible()

    press(page, "Share")
    expect(page.get_by_role("textbox", name="Link")).to_have_text(page.url.split("?")[0])
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)


def test_no_traceback_reaches_the_browser(page, server):
    press(page, "Refuse")
    expect(page.get_by_role("alert")).to_have_text(f"Unknown {HOSTILE}")
    press(page, "Crash")
    expect(page.get_by_role("alert")).to_contain_text("Something went wrong")
    page.get_by_label("Broken").check()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    page.get_by_label("Call").check()
    expect(page.locator("output")).to_have_text("call")
    assert not [text for text in page.heard if "a secret" in text or "Traceback" in text]
    assert "a secret" in server.log.read_text()


def ask(page, button):
    """The number that one of the gallery's buttons reports."""
    before = page.locator("output").text_content()
    press(page, button)
    expect(page.locator("output")).not_to_have_text(before)
    return int(page.locator("output").text_content().split()[0])


def test_a_job_stops_on_cancel_and_a_closed_tab_is_stopped_and_freed(page):
    def comes_to_rest():
        return any(
            ask(page, "Ticks") == (page.wait_for_timeout(200) or ask(page, "Ticks")) for _ in range(20)
        )

    press(page, "Count")
    expect(page.get_by_text("of 10,000")).to_be_visible()
    press(page, "Cancel")
    assert comes_to_rest()

    other = page.context.new_page()
    other.goto("/?seed=987654")
    expect(other.get_by_text("100 alive")).to_be_visible()
    other.get_by_role("link", name="Gallery").click()
    press(other, "Count")
    expect(other.get_by_text("of 10,000")).to_be_visible()
    assert ask(page, "Runs") == 1
    other.close(run_before_unload=True)
    assert comes_to_rest()
    assert any(press(page, "Forget closed tabs") or ask(page, "Runs") == 0 for _ in range(30))


def test_work_is_kept_and_marked(page):
    wins, mark = page.get_by_label("Wins", exact=True), page.locator(".outdated")
    page.get_by_role("button", name="Drop").dblclick(delay=100)
    press(page, "Count")
    wins.fill("7")
    page.get_by_role("link", name="Lessons").click()  # Before the address has caught up.
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()
    page.go_back()
    expect(wins).to_have_value("7")
    page.wait_for_url("**/gallery?wins=7")
    expect(page.locator(".role-mark path")).to_have_count(2)  # The page has settled.
    press(page, "Cancel")
    expect(mark).to_contain_text("for other settings")
    press(page, "Run again")
    expect(page.get_by_text("of 10,000")).to_be_visible()
    page.reload()
    progress = page.get_by_role("progressbar")
    expect(page.get_by_text("Counting: ")).to_be_visible()  # Until its first report, the bar has no value.
    expect(progress).not_to_have_attribute("value", progress.get_attribute("value"))
    press(page, "Cancel")
    expect(mark).to_contain_text("Unfinished")
    expect(page.get_by_text("Letters bc.")).to_be_visible()

    with page.expect_popup() as opened:  # It gets a copy of the tab's storage.
        page.evaluate("open(location.href)")
    expect(opened.value.get_by_label("Wins", exact=True)).to_have_value("7")
    expect(opened.value.get_by_text("Letters abc.")).to_be_visible()
    opened.value.close()

    wins.fill("many")
    press(page, "Count")
    expect(page.locator("#messages")).to_contain_text("Correct “Wins” first.")
    expect(mark).to_contain_text("does not use what is typed in “Wins”")
    page.get_by_role("button", name="Reset").dblclick(delay=100)
    press(page, "Keep it")
    expect(wins).to_have_value("many")
    press(page, "Reset")
    press(page, "Start again")
    expect(wins).to_have_value("7")
    expect(page.get_by_text("Letters abc.")).to_be_visible()
