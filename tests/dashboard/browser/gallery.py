"""The dashboard with a page of every widget: `python -m tests.dashboard.browser.gallery`."""

import gc
import sys
import time

import altair as alt
import pandas as pd
import solara

from pokermodel import InputError
from pokermodel.base.settings import parse_number
from pokermodel.charts.theme import colour_by_strategy
from pokermodel.cli import main
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.frame import ErrorBoundary
from pokermodel.dashboard.pages import registry
from pokermodel.dashboard.widgets.tab import TABS
from pokermodel.population.start import compile_built_ins

HOSTILE = "<img src=x onerror=alert(1)>{{ 7*7 }}'\"]"
ticks = []


def count_slowly(report):
    for done in range(10_000):
        ticks.append(done)
        report(done, 10_000, done)
        time.sleep(0.01)


def runs_in_memory():
    """Those of one seed, which no other test uses."""
    histories = [each for each in gc.get_objects() if type(each).__name__ == "RunHistory"]
    return sum(history.run.scenario.seed == 987654 for history in histories)


def forget_closed_tabs():
    for name in list(TABS._closed):
        TABS._expire(name)
    gc.collect()  # Forgotten this early, a tab may still have been in use during its own collection.


def bars(height):
    names = ["rational", HOSTILE]
    chart = alt.Chart(pd.DataFrame({"strategy": names, "wins": [height, 5]}), height=160).mark_bar()
    return chart.encode(x="wins:Q", y="strategy:N", color=colour_by_strategy(names), tooltip=["strategy"])


def fail(error):
    raise error


@solara.component
def Broken():
    raise KeyError("a secret")


@solara.component
def Page():
    wins, set_wins, note = ui.use_address(
        "wins", 3, lambda query, _: parse_number(query.get("wins", ""), "wins"), lambda now: {"wins": now}
    )
    letters, set_letters = ui.use_kept("letters", "abc")
    said, say = solara.use_state("")
    broken, set_broken = solara.use_state(False)
    sharing, set_sharing = solara.use_state(False)
    job = ui.use_job("count", settings=wins)

    def count():
        ui.check_fields()
        job.start(count_slowly)

    def reset():
        set_letters("abc")
        ui.clear_fields()

    controls = [
        ui.NumberField("Wins", wins, set_wins, least=0, most=5000, help="How long the first bar is."),
        ui.Slider("Wins, roughly", wins, set_wins, most=10, step=1, help="The same value."),
        ui.Select("Word", said, say, ["fold", HOSTILE], placeholder="Choose"),
        ui.Choice("Action", said, say, {"fold": "Fold", "call": "Call"}),
        ui.Checkbox("Broken", broken, set_broken, help="Draws a widget that fails."),
        ui.Details("More", ui.TextArea("Notes", said, say, rows=3)),
        ui.Details("Range", ui.RangeGrid("Pairs", {"AA": 1, "KK": 0.5}, lambda stroke: say(str(stroke)))),
        ui.Row(
            ui.Button("Count", count, kind="primary", icon="play"),
            ui.Button("Ticks", lambda: say(f"{len(ticks)} ticks at {time.monotonic()}")),
            ui.Button("Runs", lambda: say(f"{runs_in_memory()} runs at {time.monotonic()}")),
            ui.Button("Forget closed tabs", forget_closed_tabs),
            ui.Button("Drop", lambda: set_letters(letters[1:]), aim=letters),
            ui.Button("Reset", lambda: ui.confirm("All is lost.", "Start again", reset)),
            ui.Button("Refuse", lambda: fail(InputError(f"Unknown {HOSTILE}"))),
            ui.Button("Crash", lambda: fail(KeyError("a secret"))),
            ui.Button("Share", lambda: set_sharing(True)),
            ui.Upload("Open", lambda name, content: say(f"{name} has {len(content)} bytes")),
            ui.Download("Save", "said.txt", lambda: said),
            ui.Menu("Say", {"Hello": lambda: say("hello")}),
        ),
    ]
    table = ui.Table(
        ["Name", "Wins"], [["rational", wins], [HOSTILE, 5]], colours={"rational": "blue"}, marked=[1]
    )
    results = [
        note,
        ui.JobStatus(job, "Counting"),
        ui.JobResult(job, ui.Text(f"Letters {letters}."), again=count),
        ui.Panel("Bars", ui.Chart(bars(wins), "Bars", on_click=lambda row: say(f"clicked {row['wins']}"))),
        ui.Panel("Said", ui.tag("output", said), ui.Cards("AsTh9d2c??K"), ui.Prose("**Bold** `code`"), table),
        ErrorBoundary(Broken()) if broken else None,
        ui.Dialog("Share", ui.CopyBox("Link", "/gallery"), on_close=lambda: set_sharing(False))
        if sharing
        else None,
    ]
    return ui.Workbench("Gallery", "Every widget.", controls=controls, results=results)


if __name__ == "__main__":
    sys.modules["pokermodel.dashboard.pages.gallery.page"] = sys.modules[__name__]
    registry.PURPOSES["Test"] = ["Gallery"]
    registry.PAGES.append(registry.PageEntry("Gallery"))
    list(compile_built_ins())  # So no test waits for it, and garbage collection skips what the compiler made.
    main(["serve", "--port", "0", "--no-open"])
