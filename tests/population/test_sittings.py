"""Tables that last, against closed forms and against the records of their own hands."""

from collections import Counter
from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.stats import binomtest

from pokermodel import InputError, PokerModel, Scenario, round_records, simulate
from pokermodel.game.rules import GAMES
from pokermodel.strategies import CALL, Strategy

FREEZE_OUT = Scenario(table_hands="freeze-out", reset_stacks=True, learning="none", seed=1)


def stepped(scenario, **changes):
    model = PokerModel(scenario, **changes)
    model.step()
    return model


def totals(scenario, **changes):
    frame = simulate(scenario, every=10**6, profit=True, **changes)
    return frame[frame["round"] == frame["round"].max()].set_index("strategy")


def chance_to_win(population):
    """Of the first strategy, heads-up."""
    return totals(FREEZE_OUT, population=population, buy_in_bb=10, rounds=40_000)["place_1"].iloc[0] / 40_000


def test_copies_of_one_strategy_take_each_place_equally_often_even_when_they_go_out_together():
    population = {f"always-raise as {name}": 1 for name in "abcd"}
    last = totals(FREEZE_OUT, population=population, seats=4, game="limit", buy_in_bb=8, rounds=8000)
    places = last[[f"place_{place}" for place in (1, 2, 3, 4)]].to_numpy()
    assert places.sum(axis=0) == pytest.approx([8000] * 4)
    assert places == pytest.approx(2000, abs=140)


def test_a_caller_wins_in_proportion_to_its_chips():
    population, won = "always-call=4000", Counter()
    model = PokerModel(population=population, table_hands=10**6, buy_in_bb=None, learning="none", seed=1)
    for agent in model.agents:
        agent.stack = 7 if agent.unique_id % 2 else 21
    model.step()
    for table in model.scheduler.tables:
        assert sorted(agent.stack for agent in table) == [0, sum(agent.previous_stack for agent in table)]
        if table[0].previous_stack != table[1].previous_stack:
            won.update(agent.previous_stack for agent in table if agent.alive)
    assert binomtest(won[7], won.total(), 7 / 28).pvalue > 0.01


def test_copying_the_winner_follows_its_closed_forms():
    pair = "rational={}, always-call={}"
    p, copying = chance_to_win(pair.format(1, 1)), FREEZE_OUT.replace(learning="copy-winner", buy_in_bb=10)
    assert p > 0.52
    share = totals(copying, population=pair.format(30_000, 70_000), rounds=1)["share"].iloc[0]
    assert share - 0.3 == pytest.approx(0.3 * 0.7 * (2 * p - 1), abs=0.005)
    ends = totals(copying, population=pair.format(2, 6), rounds=80, runs=1000)["share"]["rational"]
    r = (1 - p) / p
    assert ends.mean() == pytest.approx((1 - r**2) / (1 - r**8), abs=0.045)


def test_a_loser_copies_the_winners_values_even_if_it_must_buy_in_again():
    whole = {"reset_stacks": False, "on_broke": "rebuy", "stack": 20, "learning": "copy-winner"}
    model = PokerModel(
        FREEZE_OUT, population="bluffer=10", evolve="bluffer.probability", evolve_rate=0, **whole
    )
    for agent in model.agents:
        agent.parameters["probability"] = agent.unique_id / 10
    model.step()
    for table in model.scheduler.tables:
        winner = max(table, key=lambda agent: agent.gain)
        assert [agent.parameters["probability"] for agent in table] == [winner.unique_id / 10] * 2


@pytest.mark.parametrize("game", ["preflop", "limit", "push-fold", "kuhn", "leduc"])
def test_a_freeze_out_ends_between_players_who_always_fold(game):
    for blinds in [{}, {"small_blind": 0}][: 1 + GAMES[game].holdem]:
        model = stepped(FREEZE_OUT, population="always-fold=2", game=game, stack=50, **blinds)
        assert sorted(model.agents.get("gain")) == [-50, 50]


@st.composite
def sittings(draw):
    game = draw(st.sampled_from([name for name in GAMES if GAMES[name].built_in]))
    seats, hands = draw(st.integers(2, GAMES[game].most_seats)), draw(st.sampled_from([7, "freeze-out"]))
    given = {"prizes": "70/30", "level_hands": 3} if hands == "freeze-out" else {}
    return Scenario(
        population={"always-call": draw(st.integers(1, 6)), "wheel-spin-random": 5},
        game=game,
        seats=seats,
        table_hands=hands,
        stack=draw(st.sampled_from([9, 40])),
        buy_in_bb=15,
        seating=draw(st.sampled_from(["random", "stakes", "small-world"])),
        rake=draw(st.sampled_from([0, 0.1])),
        learning="copy-winner",
        on_broke="rebuy",
        rounds=3,
        seed=draw(st.integers(0, 99)),
        **given,
    )


@settings(max_examples=25)
@given(sittings())
def test_the_records_of_a_sitting_follow_its_rules(scenario):
    model, freezes_out = stepped(scenario), scenario.table_hands == "freeze-out"
    raked = model.ledger["raked"]
    model.step()
    tables = {agent._index: table for table in model.scheduler.tables for agent in table}
    for table, group in groupby(round_records(model), lambda hand: tables[hand.players[0].agent]):
        hands, order = list(group), [agent._index for agent in table]
        brought = {player.agent: player.stack for player in hands[0].players}
        chips, went_out = dict(brought), {}
        for number, hand in enumerate(hands):
            assert [(p.agent, p.stack) for p in hand.players] == [(a, chips[a]) for a in order if chips[a]]
            assert hand.rules.big_blind == hands[0].rules.big_blind * 2 ** (number // 3 * freezes_out) or (
                hand.rules.ante >= sum(chips.values())
            )
            for player in hand.players:
                chips[player.agent] += player.gain
                went_out[player.agent] = (number, chips[player.agent] > 0, player.stack)
            cut = next((at for at, p in enumerate(hand.players) if chips[p.agent]), 0) + 1
            order = [p.agent for p in hand.players[cut:] + hand.players[:cut]]
        assert sum(map(bool, chips.values())) < 2 or len(hands) == scenario.table_hands
        gains = {agent._index: agent.gain for agent in table}
        raked -= sum(gains.values())
        if not freezes_out:
            assert gains == {agent: chips[agent] - brought[agent] for agent in gains}
            continue
        (buy_in,), pool = set(brought.values()), sum(gains.values()) + sum(brought.values())
        assert abs(pool - (1 - scenario.rake) * buy_in * len(table)) < 1
        first, second = sorted(went_out.values(), reverse=True)[:2]
        seconds = [agent for agent in gains if went_out[agent] == second]
        for agent in gains:
            prize = 3 * pool // (10 * len(seconds)) if agent in seconds else 0
            assert went_out[agent] == first or gains[agent] == prize - buy_in
    assert model.ledger["raked"] == raked


def test_a_sitting_is_the_same_uncompiled():
    scenario = FREEZE_OUT.replace(seats=3, prizes="60/40", rake=0.05, buy_in_bb=6, level_hands=2, rounds=2)
    scenario = scenario.replace(population="rational=4, bluffer=4", learning="copy-winner")
    assert_frame_equal(simulate(scenario), simulate(scenario, compiled=False))


def test_a_users_strategy_is_prepared_for_each_level():
    seen = []

    class _Noting(Strategy):
        def prepare(self, rules):
            self.big_blind = rules.big_blind

        def act(self, view):
            seen.append((self.big_blind, view.rules.big_blind))
            return CALL

    PokerModel(FREEZE_OUT, population={_Noting: 4}, level_hands=2, rounds=2).run_model()
    assert all(noted == real for noted, real in seen)
    assert {2, 4, 8} <= {real for _, real in seen}
    assert any(later < earlier for (earlier, _), (later, _) in pairwise(seen))


@pytest.mark.parametrize(
    "prizes", ["50/30/20", [0.5, 0.3, 0.2], "50%, 30 %, 20%", " 50 30 20%", (50, 30, 20)]
)
def test_prizes_are_read_as_people_write_them(prizes):
    assert Scenario(table_hands="Freeze out", seats=3, prizes=prizes).prizes == "50/30/20"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"prizes": "60/30"}, "60/30 makes 90"),
        ({"prizes": "50/30/20"}, "3 prizes for 2 seats"),
        ({"prizes": "30/70"}, "cannot rise"),
        ({"prizes": "110/-10"}, "at least 0"),
        pytest.param({"prizes": 10**5000}, "not a huge number", id="huge"),
        ({"prizes": "100", "table_hands": 5}, "are for a freeze-out"),
        ({"table_hands": 0}, "at least 1, not 0. It may also be freeze-out"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        FREEZE_OUT.replace(**changes)
