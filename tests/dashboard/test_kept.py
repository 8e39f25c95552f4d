import threading

from pokermodel.dashboard.widgets.kept import Tabs


def test_a_reload_stops_the_old_page_s_work_whichever_message_comes_first():
    tabs, stops = Tabs(most_closed=1, seconds=60), []
    tab = tabs.open("ann", "first")
    tab.on_close.append(lambda: stops.append(1))
    assert tabs.open("ann", "second") is tab
    tabs.close("ann", "first")
    assert (stops, tab.connection) == ([1], "second")
    assert tabs.open("bob", "third") is not tab


def test_only_the_last_closed_tabs_are_kept():
    tabs = Tabs(most_closed=2, seconds=60)
    first = {name: tabs.open(name, name) for name in "abcd"}
    for name in "abc":
        tabs.close(name, name)
    assert [tabs.open(name, "again") is first[name] for name in "abcd"] == [False, True, True, True]


def test_a_closed_tab_is_forgotten_in_time():
    tabs, before = Tabs(most_closed=2, seconds=0.01), set(threading.enumerate())
    tab = tabs.open("ann", "first")
    tabs.close("ann", "first")
    for timer in set(threading.enumerate()) - before:
        timer.join(30)
    assert tabs.open("ann", "second") is not tab
