"""Takes the pictures in this folder from the real dashboard: `python -m assets.screenshots [NAME ...]`."""

import sys
from pathlib import Path

from pokermodel.base.names import choose
from tests.dashboard.browser.driving import PHONE, SCREEN, chromium, serving
from tests.dashboard.browser.phones import Client
from tests.rooms.entries import random_entry

NICKNAMES = ["Otter", "Shark", "Rock", "Maniac", "Owl", "Fox", "Donkey", "Whale", "Nit", "Magpie", "Mouse"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def play(page, address, last):
    """Play to the scenario's last round, and put the speed back."""
    page.goto(address)
    page.get_by_text("alive").wait_for()
    page.get_by_label("Speed").press("End")
    press(page, "Play")
    page.get_by_text(f"Round {last:,}", exact=True).wait_for()
    page.get_by_label("Speed").fill("4")


def bluffing(page):
    """At the lesson's own speed, which leaves time to measure the curves."""
    page.goto("/?lesson=learners")
    page.get_by_text("in round 0").wait_for()
    press(page, "Play")
    page.get_by_text("in round 20,000").wait_for()


def dashboard(page):
    play(page, "/?seed=3&rounds=150", 150)
    press(page, "Is it luck?")
    page.get_by_text("The mean of").wait_for()


def agent(page):
    play(page, "/?preset=urns&rounds=60", 60)
    page.get_by_role("application").press("Enter")
    page.locator(".felt").wait_for()


def lesson(page):
    play(page, "/?lesson=information", 300)
    page.get_by_label("Dashed only").check()
    press(page, "Explain")


def lessons(page):
    page.goto("/lessons")
    page.get_by_role("heading", name="Lessons").wait_for()


def lattice(page):
    page.emulate_media(color_scheme="dark")
    mix = "rational=3400,bluffer=3300,one-choice-random=3300"
    play(page, f"/?population={mix}&seating=lattice&learning=imitation&on_broke=rebuy&rounds=60&seed=1", 60)


def network(page):
    play(page, "/?seating=scale-free&neighbours=2&rounds=150&seed=1", 150)


def phone(page):
    page.set_viewport_size(PHONE)
    play(page, "/?preset=urns&rounds=100", 100)


def open_room(page):
    page.goto("/room")
    press(page, "Open a room")
    return page.locator(".room-code").inner_text()


def room(page):
    code = open_room(page)
    for seed, name in enumerate(NICKNAMES):
        Client(page.url.partition("/room")[0]).join(code, name, random_entry(seed))
    press(page, "Play generation 1")
    page.get_by_label("On average").wait_for()
    page.wait_for_timeout(2000)  # The rows slide into their places.


def painting(page):
    page.goto(f"/join?code={open_room(page)}")
    page.set_viewport_size({**PHONE, "height": 810})
    page.get_by_label("Your nickname").fill(NICKNAMES[0])
    press(page, "Join")
    page.get_by_label("Steal", exact=True).check()
    for hand in ("T9s", "98s", "87s", "76s", "65s"):
        page.get_by_role("button", name=hand).click()
    press(page, "Try against")
    page.locator("#trial").wait_for()


SHOTS = {
    shot.__name__: shot
    for shot in (bluffing, dashboard, agent, lesson, lessons, lattice, network, phone, room, painting)
}


def main():
    names = [choose(name, SHOTS, "screenshot") for name in sys.argv[1:]] or SHOTS
    with serving() as server, chromium() as browser:
        for name in names:
            with browser.new_context(
                base_url=server.url, viewport=SCREEN, device_scale_factor=1.5
            ) as context:
                context.set_default_timeout(300_000)
                SHOTS[name](page := context.new_page())
                page.locator(".compiling span").wait_for(state="detached")
                page.evaluate("document.activeElement.blur()")
                page.mouse.move(0, 0)
                page.wait_for_timeout(1500)  # For the charts to settle, and the dead to fade.
                page.screenshot(path=Path(__file__).with_name(f"{name}.png"))


if __name__ == "__main__":
    main()
