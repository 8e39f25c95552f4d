"""Bots outside a match: in a set position with a memory, or watching fixed opponents."""

from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.strategies import CALL, FOLD
from pokermodel.strategies.players import Prototype
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import memory_record
from tests.players import player_of

TO_FLOP = (CALL, CALL)


def bot(strategy, memory=None):
    """The strategy as plain Python at the start of a hand, knowing nothing of nine agents."""
    strategy = parse_strategy(strategy)
    return Prototype(strategy, {"memory": memory or (memory_record(type(strategy)) * 9)()}).new_player()


def memory_after(*strategies, hands, **settings):
    """What the first strategy has learned of every player in a match."""
    dealer = Dealer(
        plan_match(strategies, {"game": "limit", "seed": 3, **settings}, hands=hands, duplicate=False)
    )
    dealer.play(0)
    memory = player_of(dealer.lineups[0]).memory
    return type(memory).from_buffer_copy(memory)


def word(action):
    return {FOLD: "fold", CALL: "call"}.get(action, "raise")
