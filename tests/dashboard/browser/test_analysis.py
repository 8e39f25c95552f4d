import json
import re

from playwright.sync_api import expect

from tests.dashboard.browser.conftest import downloaded


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def click_rest_point(page, words):
    panel(page, "The flow").locator(f".role-mark path[aria-label*='{words}']").first.click()


def test_a_matrix_is_edited_and_uploaded_and_a_click_on_the_cycle_starts_a_live_run(page):
    page.goto("/analysis")
    expect(panel(page, "Invasion")).to_contain_text("1 beats 2 beats 3 beats 1")
    expect(panel(page, "Hands won")).to_contain_text("50.0%")

    page.get_by_label("Example").select_option("Rock, paper, scissors")
    expect(panel(page, "Equilibria")).to_contain_text("1. stable")
    expect(panel(page, "The flow")).to_contain_text("simulated runs")
    click_rest_point(page, "33% rock")
    expect(page.get_by_label("Starting mix")).to_have_value(re.compile(r"3[2-4], 3[2-4], 3[2-4]"))

    page.get_by_label("The matrix").fill(",a,b\na,1,2\nc,3,4")
    expect(page.get_by_role("alert")).to_contain_text("row 'c' has no column")
    content = ";<b>x;y\n<b>x;2;2\ny;1,5;1,5".encode("utf-16")
    page.locator("input[type=file]").set_input_files(
        {"name": "m.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Replace it").click()
    page.get_by_label("Starting mix").fill("1, 9")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"matrix=.*start=1,\+9"))
    page.reload()
    expect(page.get_by_label("Starting mix")).to_have_value("1, 9")
    expect(panel(page, "Long run")).to_contain_text("<b>x")
    exported = downloaded(page, page.get_by_role("button", name="Export as JSON").click)[1]
    assert json.loads(exported)["payoffs"] == [[2, 2], [1.5, 1.5]]

    pairs = b",a,b\na,(3;3),(0;5)\nb,(5;0),(1;1)".replace(b",", b"\t").replace(b";", b", ")
    page.locator("input[type=file]").set_input_files({"name": "m.txt", "mimeType": "", "buffer": pairs})
    page.get_by_role("button", name="Replace it").click()
    expect(page.locator(".results .note.warning")).to_contain_text("pair")

    page.get_by_label("Example").select_option("A cycle in push-fold")
    click_rest_point(page, "stability: neutral")
    expect(page).to_have_url(re.compile(r"/\?.*population=threshold.*learning=imitation"))
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
