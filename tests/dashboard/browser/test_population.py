"""The main page, flow by flow."""

import io
import re
from contextlib import contextmanager

import pandas as pd
from playwright.sync_api import expect

from pokermodel import PokerModel, Scenario, simulate
from tests.dashboard.browser.conftest import downloaded
from tests.dashboard.browser.driving import PHONE, SCREEN


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def visit(page, address):
    page.goto(address)
    expect(page.locator(".counter small")).to_contain_text("alive")


def expect_round(page, number):
    expect(page.locator(".counter strong")).to_have_text(f"Round {number:,}")


def play_flat_out(page, last):
    page.get_by_label("Speed").press("End")
    press(page, "Play")
    expect_round(page, last)


@contextmanager
def redrawing(page, canvases, count):
    """Each of so many canvases must come to look different."""
    pictures = f"[...document.querySelectorAll('{canvases}')].map((canvas) => canvas.toDataURL())"
    expect(page.locator(canvases)).to_have_count(count)
    before = page.evaluate(pictures)
    yield
    changed = f"(before) => {pictures}.filter((now, at) => now !== before[at]).length === {count}"
    page.wait_for_function(changed, arg=before, polling=200)


def pause(page):
    """Waits for any frame that was on its way, and returns the round."""
    press(page, "Pause")
    page.wait_for_function("""() => [...document.querySelectorAll("main *")]
        .map((element) => element.__vue__?.player)
        .some((player) => player && !player.playing && !player.stale && !player.waiting)""")
    return int(page.locator(".counter strong").text_content().split()[1])


def test_play_pause_step_and_reset_on_one_screen(page):
    visit(page, "/")
    for name in ("Strategy shares", "Deaths by strategy", "Chips by strategy", "Agents"):
        expect(page.get_by_role("region", name=name)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("More", exact=True)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollHeight") == SCREEN["height"]
    expect(page.get_by_text("15 rounds/s")).to_be_visible()

    with redrawing(page, ".boards canvas", 4):
        press(page, "Play")
        expect(page.locator(".counter strong")).to_have_text(re.compile(r"Round \d\d"))
        paused = pause(page)
    page.get_by_role("button", name="Step").press("Enter")
    expect_round(page, paused + 1)

    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()
    page.get_by_role("link", name="Population", exact=True).click()
    expect_round(page, paused + 1)
    other = page.context.new_page()
    visit(other, "/")
    expect_round(other, 0)
    other.close()
    press(page, "Reset")
    expect_round(page, 0)


def test_edit_a_scenario_and_take_it_away(page, tmp_path):
    visit(page, "/?seed=4&rounds=40&population=rational=20,bluffer=20,wheel-spin-random=20")
    press(page, "Remove wheel-spin-random")
    page.get_by_label("Add a strategy").select_option("always-call")
    enter(page, "Count of always-call", "-3")
    expect(page.get_by_role("alert")).to_have_text("The count of always-call must be at least 0, not -3.")
    enter(page, "Count of always-call", "5")
    press(page, "Parameters of bluffer")
    enter(page, "Probability", "0.3")
    expect(page.locator(".key")).to_contain_text("bluffer(probability=0.3) 44%")
    enter(page, "Nickname", "sly")
    expect(page.locator(".key")).to_contain_text("sly 44%")
    page.get_by_label("Learning rule").select_option("roth-erev-wins")
    expect(page.get_by_text("only the population's total")).to_be_visible()

    press(page, "Step")
    expect_round(page, 1)
    enter(page, "Small blind", "5")
    expect(page.get_by_role("alert")).to_contain_text("The small blind (5) is above the big blind (2)")
    enter(page, "Big blind", "10")
    expect(page.get_by_text("Blinds change at round 2: 5/10")).to_be_visible()
    enter(page, "Stack", "900")
    expect(page.get_by_text("Press Reset to start again with the new stack.")).to_be_visible()
    play_flat_out(page, 40)

    press(page, "Share")
    exec(page.get_by_role("textbox", name="Python").text_content(), program := {})
    link = page.get_by_role("textbox", name="Link").text_content()
    data = pd.read_csv(io.BytesIO(downloaded(page, lambda: press(page, "Download data"))[1]))
    pd.testing.assert_frame_equal(data, program["frame"], check_dtype=False)
    (saved := tmp_path / "mine.toml").write_bytes(downloaded(page, lambda: press(page, "Save scenario"))[1])
    assert Scenario.load(saved) == program["scenario"]
    assert link == page.url
    press(page, "Close")
    press(page, "Download Strategy shares")
    picture = downloaded(page, lambda: press(page, "SVG"))[1].decode()
    assert all(words in picture for words in ("Strategy shares", "always-call", "blinds 5/10"))

    shares = page.locator(".key").text_content()
    visit(page, link)
    play_flat_out(page, 40)
    expect(page.locator(".key")).to_have_text(shares)

    press(page, "Presets")
    press(page, "urns")
    expect(page.get_by_label("Learning rule")).to_have_value("urn-complete")
    page.get_by_label("Open").set_input_files(saved)
    expect(page.get_by_label("Count of always-call")).to_have_value("5")


def test_bad_links_and_files_leave_the_page_usable(page, tmp_path):
    visit(page, "/?population=<b>ratonal</b>=5")
    expect(page.get_by_role("alert")).to_contain_text(
        "Unknown strategy '<b>ratonal</b>'. Did you mean 'rational'?"
    )
    (tmp_path / "bad.toml").write_text("stak = 5")
    page.get_by_label("Open").set_input_files(tmp_path / "bad.toml")
    expect(page.get_by_text("bad.toml: Unknown setting 'stak'. Did you mean 'stack'?")).to_be_visible()
    enter(page, "Count of rational", "50000")
    expect(page.get_by_text("the limit is 40,000")).to_be_visible()
    enter(page, "Count of rational", "21")
    press(page, "Step")
    expect(page.locator(".counter")).to_have_text(re.compile("Round 1.*101 alive"))
    expect(page.get_by_text("This link cannot be opened")).to_have_count(0)


def test_open_an_agent_by_keyboard_and_by_mouse(page):
    visit(page, "/?seed=2&rounds=30&learning=urn-complete&play=1")
    expect_round(page, 30)
    model = PokerModel(Scenario(seed=2, learning="urn-complete"))
    for _ in range(30):
        model.step()
    agent = next(agent for agent in model.agents if agent.unique_id == 2)

    for key in ("ArrowRight", "Enter"):
        page.get_by_role("application").press(key)
    dialog = page.get_by_role("dialog", name="Agent 2")
    expect(dialog.locator(".stat strong").first).to_have_text(f"{agent.stack:,}")
    expect(dialog.locator(".weights b")).to_have_text([f"{marbles:.0f}" for marbles in agent.urn.values()])
    expect(dialog.locator(".felt figure").first.locator(".card")).to_have_count(2)
    expect(dialog.locator(".decisions")).to_contain_text("pot odds")
    expect(dialog.get_by_role("status")).to_contain_text(re.compile("learned: |weights stayed"))
    expect(dialog.locator(".role-mark path").first).to_be_visible()
    press(page, "Next hand")
    expect(dialog).to_contain_text("in round 31")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("application").click()
    expect(page.get_by_role("dialog")).to_contain_text("Its urn")

    freeze_out = "population=always-fold=1,always-raise=1&stack=20&table_hands=freeze-out&level_hands=5"
    page.evaluate(f"solara.router.push('/?{freeze_out}&seed=1&play=1')")
    expect(page.get_by_text("Freeze-outs won: always-fold 0, always-raise 1.")).to_be_visible()
    page.get_by_role("application").press("Enter")
    dialog = page.get_by_role("dialog", name="Agent 1")
    expect(dialog).to_contain_text("it lost all 20 of its chips in round 1")
    dialog.get_by_label("Hand of the sitting").select_option(index=1)
    press(page, "Earlier")
    expect(dialog.get_by_role("button", name="Earlier")).to_be_disabled()
    expect(dialog).to_contain_text("taking place 2")


def test_is_it_luck_and_pinning(page):
    visit(page, "/?seed=1&rounds=100000&on_broke=rebuy")
    press(page, "Is it luck?")
    expect(page.get_by_text(re.compile(r"Runs dealt: \d+ of 100"))).to_be_visible()
    press(page, "Step")  # The page works meanwhile.
    expect_round(page, 1)
    press(page, "Cancel")
    page.get_by_text("More", exact=True).click()
    enter(page, "Rounds", "20")
    page.get_by_label("Runs to deal").select_option("×500")
    press(page, "Is it luck?")
    expect(page.get_by_text("The mean of 500 runs")).to_be_visible()

    press(page, "Pin")
    expect_round(page, 0)
    page.get_by_label("Learning rule").select_option("urn-complete")
    expect(page.get_by_text("Pinned, with learning rule weighted-complete")).to_be_visible()
    expect(page.get_by_text("The mean of 500 runs")).to_have_count(0)
    play_flat_out(page, 20)
    bluffers = simulate(seed=1, rounds=20, on_broke="rebuy", learning="urn-complete")["share"].iloc[-4]
    expect(page.locator(".key")).to_contain_text(f"bluffer {bluffers:.0%}")
    press(page, "Download Strategy shares")
    picture = downloaded(page, lambda: press(page, "SVG"))[1]
    assert picture.count(b'stroke-dasharray="5,4"') >= 5
    assert b"Dashed lines: pinned, with learning rule weighted-complete" in picture

    enter(page, "Stack", "lots")
    press(page, "Is it luck?")
    expect(page.locator("#messages")).to_contain_text("Correct “Stack” first.")
    page.reload()
    expect_round(page, 20)
    expect(page.get_by_text("Pinned, with learning rule weighted-complete")).to_be_visible()
    expect(page.get_by_text("flat out")).to_be_visible()
    expect(page.get_by_label("Runs to deal")).to_have_value("×500")
    enter(page, "Stack", "lots")
    expect(page.get_by_role("alert")).to_be_visible()
    press(page, "Reset")
    expect(page.get_by_label("Stack", exact=True)).to_have_value("1000")


def test_a_lesson(page):
    page.goto("/lessons")
    page.get_by_role("link", name="Knowing what beat you").click()
    page.get_by_label("In both").check()
    expect(page.get_by_text("Pinned, with learning rule weighted-complete")).to_be_visible()
    play_flat_out(page, 300)
    press(page, "Explain")
    banner = page.get_by_role("region", name="Lesson")
    expect(banner).to_contain_text("Dashed only. You predicted: In both.")
    expect(page.locator(".key")).to_contain_text("rational 18%")
    expect(banner).to_contain_text(re.compile("rational has 18%, and its best was 34%.*Over 100 runs"))
    expect(page.get_by_text("The mean of 100 runs")).to_be_visible()
    page.reload()
    expect(banner).to_contain_text("rational has 18%")
    expect(page.get_by_role("region", name="Deaths by strategy")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Next lesson").click()
    expect(page.get_by_label("Big blind")).to_have_value("20")
    expect_round(page, 0)
    press(page, "Presets")
    press(page, "cycle")
    expect(page.locator(".key")).to_contain_text("stealer 60%")
    expect(page.locator(".lesson, .overlay")).to_have_count(0)
    assert "lesson" not in page.url and "pinned" not in page.url


def test_the_lesson_on_luck_on_a_phone(page):
    page.set_viewport_size(PHONE)
    visit(page, "/?lesson=luck&seed=1")
    expect(page.locator(".share .plot")).to_be_in_viewport(ratio=1)
    press(page, "Play")
    expect(page.locator(".counter small")).to_contain_text("the end")
    press(page, "New seed")
    expect(page.get_by_text("needs Reset")).to_be_visible()
    press(page, "Play")
    expect(page).not_to_have_url(re.compile(r"seed=1&"))
    press(page, "Explain")
    expect(page.locator(".figures")).to_contain_text(re.compile("This run.*Over 100 runs"))
    press(page, "Pause")
    enter(page, "Count of rational", "100")
    enter(page, "Count of bluffer", "100")
    press(page, "Is it luck?")
    expect(page.locator(".figures")).to_contain_text(re.compile("changed.*rational leads in (9[4-9]|100),"))
    press(page, "Leave the lesson")
    expect(page.locator(".lesson")).to_have_count(0)
    expect(page.get_by_text("The mean of 100 runs")).to_be_visible()


def test_next_hand_says_when_an_agent_sat_out(page):
    model = PokerModel(population="rational=3", seed=1)
    model.step()
    idle = next(agent.unique_id for agent in model.agents if not agent.hands_survived)
    visit(page, "/?population=rational=3&seed=1")
    for key in ["ArrowRight"] * (idle - 1) + ["Enter"]:
        page.get_by_role("application").press(key)
    press(page, "Next hand")
    expect(page.get_by_role("dialog", name=f"Agent {idle}")).to_contain_text("It sat out round 1")


def test_a_large_lattice_and_a_network_play(page):
    visit(page, "/?population=rational=5000,bluffer=5000&seating=lattice&learning=imitation&rounds=10&seed=1")
    with redrawing(page, "[aria-label=Agents] canvas", 1):
        press(page, "Play")
        expect_round(page, 10)
    page.evaluate("solara.router.push('/?seating=scale-free&rounds=5&play=1')")
    expect_round(page, 5)
    press(page, "Download Agents")
    assert downloaded(page, lambda: press(page, "PNG"))[1].startswith(b"\x89PNG")


def test_a_learning_rule_has_fields_for_its_parameters_and_shows_its_chances(page):
    visit(page, "/?seed=2&rounds=9&learning=q-learning(rate=0.5)&play=1")
    expect_round(page, 9)
    expect(page.get_by_label("Rate", exact=True)).to_have_value("0.5")
    for key in ("ArrowRight", "Enter"):
        page.get_by_role("application").press(key)
    expect(page.get_by_role("dialog", name="Agent 2")).to_contain_text("bars for its chances")
