"""What leaves the dashboard says how it was made."""

import json

from pokermodel import Scenario, __version__, match
from tests.dashboard.browser.conftest import downloaded
from tests.dashboard.browser.test_population import press, visit


def record_of(page, chart):
    press(page, f"Download {chart}")
    item = page.locator(".chart-menu").get_by_text("How it was made").locator("visible=true")
    name, content = downloaded(page, item.click)
    return name, json.loads(content)


def test_a_live_chart_has_its_scenario_and_the_pinned_one(page):
    visit(page, "/?seed=5&stack=300&pinned.stack=500")
    name, record = record_of(page, "Strategy shares")
    assert (name, record["versions"]["pokermodel"]) == ("strategy-shares.json", __version__)
    assert (Scenario(**record["scenario"]), record["pinned"]["stack"]) == (Scenario(seed=5, stack=300), 500)


def test_a_match_can_be_played_again_from_its_chart(page):
    page.goto("/match?players=rational;bluffer&hands=20&seed=4")
    _, record = record_of(page, "Running winnings")
    assert match(*record["strategies"], **record["settings"]).hands == 20
