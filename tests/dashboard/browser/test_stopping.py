"""A strategy that never returns costs the server nothing once its tab closes, and Ctrl-C still works."""

import os
import signal
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests.dashboard.browser.driving import SCREEN, SERVE, serving

PLUGIN = """
from pokermodel.strategies import Strategy

class Spins(Strategy):
    def act(self, view):
        print("began", flush=True)
        try:
            while True:
                pass
        finally:
            print("ended", flush=True)

class Fails(Strategy):
    def act(self, view):
        open(__file__ + ".missing")
"""


def wait_for(server, word, times):
    deadline = time.monotonic() + 120
    while server.log.read_text().count(word) < times:
        assert time.monotonic() < deadline, server.log.read_text()
        time.sleep(0.1)


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
def test_closing_a_tab_or_ctrl_c_stops_a_strategy_that_never_returns(browser, tmp_path):
    (file := tmp_path / "slips.py").write_text(PLUGIN)
    with (
        serving([*SERVE, "--plugin", file]) as server,
        browser.new_context(base_url=server.url, viewport=SCREEN) as context,
    ):

        def play(strategy):
            page = context.new_page()
            page.goto(f"/?population={strategy}=4")
            page.get_by_role("button", name="Play", exact=True).click(timeout=120_000)
            return page

        page = play("fails")
        expect(page.locator("body")).to_contain_text("'slips.py.missing' (slips.py, line")
        assert str(tmp_path) not in page.content()

        page = play("spins")
        wait_for(server, "began", 1)
        page.goto("about:blank")
        wait_for(server, "ended", 1)

        page.goto("/match?players=spins;rational")
        wait_for(server, "began", 2)
        page.goto("about:blank")
        wait_for(server, "ended", 2)

        play("spins")
        wait_for(server, "began", 3)
        (process := psutil.Process(server.pid)).send_signal(signal.SIGINT)
        process.wait(30)
        assert "At work: the strategy spins." in server.log.read_text()
        assert "Traceback" not in server.log.read_text()
