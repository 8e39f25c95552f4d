import threading
from concurrent.futures import ThreadPoolExecutor

from pokermodel.dashboard.widgets.tab import TabStore, Watched

PLENTY = 2**60


def test_a_reload_takes_the_tab_over_whichever_message_comes_first():
    tabs = TabStore(most_closed=1, seconds=60, most_bytes=PLENTY)
    tab = tabs.open("ann", "first")
    assert tabs.open("ann", "second") is tab
    tabs.close("ann", "first")
    assert tab.connection == "second"
    tabs.close("ann", "second")
    assert tabs.open("ann", "third") is tab
    assert tabs.open("bob", "fourth") is not tab


def test_only_the_last_closed_tabs_are_kept():
    tabs = TabStore(most_closed=2, seconds=60, most_bytes=PLENTY)
    first = {name: tabs.open(name, name) for name in "abcd"}
    for name in "abc":
        tabs.close(name, name)
    assert [tabs.open(name, "again") is first[name] for name in "abcd"] == [False, True, True, True]


def test_a_server_short_of_memory_keeps_only_the_last_closed_tab():
    tabs = TabStore(most_closed=30, seconds=60, most_bytes=2**20)
    first = {name: tabs.open(name, name) for name in "abc"}
    for name in first:
        tabs.close(name, name)
    assert [tabs.open(name, "again") is first[name] for name in "abc"] == [False, False, True]


def test_a_closed_tab_leaves_and_is_forgotten_in_time():
    tabs, left, forgotten = TabStore(most_closed=2, seconds=0.01, most_bytes=PLENTY), [], threading.Event()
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
