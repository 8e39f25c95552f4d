"""A live room with 60 phones: the projector's frames a second, and how soon a phone's action is answered.

The server, the projector's Chromium and the phones share this machine, on loopback. Each phone is a thread
that asks what a phone's script asks: a look every second, and here also an action every five.
"""

import random
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
from playwright.sync_api import Page

from benchmarks.helpers.timing import Line
from tests.dashboard.browser.driving import chromium, serving, watch
from tests.dashboard.browser.phones import Client
from tests.rooms.entries import random_entry

PHONES = 60
PROJECTOR = {"width": 1920, "height": 1080}
LOOKS_BETWEEN_ACTIONS = 5

# The times of the frames in which the charts moved, from the playback's start to its end.
TIME_FRAMES = """() => new Promise((resolve) => {
    const times = [];
    let last = "";
    (function look() {
        const now = document.querySelector(".room-bands .cover")?.style.transform ?? "";
        if (now !== last) times.push(performance.now() / 1000);
        (last = now) === "translateX(100%)" ? resolve(times) : requestAnimationFrame(look);
    })();
})"""


class Phones:
    def __init__(self, url: str, code: str) -> None:
        self.code, self.clients = code, [Client(url) for _ in range(PHONES)]
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.stop = threading.Event()

    def act(self, number: int, action: str, seed: int = 0) -> None:
        body = {"nickname": f"Student {number}", "entry": random_entry(seed or number), "bot": "rational"}
        began = time.perf_counter()
        self.clients[number].ask(f"/{self.code}/{action}", body)
        self.waits[action].append(time.perf_counter() - began)

    def follow(self, number: int) -> None:
        draw, seen = random.Random(number), ""
        self.stop.wait(draw.random())
        while not self.stop.wait(1):
            if view := self.clients[number].ask(f"/{self.code}/student?seen={seen}"):
                seen = view["revision"]
            if not draw.randrange(LOOKS_BETWEEN_ACTIONS):
                self.act(number, draw.choice(["try", "hand-in"]), draw.randrange(10**6))

    def lines(self, when: str) -> Iterator[Line]:
        for action, waits in sorted(self.waits.items()):
            figure = f"median {statistics.median(waits):.2f} s, slowest of {len(waits)} {max(waits):.2f} s"
            yield Line(f"`{action}`, {when}", figure, target="under 1 s")
        self.waits.clear()


def frames_line(times: list[float]) -> Line:
    seconds = [sum(start <= at < start + 1 for at in times) for start in times if start + 1 <= times[-1]]
    figure = f"{(len(times) - 1) / (times[-1] - times[0]):.0f} frames/s; {min(seconds)} in the worst second"
    return Line("The projector at 1920×1080, during a generation", figure, target="15 frames/s")


def busy_seconds(server: psutil.Process) -> tuple[float, float]:
    """The processor time of the server, and of the browser. It hardly depends on other load."""
    browser = [each for each in psutil.Process().children(recursive=True) if each != server]
    return sum(server.cpu_times()[:2]), sum(sum(each.cpu_times()[:2]) for each in browser)


def a_class(
    projector: Page, phones: Phones, server: psutil.Process, everyone: Callable[..., Iterator[None]]
) -> Iterator[Line]:
    for client in phones.clients:
        client.ask(f"/{phones.code}/student")
    projector.locator(".compiling:empty").wait_for(state="attached")
    list(everyone(partial(phones.act, action="join")))
    phones.act(0, "try")  # It may have to compile.
    del phones.waits["try"]
    for action in ("try", "hand-in"):
        before = busy_seconds(server)[0]
        list(everyone(partial(phones.act, action=action)))
        used = busy_seconds(server)[0] - before
        yield Line(f"The server's processor time for a `{action}`", f"{1000 * used / PHONES:.0f} ms")
    yield from phones.lines(f"from all {PHONES} phones at the same instant")

    following, began = everyone(phones.follow), time.perf_counter()
    try:
        projector.get_by_role("button", name="Play generation").click()
        projector.locator(".room-leaders").wait_for()
        dealt, before = time.perf_counter() - began, busy_seconds(server)
        times = projector.evaluate(TIME_FRAMES)
        by_server, by_browser = (now - then for now, then in zip(busy_seconds(server), before, strict=True))
    finally:
        phones.stop.set()
    list(following)
    yield from phones.lines("while a generation is dealt, shown and measured")
    yield frames_line(times)
    yield Line("The browser's processor time for a frame", f"{1000 * by_browser / len(times):.0f} ms")
    yield Line("The server's load meanwhile", f"{by_server / (times[-1] - times[0]):.0%} of a core")
    yield Line("From Play to the first frame", f"{dealt:.1f} s")


def measure() -> list[Line]:
    with serving() as server, chromium() as browser, ThreadPoolExecutor(PHONES) as pool:
        context = browser.new_context(base_url=server.url, viewport=PROJECTOR)
        context.set_default_timeout(300_000)
        problems, projector = watch(context, server.url), context.new_page()
        projector.goto("/room")
        projector.get_by_role("button", name="Open a room").click()
        phones = Phones(server.url, projector.locator(".room-code").inner_text())
        process = psutil.Process(server.pid)
        lines = list(a_class(projector, phones, process, lambda work: pool.map(work, range(PHONES))))
        errors = len(problems) + server.log.read_text().count("Traceback")
        return [
            *lines,
            Line("Server memory", f"{process.memory_info().rss / 1e6:.0f} MB"),
            Line("Errors, and failed or outside requests", str(errors), target="0"),
        ]
