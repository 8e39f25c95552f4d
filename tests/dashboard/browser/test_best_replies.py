"""Exploitability and best replies on the main page, and the charts of the betting on Hands."""

import re

from playwright.sync_api import expect

from pokermodel.analysis import solve
from tests.dashboard.browser.test_population import enter, expect_round, play_flat_out, press, visit


def exploit(page, item):
    page.get_by_text("Exploit", exact=True).click()
    page.get_by_text(item, exact=True).click()


def test_a_leduc_population_is_measured_and_invaded(page):
    visit(page, "/?game=leduc&population=always-call=30,always-raise=10&learning=none&rounds=20&seed=1")
    exploit(page, "Draw exploitability")
    figure = page.get_by_role("region", name="Exploitability").get_by_role("heading")
    expect(figure).to_have_text(f"Exploitability {0.75 * 1.466667 + 0.25 * 2.366667:.2f}")  # From OpenSpiel.
    play_flat_out(page, 20)
    exploit(page, "Drop in a best reply…")
    enter(page, "Agents who switch", "40")
    press(page, "Drop it in")
    expect(page).to_have_url(re.compile("arrivals=20"))
    expect_round(page, 20)
    press(page, "Step")
    expect(page.locator(".key")).to_contain_text("best-reply(to=always-call) 100%")
    found = solve("leduc", strategy="best-reply(to=always-call)").exploitability
    expect(figure).to_have_text(f"Exploitability {found:.2f}")

    visit(page, "/?seats=3&population=always-call=4")  # The tab goes on drawing it.
    expect(page.get_by_text("Exploitability cannot be drawn. Best replies are known only")).to_be_visible()


def test_hands_walks_through_the_betting(page):
    page.goto("/hands?depth=10")
    panel = page.get_by_role("region", name="At each point of the betting")
    expect(panel).to_contain_text("rational, as the small blind")
    enter(page, "Another raise", "6")
    expect(panel).to_contain_text("equilibrium, as the big blind")
    press(page, "All-in")
    expect(panel).to_contain_text("The big blind goes all-in. The small blind is to act, with 14 to call.")
    expect(page).to_have_url(re.compile(r"depth=10&line=6(\+|%20)20"))
    press(page, "Back")
    expect(page).to_have_url(re.compile("line=6$"))

    panel.get_by_label("Game").select_option("leduc")
    for step in ("Raise to 2", "Call", "Ks"):
        press(page, step)
    expect(panel).to_contain_text("equilibrium, as the first player")
    panel.get_by_label("Add a strategy").select_option("always-fold")
    expect(panel).to_contain_text("always-fold never plays this line")
    press(page, "Find the leaks")
    expect(page.get_by_role("region", name="Where it loses")).to_contain_text("1.000antes a hand")
