from playwright.sync_api import expect

from pokermodel import match
from pokermodel.experiments.matches.text import standings
from tests.dashboard.browser.conftest import downloaded


def test_a_match_its_hands_and_a_league(page):
    page.goto("/match?players=rational;bluffer&hands=20&seed=5")
    cells = page.get_by_role("region", name="Result").locator("tbody tr").first.locator("td")
    expect(cells).to_have_text(standings(match("rational", "bluffer", hands=20, seed=5))[1][0])
    expect(page.locator(".role-mark.mark-area path")).to_have_count(2)
    name, content = downloaded(page, page.get_by_role("button", name="First 20 hands").click)
    assert (name, content.count(b"variant")) == ("match.phhs", 20)

    page.get_by_label("Round robin").check()
    page.get_by_label("Add a strategy").select_option("always-fold")
    expect(page.get_by_role("region", name="League table").locator("tbody tr")).to_have_count(3)
    (hands := page.get_by_label("Hands", exact=True)).fill("1e7")
    hands.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("the limit is 20,000,000")
    hands.fill("20")
    page.get_by_label("One table").check()
    page.get_by_role("link", name="Step through the hands").click()
    expect(page.locator(".seat")).to_have_count(3)
