import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from pokermodel.dashboard.widgets.tab import TabStore, Watched

MB = 2**20


def test_a_reload_takes_the_tab_over_whichever_message_comes_first():
    tabs = TabStore(most_closed=1, seconds=60, most_bytes=MB)
    tab = tabs.open("ann", "first")
    assert tabs.open("ann", "second") is tab
    tabs.close("ann", "first")
    assert tab.connection == "second"
    tabs.close("ann", "second")
    assert tabs.open("ann", "third") is tab
    assert tabs.open("bob", "fourth") is not tab


def test_only_the_last_closed_tabs_are_kept():
    tabs = TabStore(most_closed=2, seconds=60, most_bytes=MB)
    first = {name: tabs.open(name, name) for name in "abcd"}
    for name in "abc":
        tabs.close(name, name)
    assert [tabs.open(name, "again") is first[name] for name in "abcd"] == [False, True, True, True]


@pytest.mark.parametrize(
    "work", [np.ones(MB // 8)[:1], pd.DataFrame(np.ones(MB // 8)), "x" * MB], ids=["view", "frame", "text"]
)
def test_closed_tabs_hold_only_so_many_bytes(work, monkeypatch):
    monkeypatch.setattr("pokermodel.dashboard.widgets.tab._SECONDS_TO_RELOAD", 0)
    tabs, forgotten = TabStore(most_closed=30, seconds=60, most_bytes=2.5 * MB), threading.Event()
    first = {name: tabs.open(name, name) for name in "abc"}
    first["a"].on_forget.append(forgotten.set)
    for name, tab in first.items():
        tab.values["job"] = lambda: work
        tabs.close(name, name)
    assert forgotten.wait(30)
    assert first["a"].nbytes == pytest.approx(MB, rel=0.1)
    assert [tabs.open(name, "again") is first[name] for name in "abc"] == [False, True, True]


def test_a_closed_tab_leaves_and_is_forgotten_in_time():
    tabs, left, forgotten = TabStore(most_closed=2, seconds=0.01, most_bytes=MB), [], threading.Event()
    tab = tabs.open("ann", "first")
    tab.on_leave.append(lambda: left.append(1))
    tab.on_forget.append(forgotten.set)
    tabs.close("ann", "first")
    assert forgotten.wait(30)
    assert len(left) == 1
    assert tabs.open("ann", "second") is not tab


def test_a_job_whose_tab_has_closed_can_still_keep_its_result():
    watched = Watched(0)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(watched.set, 7).result()
    assert watched.value == 7
