import re

from playwright.sync_api import expect

from pokermodel import match
from pokermodel.experiments.matches.result import standings


def test_a_match_its_hands_and_a_league(page):
    page.goto("/match?players=rational;bluffer&hands=20&seed=5")
    cells = page.get_by_role("region", name="Result").locator("tbody tr").first.locator("td")
    expect(cells).to_have_text(standings(match("rational", "bluffer", hands=20, seed=5)).rows[0])
    expect(page.locator(".role-mark.mark-area path")).to_have_count(2)

    page.get_by_role("button", name="New cards").click()
    expect(page).not_to_have_url(re.compile(r"seed=5\b"))
    seed = int(re.search(r"seed=(\d+)", page.url)[1])
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()
    page.get_by_role("link", name="Match", exact=True).click()
    expect(cells).to_have_text(standings(match("rational", "bluffer", hands=20, seed=seed)).rows[0])

    page.get_by_label("Duplicate").uncheck()
    expect(page).to_have_url(re.compile("duplicate=false"))
    page.get_by_label("Duplicate").check()
    expect(page).not_to_have_url(re.compile("duplicate"))  # A link leaves out what is the default.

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


def test_a_lesson_quotes_the_league_on_the_screen_and_no_other(page):
    page.goto("/lessons")
    page.get_by_role("link", name="Bluffing and sandbagging").click()
    page.get_by_role("button", name="Explain").click()
    expect(page.locator(".figures")).to_contain_text(re.compile("these 10 hands.*make -0.100.*could be luck"))
    (hands := page.get_by_label("Hands", exact=True)).fill("6e6")
    hands.press("Enter")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This result is for other settings.")).to_be_visible()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    expect(page.locator(".figures")).to_have_count(0)
