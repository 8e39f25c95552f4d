"""Finding a strategy's exact policy in a Kuhn game, by asking it in every situation."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.rules import Rules
from pokermodel.solving.betting_tree import (
    Turn,
    kuhn_betting,
    kuhn_game,
    kuhn_rules,
    move_name,
    play_from_start,
    turns,
)
from pokermodel.solving.kuhn import Policy, plain_chances
from pokermodel.strategies.failures import as_action, failure
from pokermodel.strategies.fields import fresh_copy, memory_record
from pokermodel.strategies.registry import check_plays, parse_strategy
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.lineup import Lineup
from pokermodel.table.probes.draws import outcomes

_INSTEAD = "Measure it in a match instead."


def kuhn_policy(strategy: object, game: str, deck: int) -> Policy:
    """The chances of a strategy that keeps no memory, and takes its chances from `view.random()`."""
    rules, given = kuhn_rules(game, deck), parse_strategy(strategy)
    check_plays(given, game := kuhn_game(rules), 2)
    if memory_record(type(given)):
        raise InputError(f"{given!r} remembers its opponents, so it has no fixed way to play. {_INSTEAD}")
    (prepared,) = Lineup([given], rules, 2, compiled=False).strategies
    situations = [(card, turn) for turn in turns(kuhn_betting(game)) for card in range(deck)]
    first, second = (
        {(c, t.history): _chances(prepared, rules, c, t) for c, t in situations} for _ in range(2)
    )
    if first != second:
        raise InputError(f"{given!r} has a source of chance other than view.random(). {_INSTEAD}")
    return Policy(game, deck, first)


def _chances(strategy: Strategy, rules: Rules, card: int, turn: Turn) -> dict[str, Fraction]:
    weights: Counter[Any] = Counter()
    try:
        for move, chance in outcomes(partial(_move, strategy, rules, card, turn)):
            weights[move] += chance  # type: ignore[assignment]
    except (TypeError, InputError) as error:
        raise InputError(
            f"Cannot follow the chances of {strategy!r} exactly. {_INSTEAD} ({error})"
        ) from error
    except Exception as error:
        raise failure(strategy, error) from error
    if total := sum(weights[move] for move in turn.moves):
        return {move: Fraction(weights[move], total) for move in turn.moves}
    return plain_chances(turn, card, rules.deck)


def _move(prototype: Strategy, rules: Rules, card: int, turn: Turn, random: Callable[[], Any]) -> str | None:
    """The strategy's move at a turn, or None if it would not have come there."""
    strategy, hand, view = fresh_copy(prototype), Hand(rules=rules), View(seat=turn.seat)
    view._hand, view.cards[0], view.cards[1] = hand, card, NO_CARD
    vars(view)["random"] = random
    play_from_start(hand, ())
    strategy.deal(view)
    for length in range(turn.seat, len(turn.history) + 1, 2):
        play_from_start(hand, turn.history[:length])
        move = move_name(hand, as_action(strategy, strategy.act(view)))
        if turn.history[length:] and move != turn.history[length]:
            return None
    return move
