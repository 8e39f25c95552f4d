import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from pokermodel import load_results, sweep
from tests.dashboard.browser.conftest import downloaded

pytestmark = pytest.mark.browser


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")


@pytest.mark.usefixtures("inline")
def test_a_sweep_draws_lines_then_a_heat_map_and_opens_a_cell(page, tmp_path):
    page.goto("/sweep")
    run = page.get_by_role("button", name="Run sweep")
    enter(page, "Values", "0, 7")
    expect(page.get_by_role("alert")).to_contain_text("probability must be at most 1")
    expect(run).to_be_disabled()
    enter(page, "Values", "0, 0.5, 1")
    page.get_by_text("Scenario", exact=True).click()
    page.get_by_role("button", name="Parameters of bluffer").click()
    expect(page.get_by_label("Probability")).to_be_disabled()
    expect(page.get_by_label("Probability")).to_have_value("0, 0.5, 1")
    enter(page, "Runs", "6")
    expect(page.get_by_text("3 cells of 6 runs each")).to_be_visible()
    run.click()
    expect(page.get_by_text("The mean of 6 runs,")).to_be_visible()
    expect(page.locator(".mark-symbol.role-mark path")).to_have_count(6)

    page.get_by_label("Also vary").select_option("reset_stacks")
    expect(page.get_by_label("Its values")).to_have_value("false, true")
    expect(page.locator(".outdated")).to_contain_text("for other settings")
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_text("The highest mean of 6 runs.")).to_be_visible()
    page.get_by_label("Strategy", exact=True).select_option("rational")
    expect(page.get_by_text("The mean for rational, over 6 runs.")).to_be_visible()
    expect(page.locator(".mark-rect.role-mark path")).to_have_count(6)

    shown = pd.read_csv(
        io.BytesIO(downloaded(page, page.get_by_role("button", name="Results as CSV").click)[1])
    )
    (tmp_path / "s.toml").write_bytes(
        downloaded(page, page.get_by_role("button", name="Sweep file").click)[1]
    )
    again = load_results(sweep(tmp_path / "s.toml", tmp_path / "out"), last_round=True)
    means = again.groupby(["bluffer.probability", "reset_stacks", "strategy"], sort=False)["share"].mean()
    assert list(shown["share"]) == pytest.approx(list(means))

    enter(page, "Runs", "many")
    run.click()
    expect(page.locator("#messages")).to_contain_text("Correct “Runs” first")
    enter(page, "Runs", "10000")
    run.click()
    expect(page.get_by_text("runs so far")).to_be_visible()
    expect(page.locator(".mark-rect.role-mark path")).to_have_count(6)
    page.locator(".mark-rect.role-mark path").nth(3).click()
    expect(page.get_by_text("bluffer(probability=0.5)").first).to_be_visible()
    page.go_back()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    progress = page.get_by_role("progressbar")
    expect(progress).not_to_have_attribute("value", progress.get_attribute("value"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".outdated")).to_contain_text("Unfinished: it was stopped after")
    expect(page.get_by_text("The mean for rational")).to_be_visible()
    expect(page.locator(".mark-rect.role-mark path")).to_have_count(6)
