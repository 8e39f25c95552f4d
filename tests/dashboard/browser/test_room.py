"""A live room: its routes as a phone's script asks them, and then in a projector's and a phone's browser."""

import io
import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from pokermodel.base import limits
from pokermodel.dashboard.server.room_routes import TEACHER_ACTIONS
from tests.dashboard.browser.conftest import downloaded, watched_context
from tests.dashboard.browser.driving import PHONE
from tests.dashboard.browser.phones import Client
from tests.rooms.entries import entry


@pytest.fixture
def opened(server):
    """A teacher, the path of a new room, and a student in it."""
    (teacher := Client(server.url)).ask("")
    code = teacher.ask("", {})["code"]
    return teacher, f"/{code}", Client(server.url).join(code, "Ann", entry(20))


def test_only_the_teacher_controls_the_room(opened):
    teacher, room, student = opened
    before = teacher.ask(f"{room}/teacher")
    body = json.dumps({"student": 1, "nickname": "x", "on": True, "lesson": "luck"}).encode()
    for action in [*TEACHER_ACTIONS, "close"]:
        assert student.send(f"{room}/{action}", body)[0] == 403, action
    for read in ["teacher", "generations/1", "generations/1/scenario.toml", "results.csv", "qr.svg?text=x"]:
        assert student.send(f"{room}/{read}")[0] == 403, read
    assert student.ask("") == {"rooms": []}
    assert teacher.ask(f"{room}/teacher?seen={before['revision']}") is None


def test_a_wrong_request_gets_a_short_error(opened, server):
    teacher, room, student = opened
    for path, content, cause in [
        ("hand-in", b"[", "one JSON object"),
        ("hand-in", b'{"entry": 5}', "entry"),
        ("hand-in", b" " * 5000, "bytes in a request"),
        ("vote", b'{"choice": []}', "closed"),
        ("try", json.dumps({"entry": entry(1), "bot": []}).encode(), "bot"),
        ("dance", b"{}", "action"),
    ]:
        status, answer = student.send(f"{room}/{path}", content)
        assert status == 400 and cause in json.loads(answer)["error"]
    assert teacher.send(f"{room}/lock", b"{}", "text/plain")[0] == 400
    assert teacher.send(f"{room}/rename", b'{"student": 1, "nickname": "a\\ud800"}')[0] == 400
    assert Client(server.url).send("", b"{}")[0] == 403
    assert student.send("/AAAA/student")[0] == 404
    statuses = [student.send(f"{room}/try", b"{}")[0] for _ in range(2 * limits.ROOM_TRIALS.most + 1)]
    assert set(statuses) == {400, 429}


@pytest.fixture
def phone(browser, server):
    device = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
    with watched_context(browser, server, **device) as (context, problems):
        yield context.new_page()
        assert problems == []


def test_a_small_phone_shows_the_grid_and_its_sliders_and_finds_its_way_back(opened, phone):
    code = opened[1][1:]
    phone.set_viewport_size({"width": 320, "height": 568})
    phone.goto(f"/join?code={code}")
    phone.get_by_label("Your nickname").fill("🔥Max🔥")
    phone.get_by_role("button", name="Join").tap()
    expect(phone.locator("#who")).to_have_text("🔥Max🔥")
    phone.goto("/join")
    phone.get_by_role("link", name=f"Return to {code}").tap()
    expect(phone.locator("#who")).to_have_text("🔥Max🔥")
    slider, footer = (
        phone.get_by_label("Bluffing rate").bounding_box(),
        phone.locator("footer").bounding_box(),
    )
    assert slider["y"] + slider["height"] / 2 < footer["y"]


def test_figures_say_how_they_were_measured_and_zero_has_no_sign(phone):
    phone.goto("/join")
    history = [{"number": at, "measured_in": way} for at, way in enumerate("aaba", 1)]
    words = phone.evaluate("(all) => [all, all.slice(0, 2)].map(pm.rooms.measuredIn)", history)
    assert words == ["heads-up a (generation 1–2, 4) or b (generation 3)", "heads-up a"]
    signed = phone.evaluate("[-0.004, -0.25, 1234].map((number) => pm.rooms.signed(number, 2))")
    assert signed == ["0.00", "−0.25", "+1,234.00"]


def test_a_class_joins_paints_plays_and_votes(page, phone, server):
    def button(screen, name):
        return screen.get_by_role("button", name=name)

    page.goto("/room")
    button(page, "Open a room").click()
    code = page.locator(".room-code").inner_text()
    expect(page.get_by_text("Phones cannot reach this server")).to_be_visible()
    page.wait_for_function("document.querySelector('.room-qr img').naturalWidth > 0")

    phone.goto("/join")
    phone.get_by_label("The code").fill(code.lower())
    phone.get_by_label("Your nickname").fill("Zoë O'Neil")
    button(phone, "Join").tap()
    button(phone, "72o: fold").tap()
    phone.get_by_label("Sliders").check()
    phone.get_by_label("Call with the next").fill("50")
    phone.get_by_label("Paint", exact=True).check()
    expect(button(phone, "K7o: call")).to_be_visible()
    phone.get_by_label("Bluffing rate").fill("37")
    phone.reload()
    expect(phone.locator("#who")).to_have_text("Zoë O'Neil")
    expect(button(phone, "72o: raise")).to_be_visible()
    button(phone, "Try against").tap()
    expect(phone.locator("#trial")).to_contain_text("in 10,000 hands")
    button(phone, "Hand in").tap()
    Client(server.url).join(code, "Ann", entry(169, size=1000))
    expect(page.get_by_text("2 handed in")).to_be_visible()
    page.evaluate("pm.notify('The nickname is taken.', true)")
    page.locator(".room-students button", has_text="Ann").click()
    page.get_by_label("Nickname").press("Enter")
    assert page.get_by_text("is taken").count() == 0

    button(page, "Play generation 1").click()
    expect(page.get_by_role("table", name="Leaderboard")).to_contain_text("Zoë O'Neil")
    page.reload()
    button(page, "Download or leave").wait_for()
    page.request.post(f"/rooms/{code}/skip", data={})  # The playback may have ended, and its button gone.
    expect(phone.get_by_role("region", name="A costly hand")).to_contain_text("cost you the most")
    button(page, "Download or leave").click()
    _, content = downloaded(page, page.get_by_role("link", name="Results (CSV)").click)
    own = pd.read_csv(io.BytesIO(content), index_col="nickname").loc["Zoë O'Neil"]
    assert "72o" in own["strategy"] and "bluff=0.37" in own["strategy"]
    expect(phone.locator(".standing h1")).to_contain_text(str(own["place"]))
    row = page.get_by_role("row").filter(has_text="Zoë O'Neil")
    page.keyboard.press("Escape")
    expect(row).to_contain_text("exact")
    page.get_by_label("This run").check()
    expect(row).to_contain_text(f"{own['bb_per_hand']:.2f}".lstrip("-"))

    page.get_by_text("Generations", exact=True).click()
    expect(page.locator(".room-plot canvas")).to_have_count(2)

    page.request.post("/rooms", data={})  # A newer room, which the projector has not shown.
    page.goto("/?lesson=luck")
    button(page, f"Let room {code} vote").click()
    phone.locator("#vote .ballot").first.tap()
    expect(page.get_by_text("1 of 2 voted")).to_be_visible()
    page.get_by_role("button", name="Play", exact=True).click()
    expect(phone.get_by_text("The vote is closed")).to_be_visible()
    button(page, "Explain").click()
    expect(phone.get_by_text("The answer:")).to_be_visible()

    def teach(action, **body):
        assert page.request.post(f"/rooms/{code}/{action}", data=body).ok

    teach("ask", lesson="luck")
    expect(button(page, "Explain")).to_be_visible()
    expect(phone.get_by_text("Tap your prediction")).to_be_visible()
    teach("end-vote")
    expect(button(phone, "Hand in again")).to_be_visible()
    button(phone, "Try against").tap()
    expect(phone.locator("#trial")).to_be_visible()
    teach("terms", game="push-fold")
    expect(phone.locator("#trial")).to_be_hidden()
    teach("rename", student=1, nickname="Zoë")
    phone.reload()
    expect(phone.get_by_text("changed your nickname to Zoë.")).to_be_visible()
    teach("lock", on=True)
    teach("remove", student=1)
    phone.reload()
    expect(phone.locator("#notice")).to_contain_text("removed you from this room. This room is locked")
    teach("lock", on=False)
    expect(phone.locator("#notice")).to_have_text("The teacher has removed you from this room.")
