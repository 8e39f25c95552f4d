"""The main page in Chromium: frames a second early and late, browser memory, and a class of 30 tabs.

The server and every tab share this machine, on loopback.
"""

import re
import time
from typing import NamedTuple

import psutil

from benchmarks.helpers.timing import Line
from tests.dashboard.browser.driving import SCREEN, chromium, serving, watch

SECONDS = 8
TABS = 30
# Agents buy back in, so that round 10,000 is as busy as round 1.
ENDLESS = "/?seed=1&on_broke=rebuy&learning=urn-incomplete&rounds=1000000"
LATTICE = f"{ENDLESS}&population=rational=5000,bluffer=5000&seating=lattice"
NOTCHES = {15: "4", 30: "5", 2000: "9"}  # Of the speed control, by rounds a second.

COUNT_FRAMES = """() => {
    const write = pm.LiveView.prototype.write;
    window.drawn = 0;
    pm.LiveView.prototype.write = function (frame) { drawn += 1; write.call(this, frame); };
}"""
# Chromium gives a tab that is behind another about one animation frame a second.
AS_IF_IN_FRONT = "() => { window.requestAnimationFrame = (then) => setTimeout(then, 16); }"
# In a real class each laptop does its own drawing, so this leaves the machine to the server.
SKIP_DRAWING = "() => { pm.Plot.prototype.show = pm.AgentMap.prototype.draw = () => {}; }"


class Pace(NamedTuple):
    frames: float  # A second, in the slowest tab.
    server: float  # Milliseconds of processor time a frame.

    def __str__(self) -> str:
        return f"{self.frames:.1f} frames/s; {self.server:.1f} ms of the server a frame"


def open_tab(context, address):
    page = context.new_page()
    page.goto(address)
    page.get_by_text("alive").wait_for()
    page.locator(".compiling:empty").wait_for(state="attached")
    page.evaluate(COUNT_FRAMES)
    return page


def play(page, speed):
    page.get_by_label("Speed").fill(NOTCHES[speed])
    page.get_by_role("button", name="Play").dispatch_event("click")


def pace(pages, server):
    def counts():
        return [page.evaluate("[drawn, performance.now() / 1000]") for page in pages]

    before, used = counts(), sum(server.cpu_times()[:2])
    pages[0].wait_for_timeout(1000 * SECONDS)
    after, used = counts(), sum(server.cpu_times()[:2]) - used
    spans = [(end[0] - start[0], end[1] - start[1]) for start, end in zip(before, after, strict=True)]
    frames = sum(drawn for drawn, _ in spans)
    return Pace(min(drawn / seconds for drawn, seconds in spans), 1000 * used / max(frames, 1))


def heap(page):
    devtools = page.context.new_cdp_session(page)
    devtools.send("HeapProfiler.collectGarbage")
    return f"{devtools.send('Runtime.getHeapUsage')['usedSize'] / 1e6:.1f} MB"


def megabytes(server):
    return f"{server.memory_info().rss / 1e6:.0f} MB"


def one_tab(context, server):
    page = open_tab(context, ENDLESS)
    play(page, 30)
    yield Line("From round 0, at 30 rounds/s", str(pace([page], server)), target="15 frames/s")
    heaps = [heap(page)]
    play(page, 2000)
    page.get_by_text(re.compile(r"Round \d{2},\d{3}")).wait_for()
    play(page, 30)
    yield Line("From round 10,000", str(pace([page], server)), target="15 frames/s")
    heaps.append(heap(page))
    for _ in range(3):
        page.wait_for_timeout(3000 * SECONDS)
        heaps.append(heap(page))
    what = f"Browser's script memory: early, at round 10,000, and then every {3 * SECONDS} s"
    yield Line(what, ", ".join(heaps), target="level")
    page.close(run_before_unload=True)

    page = open_tab(context, LATTICE)
    play(page, 30)
    yield Line("A 100×100 lattice", str(pace([page], server)))
    page.close(run_before_unload=True)


def a_class(context, server):
    memory = [megabytes(server)]
    pages = [open_tab(context, ENDLESS) for _ in range(TABS)]
    for page in pages:
        page.evaluate("() => { window.drawing = [pm.Plot.prototype.show, pm.AgentMap.prototype.draw]; }")
        page.evaluate(SKIP_DRAWING)
        page.evaluate(AS_IF_IN_FRONT)
    for page in pages:
        play(page, 15)
    yield Line(f"{TABS} tabs at 15 rounds/s, not drawing: the slowest", str(pace(pages, server)))
    for page in pages:
        page.evaluate("() => { [pm.Plot.prototype.show, pm.AgentMap.prototype.draw] = drawing; }")
    yield Line(f"{TABS} tabs, all drawn on this machine: the slowest", str(pace(pages, server)))
    memory.append(megabytes(server))
    for page in pages:
        page.close()
    time.sleep(1)
    server.cpu_percent()
    time.sleep(2)
    yield Line(f"Server memory with no tab, and with {TABS}", ", ".join(memory))
    yield Line("Server load 1 to 3 s after they close", f"{server.cpu_percent():.0f}% of a core")


def measure() -> list[Line]:
    with serving() as server, chromium() as browser:
        context = browser.new_context(base_url=server.url, viewport=SCREEN)
        context.set_default_timeout(300_000)
        problems, process = watch(context, server.url), psutil.Process(server.pid)
        lines = [*one_tab(context, process), *a_class(context, process)]
        errors = len(problems) + server.log.read_text().count("Traceback")
        return [*lines, Line("Errors, and failed or outside requests", str(errors), target="0")]
