"""Evolving parameters and learners on the main page."""

from playwright.sync_api import expect

from pokermodel import PokerModel, Policy, Scenario
from pokermodel.analysis import solve
from tests.dashboard.browser.conftest import downloaded
from tests.dashboard.browser.test_population import play_flat_out, press, redrawing, visit


def test_the_cloud_moves_and_its_axes_can_be_chosen(page):
    visit(
        page,
        "/?population=threshold=2000,bluffer=20&reset_stacks=true&rounds=10&seed=1"
        "&evolve=threshold.push,threshold.call,bluffer.probability&evolve_rate=0.5",
    )
    expect(page.get_by_text("Evolve has no effect")).to_be_visible()
    press(page, "Learn by imitation")
    expect(page.get_by_text("Evolve has no effect")).to_be_hidden()
    cloud = page.get_by_role("region", name="Evolving values")
    expect(cloud).to_contain_text("500 of 2,000 agents")
    for name in ("Evolving values", "Path of push", "Path of call"):
        expect(page.get_by_role("region", name=name)).to_be_in_viewport(ratio=1)

    with redrawing(page, ".evolving canvas", 3):
        play_flat_out(page, 10)

    page.get_by_label("Across").select_option("probability")
    expect(cloud).to_contain_text("Each agent")
    expect(page.get_by_role("region", name="Path of call")).to_be_hidden()
    press(page, "Download Path of probability")
    name, content = downloaded(page, lambda: press(page, "SVG"))
    assert name == "path-of-probability.svg" and b"mark-line" in content

    page.get_by_role("application").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Its own push")

    visit(page, "/?lesson=blinds")
    press(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("pinned.big_blind=2&lesson=blinds")
    expect(cloud).to_be_hidden()


def test_learners_are_measured_saved_and_played_against(page):
    visit(page, "/?preset=learners&rounds=300")
    figure = page.get_by_role("region", name="Their exploitability").get_by_role("heading")
    expect(figure).to_contain_text("0.46")  # 11/24, as for any player who moves at random.
    play_flat_out(page, 300)
    model = PokerModel(Scenario.preset("learners"), rounds=300)
    model.run_model()
    found = solve("kuhn", strategy=model.policy()).exploitability
    expect(figure).to_contain_text(f"{found:.{2 + (found < 0.1)}f}")
    name, content = downloaded(page, lambda: press(page, "Download the policy"))
    assert (Policy.from_bytes(content, name).chances == model.policy().chances).all()

    press(page, "Take a seat")
    press(page, "Fold")
    expect(page.get_by_role("dialog")).to_contain_text("Your winnings: −1")
