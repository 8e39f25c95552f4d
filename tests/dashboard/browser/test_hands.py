import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_the_chart_the_calculator_and_the_ranges(page):
    page.goto("/hands")
    chart, calculator, ranges = (
        page.get_by_role("region", name=name)
        for name in ("All 169 hands", "Equity calculator", "Push or fold")
    )

    def enter(label, text):
        (field := calculator.get_by_label(label, exact=True)).fill(text)
        field.press("Enter")

    expect(chart.locator(".mark-rect.role-mark path")).to_have_count(169)
    expect(chart.get_by_text("85.2", exact=True)).to_be_visible()
    enter("Hands", "A♦ A♣, KdKc")
    expect(calculator.get_by_role("row", name="AdAc")).to_contain_text("82.64%")
    enter("Board", "Ad 7s 2d")
    expect(calculator.get_by_role("alert")).to_contain_text("Ad appears twice")
    enter("Board", "")
    expect(calculator.get_by_role("alert")).to_have_count(0)
    chart.get_by_text("72o", exact=True).click()
    expect(calculator.get_by_role("row", name="72o")).to_contain_text("34.58%")

    calculator.get_by_role("radio", name="9").click()
    expect(chart.get_by_text("34.6", exact=True)).to_be_visible()
    expect(calculator).to_contain_text("against 8 random hands. Sampled")

    enter("Hands", "AA vs KK vs QQ")
    expect(calculator.get_by_role("radio", name="2")).to_have_count(0)
    enter("Hands", "72o")
    expect(calculator.get_by_role("row", name="72o")).to_be_visible()

    expect(ranges).to_contain_text("pushes 58.3% of hands")
    expect(ranges).to_contain_text("calls with 37.4% of hands")
    ranges.get_by_label("Stack").fill("20")
    expect(ranges).to_contain_text("pushes 40.2% of hands")
    expect(page).to_have_url("/hands?format=1&players=9&hands=72o&stack=20")
