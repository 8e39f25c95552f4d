"""Tournaments with real processes. Every entry that misbehaves here is bounded."""

import json
import os
import shutil

import pandas as pd
import pytest

from pokermodel import Policy, match
from pokermodel.analysis import heads_up, solve
from pokermodel.base import limits
from pokermodel.experiments.tournaments import process, running
from pokermodel.experiments.tournaments import records as marks
from pokermodel.experiments.tournaments.records import Terms
from pokermodel.strategies import FOLD, load_plugin
from pokermodel.table.yardstick import Effort
from tests.conftest import ROOT

HEAD = """import os, sys, time
from pokermodel.strategies import *
class MyStrategy(Strategy):
    def act(self, view):
"""
QUICK = ("--hands", 20, "--seed", 1, "--no-exploitability", "--json")
SAMPLE = ROOT / "tests/samples/tournament-folder-v1"


@pytest.fixture(scope="module")
def launchers():
    made = {}
    yield made
    for launcher in made.values():
        process.Launcher.close(launcher)


@pytest.fixture(autouse=True)
def shared_launcher(launchers, monkeypatch):
    """Most of a small tournament's time goes on starting its launcher, so these tournaments share theirs."""

    def launcher(has_flop):
        if (key := (has_flop, process._CAN_FORK)) not in launchers:
            launchers[key] = process.Launcher(has_flop)
            launchers[key].close = lambda: None
        return launchers[key]

    monkeypatch.setattr(running, "Launcher", launcher)


def write(folder, /, **bodies):
    folder.mkdir(exist_ok=True)
    for name, body in bodies.items():
        (folder / f"{name}.py").write_bytes(f"{HEAD}        {body}\n".encode())
    return folder


def entries_of(finished):
    assert finished.code == 0, finished.err
    return {entry["name"]: entry for entry in json.loads(finished.out)["entries"]}


def test_failing_entries_cost_the_others_nothing(cli, tmp_path):
    good = {"raiser": "print('<b>'); return raise_to(10**6)", "folder": "return FOLD"}
    folder = write(tmp_path / "in", **good, silent="pass", broken="return ((")
    entries = entries_of(cli("tournament", folder, "--out", tmp_path / "out", *QUICK))
    assert {name: (entry["status"], entry["bb_per_hand"]) for name, entry in entries.items()} == {
        "raiser": ("ok", 0.75),  # It wins each blind in turn.
        "folder": ("ok", -0.75),
        "silent": ("faulty", None),
        "broken": ("rejected", None),
    }
    pages = {path.stem: path.read_text(encoding="utf-8") for path in tmp_path.glob("out/entries/*")}
    assert "&lt;b&gt;" in pages["raiser"]
    assert "became a raise to 100" in pages["raiser"]
    assert "Wrong answer at line 4, 21 times" in pages["silent"]  # Ten small blinds, and then eleven hands.
    assert "at line 5" in pages["broken"]
    assert pd.read_csv(tmp_path / "out/population.csv")["raiser"].iloc[[0, -1]].round(3).tolist() == [0.5, 1]
    for table in "leaderboard", "payoffs", "population":
        assert json.loads((tmp_path / f"out/{table}.csv.json").read_bytes())["seed"] == 1


def test_each_kind_of_fault_folds_one_hand_and_names_its_line(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ENTRY_SLEEP_SECONDS", limits.Limit(1, ""))
    body = """open("turns", "a").write("x"); turn = os.path.getsize("turns")
        if turn == 1: 1 / 0
        if turn == 2: sys.exit()
        if turn == 3: os._exit(1)
        if turn == 4: time.sleep(20)
        if turn == 5: raise MemoryError
        return CALL"""
    file, page = write(tmp_path, mine=body) / "mine.py", tmp_path / "mine.html"
    finished = cli("check", file, "--bot", "always-call", "--time-limit", 0.5, "--out", page, *QUICK)
    entry = json.loads(finished.out)
    assert (finished.code, entry["status"], entry["faults"], entry["withdrawn"]) == (1, "faulty", 5, False)
    for line, kind in enumerate(["Exception", "Exit", "Crash", "Time", "Memory"], 6):
        assert f"{kind} at line {line}" in page.read_text(encoding="utf-8")
    assert "Hand 4 against always-call (bot)" in page.read_text(encoding="utf-8")


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="Only Linux has it.")
def test_a_match_keeps_to_one_core_and_leaves_its_caller_free(cli, tmp_path):
    cores, body = os.sched_getaffinity(0), "return FOLD if len(os.sched_getaffinity(0)) == 1 else 1 / 0"
    folder = write(tmp_path / "in", ann=body, bo=body)
    finished = cli("tournament", folder, "--out", tmp_path / "out", "--workers", len(cores), *QUICK)
    assert {entry["status"] for entry in entries_of(finished).values()} == {"ok"}
    assert os.sched_getaffinity(0) == cores


def test_the_time_limit_counts_processor_time(cli, tmp_path):
    body = """open("turns", "a").write("x"); turn = os.path.getsize("turns")
        end = time.process_time() + {1: 0.02, 2: 0.1, 3: 20}.get(turn, 0)
        while time.process_time() < end: pass
        if turn == 4: time.sleep(1.2)
        return CALL"""
    file = write(tmp_path, mine=body) / "mine.py"
    report = cli("check", file, "--bot", "always-call", "--time-limit", 0.05, *QUICK[:-1]).out
    assert "with 2 faults" in report
    assert "Hand 2 against" in report
    assert "more than 0.05 s of processor time" in report


def test_check_measures_a_sound_entry_in_its_own_process(cli, tmp_path):
    body = f"assert os.getpid() != {os.getpid()}; return FOLD\n    games = 'kuhn'"
    finished = cli("check", write(tmp_path, mine=body) / "mine.py", "--game", "kuhn", "--hands", 10, "--json")
    assert finished.code == 0, finished.out
    assert json.loads(finished.out)["exploitability"] == pytest.approx(1)  # It always loses its ante.


def test_check_bounds_an_entry_in_four_streets(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(heads_up, "QUICK", (Effort(8, 100, 1e6),) * 2)
    file = write(tmp_path, mine="return FOLD") / "mine.py"
    found = json.loads(
        cli("check", file, "--game", "limit", "--bot", "always-call", "--hands", 10, "--json").out
    )
    assert (found["exploitability"], found["exploitability_stderr"], found["exact"]) == (0.75, 0, False)


def test_a_trained_agent_is_an_entry(cli, tmp_path):
    """It folds if it sees two cards of its own, and so loses each blind in turn."""
    folder = write(tmp_path / "in", raiser="return raise_to(0)")
    (folder / "trained.py").write_text(
        "from pokermodel.envs import as_strategy\nas_strategy(lambda seen, mask: int(seen[:52].sum() != 2))\n"
    )
    checked = cli("check", folder / "trained.py", "--game", "limit", "--bot", "always-raise", *QUICK)
    played = entries_of(cli("tournament", folder, "--game", "limit", "--out", tmp_path / "out", *QUICK))
    for entry in json.loads(checked.out), played["trained"]:
        assert (entry["status"], entry["bb_per_hand"]) == ("ok", -0.75)


def test_an_entry_plays_where_no_process_is_forked(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(process, "_CAN_FORK", False)  # As on macOS and Windows.
    finished = cli("check", write(tmp_path, mine="return FOLD") / "mine.py", "--bot", "always-raise", *QUICK)
    assert finished.code == 0, finished.err
    assert json.loads(finished.out)["bb_per_hand"] == -0.75


def test_a_learner_wins_what_it_would_in_one_process(cli, tmp_path):
    body = """keen = view.equity + self.lean > 0.6 and len(view.moves) < 5
        return raise_to(view.min_raise) if keen else CALL if view.call < view.bankroll / 30 else FOLD
    games = "leduc"
    def prepare(self, rules): self.gains = [0]
    def deal(self, view): self.lean = 0.3 * (self.gains[-1] < 0) - 0.1 * view.seat
    def observe(self, view): self.gains.append(view.players[view.seat].gain)"""
    file = write(tmp_path, mine=body) / "mine.py"
    finished = cli("check", file, "--game", "leduc", "--bot", "always-raise", *QUICK, "--hands", 200)
    seed = Terms(seed=1, hands=200, time_limit=1, settings={}).key("cards", "always-raise (bot)", "mine")
    load_plugin(file)
    alone = match("always-raise", "my-strategy", game="leduc", hands=200, duplicate=False, seed=seed)
    entry, expected = json.loads(finished.out), alone.players.loc["my-strategy"]
    assert (entry["bb_per_hand"], entry["stderr"]) == (expected["bb_per_hand"], expected["stderr"])


def test_views_can_be_kept_and_no_decision_waits_for_the_compiler(cli, tmp_path):
    body = """from pokermodel.strategies.view import _count_holdings, _find_equities
        assert len(_count_holdings.dispatcher.overloads) == len(_find_equities.dispatcher.overloads) == 1
        facts = view.equity, view.strength, view.pot, view.street, view.seat
        assert all((v.equity, v.strength, v.pot, v.street, v.seat) == then for v, then in self.kept)
        assert (draw := view.random()) not in self.draws
        self.kept.append((view, facts)), self.draws.add(draw)
        return CALL
    def prepare(self, rules): self.kept, self.draws = [], set()"""
    file = write(tmp_path, mine=body) / "mine.py"
    finished = cli("check", file, "--game", "no-limit", "--bot", "always-call", *QUICK)
    assert json.loads(finished.out)["status"] == "ok"


def test_a_fault_in_a_helper_names_its_line_too(cli, tmp_path):
    (tmp_path / "odds.py").write_text("def ratio(view):\n    return view.pot / 0\n")
    file = write(tmp_path, mine="import odds; odds.ratio(view)") / "mine.py"
    assert "by zero (odds.py, line 2)" in cli("check", file, "--bot", "always-call", *QUICK[:-1]).out


def test_helpers_are_no_entries_and_an_edit_plays_only_the_matches_that_it_may_change(
    cli, tmp_path, monkeypatch
):
    def scores():
        played.clear()
        entries = entries_of(cli("tournament", folder, "--out", folder / "marks", *QUICK))
        return {name: entry["bb_per_hand"] for name, entry in entries.items()}, len(played)

    played, play = [], running.play_pairing
    monkeypatch.setattr(running, "play_pairing", lambda *given: played.append(1) or play(*given))
    folder = tmp_path
    (write(folder / "ann", ann="return raise_to(10**6)\nimport odds") / "odds.py").write_text("")
    write(folder / "bo", bo="return FOLD")
    write(folder / "di", two=f"return FOLD\n{HEAD.replace('My', 'Other')}        return CALL")
    write(folder / "cy", cy="return int(open('data/.act').read())")
    (folder / "cy/data").mkdir()
    (folder / "cy/data/.act").write_text("1000000")
    first, count = scores()
    assert (first.keys(), first["di"], count) == ({"ann", "bo", "di", "cy"}, None, 3)
    page = (folder / "marks/entries/di.html").read_text("utf-8")
    assert "Several strategies\nIt is unclear whether MyStrategy or OtherStrategy is" in page
    assert scores() == (first, 0)
    (folder / "cy/data/.act").write_text(str(FOLD))
    edited, count = scores()
    assert (edited["ann"], count) == (0.75, 2)


def test_each_student_has_one_row_and_check_tells_the_same(cli, tmp_path):
    folder = write(tmp_path / "in", flat="return FOLD\nopen('chart.csv').read()")
    write(folder / "ann", ann="return CALL\nimport foe", foe="return FOLD")
    (folder / "ann/run.py").write_text("from ann import MyStrategy")
    write(folder / "bo", v1="return CALL", v2="return FOLD")
    spar = "return FOLD\nimport cy, pokermodel\npokermodel.match(cy.MyStrategy, MyStrategy, hands=2)"
    write(folder / "cy", cy="return CALL", spar=spar)
    (write(folder / "di") / "mine.txt").touch()
    (folder / "chart.csv").touch()
    finished = cli("tournament", folder, "--out", tmp_path / "out", *QUICK)
    entries, page = entries_of(finished), (tmp_path / "out/leaderboard.html").read_text("utf-8")
    assert {name: entry["status"] for name, entry in entries.items()} == {
        **dict.fromkeys(["ann", "flat"], "ok"),
        **dict.fromkeys(["bo", "cy", "di", "chart.csv"], "rejected"),
    }
    assert list(json.loads(finished.out)["left_out"]) == ["ann/foe.py", "ann/run.py"]
    for text in "whether bo/v1.py or bo/v2.py is", "It holds mine.txt", "ann/run.py is not an entry":
        assert text in page
    checked = cli("check", folder / "bo", *QUICK)
    assert (checked.code, json.loads(checked.out)["reason"]) == (1, entries["bo"]["reason"])


def test_a_policy_file_is_an_entry_whatever_its_name(cli, tmp_path):
    folder = write(tmp_path / "in")
    for name, game in ("Zoë (1)", "kuhn"), ("rational", "kuhn"), ("other", "preflop"):
        shutil.copy(SAMPLE.parent / f"{game}-v1.policy", folder / f"{name}.policy")
    (folder / "text.policy").write_text("print('never run')")
    terms = ("--game", "kuhn", "--hands", 20, "--json")
    entries = entries_of(cli("tournament", folder, "--out", tmp_path / "out", *terms))
    assert [entries[name]["place"] for name in ("Zoë (1)", "rational")] == [1, 1]
    assert "It plays preflop" in entries["other"]["reason"]
    assert "is not a policy file" in entries["text"]["reason"]
    checked = json.loads(cli("check", folder / "Zoë (1).policy", *terms).out)
    exact = pytest.approx(
        solve("kuhn", strategy=Policy.load(SAMPLE.parent / "kuhn-v1.policy")).exploitability
    )
    assert checked["exploitability"] == entries["rational"]["exploitability"] == exact


def test_extra_matches_settle_places_unless_the_hands_are_given(cli, tmp_path, monkeypatch):
    def run(*more):
        return entries_of(cli("tournament", folder, "--out", tmp_path / "out", *QUICK[2:], *more))

    monkeypatch.setattr(marks, "DEFAULT_HANDS", 20)
    folder = write(
        tmp_path / "in", ann="return CALL", bo="return CALL", cy="return CALL  # As good, but another file."
    )
    given, extended = run("--hands", 20), run()
    assert [entry["matches"] for entry in given.values()] == [2, 2, 2]
    assert extended["cy"]["matches"] > 2
    assert extended["cy"]["stderr"] < given["cy"]["stderr"]
    assert {name: entry["place"] for name, entry in extended.items()} == dict.fromkeys(given, 1)


def test_a_stored_folder_continues_to_the_same_result(cli, tmp_path, monkeypatch):
    folder = write(tmp_path / "in", ann="return CALL if view.random() < 0.8 else FOLD", bo="return CALL")
    out = shutil.copytree(SAMPLE, tmp_path / "out")
    played, play = [], running.play_pairing
    monkeypatch.setattr(running, "play_pairing", lambda *given: played.append(1) or play(*given))
    monkeypatch.setattr(marks, "__version__", "1.1.0")
    lost = min(out.glob("played/*"))
    before = json.loads(lost.read_bytes())
    lost.write_text("{")
    entries_of(cli("tournament", folder, "--out", out, "--bot", "always-raise", "--workers", 1, *QUICK))
    assert (len(played), json.loads(lost.read_bytes())) == (1, before)

    monkeypatch.setattr(marks, "__version__", "9.0.0")  # Its rules may differ, so it counts no old match.
    entries_of(cli("tournament", folder, "--out", out, "--bot", "always-raise", "--workers", 1, *QUICK))
    assert (len(played), json.loads(lost.read_bytes())) == (4, before)

    refused = cli("tournament", folder, "--out", out, "--hands", 30)
    assert (refused.code, "whose hands is 20, not 30" in refused.err) == (2, True)
