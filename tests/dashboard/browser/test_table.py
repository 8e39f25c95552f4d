import re
import tomllib

from playwright.sync_api import expect

from pokermodel import match
from pokermodel.game.histories.writer import hand_text
from tests.dashboard.browser.conftest import downloaded
from tests.dashboard.browser.driving import PHONE, ROOT

SITES = ROOT / "tests" / "samples" / "sites"
HOSTILE = "<img src=x onerror=alert(1)>{{ 7*7 }}"
UPLOAD = f"""
[1]
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [0.25, 0.50]
min_bet = 0.50
starting_stacks = [20, 30.25]
players = ["{HOSTILE}", "Button"]
actions = ["d dh p1 ????", "d dh p2 AsKs", "p2 cbr 1.75", "p1 f"]
[2]
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [20, 20]
actions = ["d dh p1 ????", "d dh p2 ????", "p2 cbr 3"]
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_stepping_through_a_simulated_hand_and_an_uploaded_one(page):
    first, second = match("bayesian", "always-call", game="limit", hands=2, seed=3).records()
    page.goto("/table?players=bayesian;always-call&game=limit&seed=3")
    reasons = page.get_by_role("region", name="Reasoning")
    expect(reasons).to_be_visible()
    page.keyboard.press("ArrowRight")  # Nothing has been clicked.
    expect(reasons).to_contain_text(first.decisions[0].explanation.text)
    page.locator(".story").get_by_role("button", name="bayesian").first.click()
    own = next(each for each in first.decisions if first.players[each.seat].agent == 0)
    beliefs = [f"{chance:.1%}" for chance in own.explanation.beliefs.values()]
    expect(reasons.locator(".beliefs b")).to_have_text(beliefs)
    page.keyboard.press("End")
    expect(page.locator(".plate b")).to_have_text([str(stack) for stack in first.stacks])
    press(page, "Next hand")
    expect(page.get_by_role("heading", name="Hand 2")).to_be_visible()
    expect(page).to_have_url(re.compile("hand=2"))
    expect(reasons.get_by_role("heading")).to_have_text("Preflop")
    name, content = downloaded(page, lambda: press(page, "Download this hand"))
    assert name == "hand.phh" and re.sub(r"\A(#.*\n)+\n*", "", content.decode()) == hand_text(second)

    page.get_by_label("From a file").check()
    file = {"name": "mine.phhs", "mimeType": "text/plain", "buffer": UPLOAD.encode("utf-16")}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".seat .who")).to_have_text([HOSTILE, "Button"])
    expect(page.get_by_role("region", name="Players").get_by_role("row").last).to_contain_text("+0.50")
    expect(page).to_have_url(re.compile("mode=file"))
    page.reload()
    page.locator("input[type=file]").set_input_files(file | {"buffer": b"not = = a hand"})
    expect(page.get_by_role("alert")).to_contain_text("mine.phhs")
    page.get_by_role("button", name="Button collects 1.00").click()
    expect(page.locator(".plate b")).to_have_text(["19.50", "30.75"])
    press(page, "Next hand")
    expect(page.get_by_role("alert").last).to_contain_text(re.compile("section 2.*p2 cbr 3.*at least 4"))

    sample = {
        "name": "stars.txt",
        "mimeType": "text/plain",
        "buffer": (SITES / "pokerstars.txt").read_bytes(),
    }
    page.locator("input[type=file]").set_input_files([sample, file, file | {"name": "z.txt", "buffer": b"?"}])
    expect(page.get_by_text("1 file left out. z.txt")).to_be_visible()
    expect(page.get_by_role("region", name="Players")).to_contain_text("From 4 hands")
    page.get_by_label("Hand", exact=True).fill("6")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Board 2 of 2").click()
    expect(page.get_by_role("group", name="Board 2").get_by_role("img")).to_have_count(5)

    page.set_viewport_size(PHONE)
    page.goto("/table?players=wheel-spin-random;wheel-spin-random")
    stem = page.locator(".who", has_text="#2").locator("span")
    assert stem.evaluate("(stem) => stem.scrollWidth > stem.clientWidth")
    assert stem.evaluate("({ parentNode: name }) => name.scrollWidth <= name.clientWidth")


def test_a_person_plays_and_is_sent_no_hidden_cards(page):
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.emulate_media(reduced_motion="reduce")
    page.goto("/table?mode=seat&players=always-call&game=no-limit")
    moves = page.get_by_role("group", name="Your move")
    expect(moves.locator(".row").first.get_by_role("button")).to_have_text(["Fold", "Call 1", "Raise to 4"])
    page.get_by_label("Chips to raise to").fill("3")
    expect(moves.get_by_role("button", name="Raise to")).to_be_disabled()
    page.get_by_label("Chips to raise to").fill("10")
    press(page, "Raise to 10")
    sent = []  # What had reached the browser at the person's turn on the flop, turn and river.
    for cards in (3, 4, 5):
        expect(page.get_by_role("group", name="Board").get_by_role("img")).to_have_count(cards)
        expect(page.get_by_role("img", name="a hidden card")).to_have_count(2)
        sent.append("".join(f if isinstance(f, str) else f.decode(errors="replace") for f in frames))
        press(page, "Check")

    expect(page.get_by_role("region", name="Reasoning")).to_contain_text("It will always call")
    expect(page.get_by_role("img", name="a hidden card")).to_have_count(0)
    _, content = downloaded(page, lambda: press(page, "Download the hands"))
    hand = tomllib.loads(content.decode())["1"]
    dealt = re.findall("..", "".join(action.split()[-1] for action in hand["actions"] if action[0] == "d"))
    own, board = dealt[2:4], dealt[4:]
    for text, size in zip(sent, (3, 4, 5), strict=True):
        assert set(re.findall(r'"([2-9TJQKA][cdhs])"', text)) == {*own, *board[:size]}
        assert "It will always" not in text and "equity" not in text
        assert not re.search(r"(?<![\w.-])\d{10,}(?![\w-])", text), "A number long enough to be the key"
    expect(
        page.get_by_text(f"Your winnings: {hand['finishing_stacks'][1] - 100:+}".replace("-", "−"))
    ).to_be_visible()

    press(page, "Next hand")
    expect(moves.locator(".row").first.get_by_role("button")).to_have_text(["Fold", "Check", "Raise to 4"])
    assert downloaded(page, lambda: press(page, "Download the hands"))[1] == content

    page.reload()
    press(page, "New game")
    expect(page.get_by_role("dialog")).to_contain_text("This game of 1 hand will be lost.")
    press(page, "Keep it")
    assert downloaded(page, lambda: press(page, "Download the hands"))[1] == content
    press(page, "New game")
    press(page, "Start a new game")
    expect(page.get_by_role("heading", name="Hand 1 ·")).to_be_visible()


def test_a_double_click_calls_once_and_the_result_waits_for_the_board(page):
    page.goto("/table?mode=seat&players=always-raise&game=no-limit&buy_in_bb=2")
    press(page, "Call 1")
    page.get_by_role("button", name="Call 2").dispatch_event("click", {"detail": 2})
    page.wait_for_timeout(700)  # Long enough for a call to be drawn.
    page.evaluate("""() => {
        const count = (selector) => document.querySelectorAll(selector).length;
        const note = () => seen.push(["[aria-label=Board] [role=img]", "[aria-label=Winnings]"].map(count));
        window.seen = [];
        new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
    }""")
    press(page, "Call 2")
    expect(page.get_by_role("region", name="Winnings", exact=True)).to_be_visible()
    seen = page.evaluate("seen")
    assert [3, 0] in seen and {cards for cards, results in seen if results} == {5}
