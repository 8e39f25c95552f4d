"""Commands survive a strategy that exits, prints or never returns, and an output with no room."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

PLUGIN = """
import sys, threading, time
from numba import njit
from pokermodel.strategies import *
from pokermodel._compile.stopping import at_work
print("loading")

class Exits(Strategy):
    games = ("preflop", "kuhn")
    def act(self, view):
        sys.exit()

class ExitsEarly(Exits):
    def prepare(self, rules):
        sys.exit(0)

class Prints(Strategy):
    def act(self, view):
        print("thinking")
        return CALL

def double_up(bet, pot):
    while bet < pot:
        bet *= 2
    return bet

out_of_reach = njit(double_up)

@compilable
class Spins(Strategy):
    def act(self, view):
        return raise_to(double_up(0, view.pot))

@compilable
class Deaf(Strategy):
    def act(self, view):
        return raise_to(out_of_reach(0, view.pot))

def announce():
    while not (first := at_work()) or time.sleep(0.3) or at_work() != first:
        time.sleep(0.05)
    print("playing", flush=True)

if "--seed=7" in sys.argv:
    threading.Thread(target=announce, daemon=True).start()
"""
COMMAND = [sys.executable, "-m", "pokermodel"]


@pytest.fixture
def plugin(tmp_path):
    (file := tmp_path / "slips.py").write_text(PLUGIN)
    return file


@pytest.mark.parametrize(
    "command", ["match exits rational", "match exits-early rational", "solve kuhn --strategy exits"]
)
def test_exit_is_a_fault_and_its_folder_is_not_named(cli, plugin, command):
    done = cli(*command.split(), "--plugin", plugin)
    assert done.code == 1 and "failed: It called exit(" in done.err and "(slips.py, line" in done.err


def test_a_plugin_that_exits_is_refused(cli, tmp_path):
    (file := tmp_path / "script.py").write_text("raise SystemExit")
    done = cli("list", "--plugin", file)
    assert done.code == 2 and "line 1: It called exit()" in done.err


def test_printing_does_not_spoil_json(cli, plugin):
    done = cli("match", "prints", "rational", "--plugin", plugin, "--hands", 2, "--json")
    assert json.loads(done.out)["hands"] == 2
    assert "loading" in done.err and "thinking" in done.err
    assert "thinking" in cli("match", "prints", "rational", "--hands", 2).out


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
@pytest.mark.parametrize("name", ["spins", "deaf"])
def test_ctrl_c_ends_a_loop_and_names_the_strategy(plugin, name):
    with subprocess.Popen(
        [*COMMAND, "match", name, "rational", "--plugin", plugin, "--seed=7"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "playing\n" in iter(process.stdout.readline, "")
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
            assert process.stderr.read() == f"Stopped. At work: the strategy {name}.\n"
        finally:
            process.kill()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
def test_a_full_output_gives_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: Cannot write the output: No space left on device.\n")


def test_a_file_that_an_installed_plugin_leaves_open_is_flushed(tmp_path):
    (tmp_path / "diary.py").write_text("LOG = open('log.txt', 'w')\ndef note(): LOG.write('kept')\nnote()\n")
    (info := tmp_path / "diary-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: diary\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pokermodel.strategies]\ndiary = diary\n")
    subprocess.run(
        [sys.executable, "-m", "pokermodel", "list"], cwd=tmp_path, capture_output=True, check=True
    )
    assert (tmp_path / "log.txt").read_text() == "kept"
