"""Poker as one player's decision tree, in which the opponent's moves are states of nature.

The view is that of N. Vieira da Costa Cunha (bachelor thesis, LMU Munich, 2022).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Integral
from typing import NamedTuple

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.cards.cards import mask_of, parse_cards
from pokermodel.cards.strength import strength_counts
from pokermodel.decisions.criteria import HALF
from pokermodel.decisions.deciding import decide
from pokermodel.decisions.tables import Prior, as_list, checked_prior, in_order, split_prior
from pokermodel.decisions.trees import Chance, Decision, Node, Tree
from pokermodel.files.exact import Number
from pokermodel.game.actions import CALL
from pokermodel.game.deck import rank_names
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import Position
from pokermodel.solving.kuhn import DEEP_STACK, kuhn_policy, kuhn_rules, kuhn_start
from pokermodel.solving.policy import Policy

THESIS_GAME = "kuhn-two-raises"
REPLIES = ("raise", "check", "fold")  # The opponent's first move. Facing a bet, its check is a call.
LAST_REPLIES = ("then call", "then fold")  # Its second, which only the second seat meets.
_MOST_CHIPS = 10**12


class _Showdown(NamedTuple):
    lead: int  # 1, 0 or -1, as its cards win, tie or lose.
    weight: int


class _View(NamedTuple):
    """What the deciding player knows."""

    seat: int
    prior: dict[str, Fraction]
    showdowns: dict[str, _Showdown]
    chip: Fraction = Fraction(1)  # What one of the engine's chips is worth.


def kuhn_tree(*, deck: int = 3, seat: int = 1, game: str = THESIS_GAME, prior: Prior | None = None) -> Tree:
    """Kuhn poker for the player in seat 1 or 2, before it sees its card.

    `prior` gives the chances that the opponent raises, checks and folds: a third each by default.

    >>> kuhn_tree().plan_count
    45
    """
    cards = rank_names(kuhn_rules(game, deck).deck)
    betting, replies = kuhn_start(game), _replies(prior)
    dealt = {}
    for own in reversed(range(len(cards))):
        showdowns = {
            f"against {cards[other]}": _Showdown(1 if own > other else -1, 1)
            for other in reversed(range(len(cards)))
            if other != own
        }
        dealt[cards[own]] = _node(betting, _View(_seat(seat), replies, showdowns))
    return Chance(dealt, prior=[Fraction(1, len(cards))] * len(cards))


def river_tree(
    hand: str,
    board: str,
    *,
    pot: int = 2,
    bet: int = 1,
    seat: int = 1,
    game: str = THESIS_GAME,
    prior: Prior | None = None,
) -> Tree:
    """A hold'em river with the betting of a Kuhn game, against any two unseen cards.

    Each player has put in half of `pot`, and a raise is by `bet`.
    """
    hole, shared = parse_cards(hand), parse_cards(board)
    if (len(hole), len(shared)) != (2, 5):
        raise InputError(
            f"A river has 2 cards in the hand and 5 on the board, not {len(hole)} and {len(shared)}."
        )
    parse_cards(f"{hand} {board}")  # No card may be in both.
    for name, chips in (("pot", pot), ("bet", bet)):
        if not isinstance(chips, Integral) or not 1 <= chips <= _MOST_CHIPS:
            raise InputError(f"The {name} is {quote(chips)}. Give a whole number from 1 to {_MOST_CHIPS:,}.")
    rules = kuhn_rules(game)
    rules.ante, rules.bets[0] = int(pot), 2 * int(bet)  # In half chips, as the pot may be odd.
    counts = zip(
        ("win", "tie", "lose"), (1, 0, -1), strength_counts(mask_of(hole), mask_of(shared)), strict=True
    )
    showdowns = {outcome: _Showdown(lead, int(count)) for outcome, lead, count in counts if count}
    view = _View(_seat(seat), _replies(prior), showdowns, Fraction(1, 2))
    return _turn(Position.start(rules, DEEP_STACK), view)


def criterion_policy(
    criterion: str,
    game: str,
    deck: int,
    *,
    form: str,
    prior: Prior | None = None,
    alpha: Number = HALF,
    lambda_: Number = HALF,
) -> Policy:
    """Draw evenly among a criterion's best plans for each seat.

    A player recalls its own moves, so drawing each move by its share of the best plans comes to the same.
    """
    trees = (kuhn_tree(deck=deck, seat=seat, game=game, prior=prior) for seat in (1, 2))
    kept = [decide(tree, criterion, form=form, alpha=alpha, lambda_=lambda_).kept for tree in trees]

    def weights(turn: Position, card: int) -> dict[str, Fraction]:
        path = rank_names(deck)[card], *turn.named_history
        return {move: kept[turn.spot.actor].get((*path, move), Fraction()) for move in turn.named_moves()}

    return kuhn_policy(kuhn_start(game, deck), weights)


def counted_prior(hands: Iterable[str | Sequence[str]]) -> dict[str, Fraction]:
    """The prior that an opponent's past moves give. Each hand is its first move, or a list of its moves.

    >>> counted_prior(["raise", "call", "check", "fold"])["check"]
    Fraction(1, 2)
    """
    seen: Counter[str] = Counter()
    for hand, times in Counter(_as_moves(hand) for hand in as_list(hands, "The hands")).items():
        moves = [choose(move, (*REPLIES, "call"), "move") for move in hand]
        if moves:
            seen["check" if moves[0] == "call" else moves[0]] += times
        if moves[1:]:
            seen[LAST_REPLIES[moves[1] == "fold"]] += times
    return prior_from_counts({reply: seen[reply] for reply in REPLIES + LAST_REPLIES})


def prior_from_counts(counts: Prior) -> dict[str, Fraction]:
    """The prior from how often the opponent made each reply."""
    prior: dict[str, Fraction] = {}
    for events, given in _by_turn(counts).items():
        times = in_order(given, events, "count")
        if total := sum(times):
            prior.update((event, count / total) for event, count in zip(events, times, strict=True))
        elif events == REPLIES:
            raise InputError("The opponent made no move in these hands, so there is nothing to count.")
    return prior


def _as_moves(hand: str | Sequence[str]) -> tuple[str, ...]:
    return (hand,) if isinstance(hand, str) else tuple(map(str, as_list(hand, "A hand's moves")))


def _by_turn(prior: Prior) -> dict[tuple[str, ...], Prior]:
    """A prior's numbers for the opponent's first move, and for its second where they are given."""
    given = split_prior(prior)
    if isinstance(given, list):
        return {REPLIES: given}
    known = REPLIES + LAST_REPLIES
    named = {
        "check" if normalise(str(k)) == "call" else choose(k, known, "reply"): v for k, v in given.items()
    }
    if len(named) < len(given):
        raise InputError("The prior names one reply twice. A call counts as a check.")
    last = {event: named.pop(event) for event in LAST_REPLIES if event in named}
    return {REPLIES: named, LAST_REPLIES: last} if last else {REPLIES: named}


def _replies(prior: Prior | None) -> dict[str, Fraction]:
    chances: dict[str, Fraction] = {}
    for events, given in _by_turn([Fraction(1, 3)] * 3 if prior is None else prior).items():
        chances.update(zip(events, checked_prior(given, events), strict=True))
    return {"then call": 1 - chances["fold"], "then fold": chances["fold"], **chances}


def _seat(seat: int) -> int:
    if seat not in (1, 2):
        raise InputError(f"The seat is {quote(seat)}. Give 1 to act first, or 2 to act second.")
    return int(seat) - 1


def _node(position: Position, view: _View) -> Node:
    if position.spot.actor == NOBODY:
        return _showdown(position, view)
    tree = _turn(position, view)
    rewards = [below for below in tree.branches.values() if isinstance(below, Fraction)]
    if position.spot.actor == view.seat and position.depth > 1 and len(rewards) == len(tree.branches):
        return max(rewards)  # A player who is sure to win always calls a raise, and one sure to lose folds.
    return tree


def _turn(turn: Position, view: _View) -> Tree:
    moves = turn.named_moves()
    if turn.spot.actor == view.seat:
        return Decision({move: _node(below, view) for move, below in moves.items()})
    events = LAST_REPLIES if turn.depth > 1 else REPLIES
    branches = {event: _node(moves.get(event.split()[-1]) or turn.after(CALL), view) for event in events}
    return Chance(branches, prior=[view.prior[event] for event in events])


def _showdown(end: Position, view: _View) -> Node:
    gains = {event: view.chip * end.spot.gain(view.seat, each.lead) for event, each in view.showdowns.items()}
    if len(set(gains.values())) == 1:
        return next(iter(gains.values()))
    weights = [showdown.weight for showdown in view.showdowns.values()]
    return Chance(gains, prior=[Fraction(weight, sum(weights)) for weight in weights])
