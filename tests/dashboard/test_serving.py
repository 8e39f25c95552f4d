import socket
import threading
import time
from types import SimpleNamespace

from pokermodel.dashboard.server import serving
from pokermodel.dashboard.widgets.jobs import CoreQueue


def test_the_bare_command_serves_on_loopback_whatever_host_is_set(cli, monkeypatch):
    calls = []
    monkeypatch.setenv("HOST", "0.0.0.0")
    monkeypatch.setattr(serving, "serve", lambda host, port, **options: calls.append((host, port)))
    assert cli().code == 0
    assert calls == [("127.0.0.1", 8765)]


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        finished = cli("serve", "--port", port, "--no-open")
    assert finished.code == 2
    assert f"Port {port} is in use. `pokermodel serve --port 0`" in finished.err


def test_a_class_is_given_the_network_address(monkeypatch):
    cards = [
        SimpleNamespace(family=socket.AF_INET, address=address) for address in ("127.0.0.1", "192.0.2.7")
    ]
    monkeypatch.setattr(serving.psutil, "net_if_addrs", lambda: {"any": cards})
    assert serving.addresses("0.0.0.0", 80) == ["http://127.0.0.1:80", "http://192.0.2.7:80"]
    assert serving.addresses("::1", 80) == ["http://[::1]:80"]


def test_jobs_take_turns_and_one_that_never_yields_blocks_nobody():
    turns, order = CoreQueue(1), []

    def work(name):
        for _ in range(5):
            turns.take()
            order.append(name)
            time.sleep(0.01)
        turns.leave()

    turns.take()
    threads = [threading.Thread(target=work, args=[name]) for name in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert "".join(order) in ("ababababab", "bababababa")
