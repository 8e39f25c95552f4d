"""A user's strategies: plain, compiled, in a file, and going wrong."""

import pandas as pd
import pytest

from pokermodel import InputError, PokerAgent, PokerModel, StrategyError, match, simulate
from pokermodel.strategies import (
    CALL,
    FOLD,
    Array,
    Span,
    Strategy,
    Struct,
    array,
    compilable,
    parameter,
    raise_to,
    strategy_class,
)

PLUGIN = """
from pokermodel.strategies import CALL, FOLD, Strategy, parameter

class TightCaller(Strategy):
    "Calls with good hands."
    least: float = parameter(0.6, "The equity that it needs.", minimum=0, maximum=1)

    def act(self, view):
        return CALL if view.equity >= self.least else FOLD
"""


def outcomes(strategy, **settings):
    settings = {"rounds": 30, "seed": 3, "learning": "urn-complete", "runs": 2} | settings
    return simulate(population={strategy: 6, "bluffer": 6}, **settings).drop(columns="strategy")


class Reads(Struct):
    hands: int
    shown: int


def test_a_strategy_with_every_step_plays_the_same_compiled_or_not():
    @compilable
    class Watcher(Strategy):
        nerve: float = parameter(0.5, minimum=0)
        turns: Array[int] = array(4)
        mood: float = 0.0
        memory: Span[Reads]

        def deal(self, view):
            self.mood = view.random()

        def act(self, view):
            self.turns[view.street] += 1
            rival = self.memory[view.players[view.seat - 1].agent]
            if self.turns[view.street] == 1 and view.equity + self.mood / (1 + rival.shown) > self.nerve:
                return raise_to(view.pot * 1.5)
            return CALL

        def observe(self, view):
            if view.first_observer:
                for player in view.players:
                    self.memory[player.agent].hands += 1
                    self.memory[player.agent].shown += player.shown[0] >= 0

    class PlainWatcher(Watcher):
        pass

    table = {"game": "no-limit", "seats": 3}
    pd.testing.assert_frame_equal(
        outcomes(Watcher(nerve=0.7), **table), outcomes(PlainWatcher(nerve=0.7), **table)
    )
    model = PokerModel(population={Watcher: 3, PlainWatcher: 3}, rounds=10, reset_stacks=True, **table)
    model.run_model()
    assert model._run.lineup.memories[Reads]["hands"].tolist() == [10] * 6


def test_a_built_in_and_its_python_twin_give_identical_populations():
    class Twin(strategy_class("forgetful-random")):
        pass

    pd.testing.assert_frame_equal(outcomes("forgetful-random"), outcomes(Twin))


def test_a_poker_agent_subclass_plays_keeps_its_own_state_and_can_be_learned():
    class Caller(PokerAgent):
        def __init__(self, model):
            super().__init__(model)
            self.turns = self.rounds = 0

        def act(self, view):
            self.turns += 1
            return CALL

        def step(self):
            self.rounds += 1

    pd.testing.assert_frame_equal(
        outcomes(Caller, on_broke="replace"), outcomes("always-call", on_broke="replace")
    )
    model = PokerModel(
        population={Caller: 2, "bluffer": 2}, learning="urn-complete", rounds=9, reset_stacks=True
    )
    model.run_model()
    assert len(model.agents) == 4
    assert [(agent.rounds, agent.turns > 0) for agent in model.agents_by_type[Caller]] == [(9, True)] * 2


@pytest.mark.parametrize("mark", [compilable, lambda kind: kind], ids=["compiled", "plain"])
@pytest.mark.parametrize("workers", [1, 2])
def test_an_exception_is_reported_with_the_strategys_name(quick_workers, mark, workers):
    @mark
    class Clumsy(Strategy):
        def act(self, view):
            return view.board[7]

    with pytest.raises(StrategyError, match="The strategy clumsy failed: IndexError"):
        outcomes(Clumsy, workers=workers)


def test_a_failure_gives_its_line_and_the_model_will_not_go_on():
    class Divider(Strategy):
        def act(self, view):
            return 1 // 0

    model = PokerModel(population={Divider: 2})
    with pytest.raises(StrategyError, match=r"ZeroDivisionError.*test_own_strategies.py, line \d+"):
        model.step()
    with pytest.raises(StrategyError, match="stopped in the middle of round 1"):
        model.step()


@pytest.mark.parametrize("answer", [None, "fold", 2.5, True])
def test_an_answer_that_is_no_action_is_named(answer):
    class Vague(Strategy):
        def act(self, view):
            return answer

    with pytest.raises(StrategyError, match=f"vague answered {answer!r}"):
        outcomes(Vague)


def test_ctrl_c_in_a_strategy_is_not_swallowed():
    class Interrupted(Strategy):
        def act(self, view):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outcomes(Interrupted)


def test_writing_to_the_view_changes_nothing_and_does_not_compile():
    class Cheat(Strategy):
        def act(self, view):
            view.players[view.seat].stack = 10**6
            return FOLD

    pd.testing.assert_frame_equal(outcomes(Cheat), outcomes("always-fold"))
    with pytest.raises(
        StrategyError, match=r"cheat cannot be compiled: Player.stack cannot be changed.*\n.*@compilable"
    ):
        outcomes(compilable(Cheat))


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(InputError, match="'rational' is a built-in strategy"):
        type("Rational", (Strategy,), {"act": lambda self, view: CALL})


def test_a_plugin_appears_in_list_and_run(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text(PLUGIN, encoding="utf-16")
    assert "tight-caller" not in cli("list").out
    assert "Calls with good hands." in cli("list", "--plugin", file).out
    done = cli(
        "run",
        "--population",
        "Tight_Caller(least=0.7)=2,rational=2",
        "--plugin",
        file,
        "--rounds",
        5,
        "--workers",
        1,
    )
    assert done.code == 0 and "tight-caller(least=0.7)" in done.out


@pytest.mark.parametrize(
    ("text", "message"), [("x = 1", "defines no strategy"), ("\nnope", "line 2: NameError")]
)
def test_a_bad_plugin_is_named(cli, tmp_path, text, message):
    (file := tmp_path / "mine.py").write_text(text)
    done = cli("list", "--plugin", file)
    assert done.code == 2 and "mine.py" in done.err and message in done.err


def test_an_installed_package_adds_strategies_through_its_entry_point(cli, tmp_path, monkeypatch):
    from pokermodel.strategies.registry import import_installed

    (tmp_path / "tight_package.py").write_text(PLUGIN)
    (info := tmp_path / "tight_package-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: tight-package\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[pokermodel.strategies]\ntight = tight_package\nbroken = no_such_module\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import_installed.cache_clear()
    done = cli("list")
    assert "tight-caller" in done.out and "Skipped the strategies in no_such_module" in done.err


def test_the_bankroll_includes_what_the_buy_in_keeps_off_the_table():
    reserves = set()

    class Banker(Strategy):
        def act(self, view):
            reserves.add(view.bankroll - view.stack)
            return FOLD

    match(Banker, Banker, hands=2)
    PokerModel(population={Banker: 2}).step()
    assert reserves == {1000 - 100}


def test_a_compile_error_does_not_point_into_the_compiler():
    @compilable
    class Halves(Strategy):
        counts: Array[int] = array(4)

        def act(self, view):
            self.counts[0] = view.equity
            return CALL

    with pytest.raises(StrategyError, match="cannot store a float") as caught:
        match(Halves, "always-call", hands=2)
    assert "jit.py" not in str(caught.value)
