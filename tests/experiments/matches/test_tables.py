"""Hands of a round, a person's sitting, and the scenes that the table page draws."""

import json
from dataclasses import replace

import pytest

from pokermodel import InputError, PokerModel, StrategyError, match, read_hands, round_records, write_hands
from pokermodel.dashboard.pages.table.scene import scene
from pokermodel.experiments.matches.human_game import PERSON, HumanGame
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.rules import GAMES
from pokermodel.strategies import Strategy


def sitting(*bots, **settings):
    return HumanGame(plan_match(["always-call", *bots], settings))


def test_any_round_of_a_model_can_be_written(tmp_path):
    model = PokerModel(population={"rational": 3, "bluffer": 3}, game="limit", seats=3, seed=1)
    with pytest.raises(InputError, match="no round yet"):
        round_records(model)
    model.step()
    stacks = [agent.stack for agent in model.agents]
    model.step()
    write_hands(tmp_path / "round.phhs", round_records(model, 1))
    gains = {p.agent: p.gain for hand in read_hands(tmp_path / "round.phhs") for p in hand.players}
    assert [1000 + gains[agent] for agent in range(6)] == stacks
    next(iter(model.agents)).stack += 1
    with pytest.raises(InputError, match="does not repeat"):
        round_records(model)


@pytest.mark.parametrize("game", GAMES)
def test_a_person_plays_every_game_from_both_seats(game):
    table = sitting("always-raise", game=game)
    for _ in range(4):
        table.deal()
        while turn := table.turn:
            before = table.hand.decisions
            table.act(CALL if turn.can_call else turn.max_raise)
            assert table.hand.decisions[: len(before)] == before
    assert [hand.players[0].agent for hand in table.finished] == [1, 0, 1, 0]
    assert table.totals[-1][PERSON] == sum(p.gain for h in table.finished for p in h.players if not p.agent)


def test_a_bot_meets_each_turn_once():
    steps = []

    class Diarist(Strategy):
        def deal(self, view):
            steps.append("deal")

        def act(self, view):
            steps.append(view.street)
            return CALL

        def observe(self, view):
            steps.append("observe")

    table = sitting(Diarist, game="limit")
    for _ in range(2):
        table.deal()
        while table.turn:
            table.act(CALL)
    assert steps == ["deal", 0, 1, 2, 3, "observe"] * 2
    assert [len(hand.decisions) for hand in table.finished] == [8, 8]


def test_a_hand_in_which_a_bot_failed_does_not_go_on():
    class SoreWinner(Strategy):
        def act(self, view):
            return CALL

        def observe(self, view):
            raise ValueError

    table = sitting(SoreWinner)
    with pytest.raises(StrategyError, match="sore-winner"):
        table.act(FOLD)
    with pytest.raises(InputError, match="Start a new game"):
        table.act(FOLD)


def test_illegal_actions_change_nothing():
    table = sitting("always-call", game="no-limit")
    turn = table.turn
    assert (turn.call, turn.min_raise, turn.max_raise) == (1, 4, 100)
    for amount in (3, 101):
        with pytest.raises(InputError, match="not allowed"):
            table.act(amount)
    table.deal()
    assert (table.turn, table.number) == (turn, 1)
    table.act(FOLD)
    with pytest.raises(InputError, match="not allowed"):
        table.act(CALL)
    with pytest.raises(InputError, match="not allowed"):
        sitting("always-call", game="push-fold").act(CALL)


def test_the_shown_seed_does_not_deal_a_persons_cards():
    deals = {sitting("rational", "bluffer", seed=1).hand.players for _ in range(3)}
    assert len(deals) == 3


def test_an_unfinished_scene_does_not_depend_on_the_bots_cards():
    table = sitting("always-raise", "always-call", game="limit")
    table.act(CALL)
    hand = table.hand
    other = replace(
        hand,
        players=tuple(p if p.agent == PERSON else replace(p, cards=(0, 1)) for p in hand.players),
        decisions=tuple(
            replace(d, equity=1, explanation=d.explanation._replace(text="x")) for d in hand.decisions
        ),
    )
    seen, again = (scene(each, table.names, person=PERSON, finished=False) for each in (hand, other))
    assert seen == again and json.dumps(seen).count("??") == 4


@pytest.mark.parametrize("game", ["preflop", "no-limit", "kuhn"])
def test_every_frame_holds_all_the_chips(game):
    players = ["always-call", "always-raise"] if game == "kuhn" else ["rational", "bluffer", "always-call"]
    for hand in match(players, game=game, ante=1, hands=12, seed=1).records():
        frames = scene(hand)["frames"]
        for frame in frames:
            chips = sum(int(seat["stack"]) for seat in frame["seats"]) + int(frame["pot"] or 0)
            assert chips == sum(player.stack for player in hand.players)
        assert [int(seat["stack"]) for seat in frames[-1]["seats"]] == list(hand.stacks)
        assert sum("why" in frame for frame in frames) == len(hand.decisions)
