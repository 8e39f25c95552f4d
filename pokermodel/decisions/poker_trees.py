"""Poker as one player's decision tree, in which the opponent's moves are states of nature.

The view is that of N. Vieira da Costa Cunha (bachelor thesis, LMU Munich, 2022).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.cards.cards import mask_of, parse_cards
from pokermodel.cards.strength import strength_counts
from pokermodel.decisions.deciding import HALF, decide
from pokermodel.decisions.tables import Prior, as_list, checked_prior, in_order, split_prior
from pokermodel.decisions.trees import Chance, Decision, Node, Tree
from pokermodel.game.actions import CALL
from pokermodel.game.deck import rank_names
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import Position
from pokermodel.solving.kuhn import DEEP_STACK, kuhn_policy, kuhn_rules, kuhn_start
from pokermodel.solving.policy import Policy

THESIS_GAME = "kuhn-two-raises"
REPLIES = ("raise", "check", "fold")  # The opponent's first move. Facing a bet, its check is a call.
LAST_REPLIES = ("then call", "then fold")  # Its second, which only the second seat meets.


class _View(NamedTuple):
    """What the deciding player knows."""

    seat: int
    prior: dict[str, Fraction]
    showdowns: dict[str, tuple[int, int]]  # 1, 0 or -1, as its cards win, tie or lose; and the weight.
    chip: Fraction = Fraction(1)  # What one of the engine's chips is worth.


def kuhn_tree(*, deck: int = 3, seat: int = 1, game: str = THESIS_GAME, prior: Prior | None = None) -> Tree:
    """Kuhn poker for the player in seat 1 or 2, before it sees its card.

    `prior` gives the chances that the opponent raises, checks and folds: a third each by default.

    >>> kuhn_tree().plan_count
    45
    """
    cards = rank_names(kuhn_rules(game, deck).deck)
    betting, replies, ranks = kuhn_start(game), _replies(prior), range(len(cards))[::-1]
    dealt = {}
    for own in ranks:
        showdowns = {f"against {cards[rank]}": (1 if own > rank else -1, 1) for rank in ranks if rank != own}
        dealt[cards[own]] = _node(betting, _View(parse_seat(seat), replies, showdowns))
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
    rules, most = kuhn_rules(game), limits.STACK.most
    rules.ante = parse_number(pot, "The pot", minimum=1, maximum=most)  # In half chips, as it may be odd.
    rules.bets[0] = 2 * parse_number(bet, "The bet", minimum=1, maximum=most)
    wins, ties, losses = map(int, strength_counts(mask_of(hole), mask_of(shared)))
    ends = {"win": (1, wins), "tie": (0, ties), "lose": (-1, losses)}
    view = _View(parse_seat(seat), _replies(prior), {name: end for name, end in ends.items() if end[1]}, HALF)
    return _turn(Position.start(rules, DEEP_STACK), view)


def criterion_policy(
    criterion: str, game: str, deck: int, prior: Prior | None = None, **options: Any
) -> Policy:
    """Draw evenly among a criterion's best plans for each seat. The `options` are those of `decide`.

    A player recalls its own moves, so drawing each move by its share of the best plans comes to the same.
    """
    trees = (kuhn_tree(deck=deck, seat=seat, game=game, prior=prior) for seat in (1, 2))
    kept = [decide(tree, criterion, **options).kept for tree in trees]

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
    listed = ([hand] if isinstance(hand, str) else hand for hand in as_list(hands, "The hands"))
    for hand, times in Counter(tuple(map(str, as_list(hand, "A hand's moves"))) for hand in listed).items():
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


def _by_turn(prior: Prior) -> dict[tuple[str, ...], Prior]:
    """A prior's numbers for the opponent's first move, and for its second where they are given."""
    given = split_prior(prior)
    if isinstance(given, list):
        return {REPLIES: given}
    pairs = [("check" if normalise(str(key)) == "call" else key, value) for key, value in given.items()]
    named = match_keys(pairs, REPLIES + LAST_REPLIES, "reply")
    last = {event: named.pop(event) for event in LAST_REPLIES if event in named}
    return {REPLIES: named, LAST_REPLIES: last} if last else {REPLIES: named}


def _replies(prior: Prior | None) -> dict[str, Fraction]:
    chances: dict[str, Fraction] = {}
    for events, given in _by_turn([Fraction(1, 3)] * 3 if prior is None else prior).items():
        chances.update(zip(events, checked_prior(given, events), strict=True))
    return {"then call": 1 - chances["fold"], "then fold": chances["fold"], **chances}


def parse_seat(seat: object) -> int:
    if seat not in (1, 2):
        raise InputError(f"The seat is {quote(seat)}. Give 1 to act first, or 2 to act second.")
    return int(seat == 2)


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
    gains = {event: view.chip * end.spot.gain(view.seat, lead) for event, (lead, _) in view.showdowns.items()}
    if len(set(gains.values())) == 1:
        return next(iter(gains.values()))
    weights = [weight for _, weight in view.showdowns.values()]
    return Chance(gains, prior=[Fraction(weight, sum(weights)) for weight in weights])


# The thesis's numbers for the plans, its opponents, and its answers, recomputed from its payoffs.
_MIDDLE = ("raise/call", "raise/fold", "check/call", "check/fold", "fold")
PLAN_NUMBERS = {
    f"K:{king} Q:{queen} J:{jack}": number
    for number, (king, jack, queen) in enumerate(product(REPLIES, REPLIES, _MIDDLE), 1)
}

# The chances that the opponent raises, checks and folds.
OPPONENTS = {
    "bold": (Fraction(8, 10), Fraction(1, 10), Fraction(1, 10)),
    "even": (Fraction(1, 3), Fraction(1, 3), Fraction(1, 3)),
    "timid": (Fraction(1, 10), Fraction(1, 10), Fraction(8, 10)),
}

# The best plans in the normal and in the extensive form, against each of those opponents.
ANSWERS = {
    "maximax": ([*range(1, 17), 21, 26, 31, 36, 41], [1, 6]),
    "maximin": ([9, 10, 14, 15, 24, 25, 29, 30, 39, 40, 44, 45], [9, 10, 14, 15, 24, 25, 29, 30]),
    "laplace": ([6, 8], [6, 8]),
    "hurwicz": ([9, 10, 14, 15], [6, 8]),
    "minimax-regret": ([3, 8, 18, 23], [8]),
    "bernoulli": ([6, 8], [6, 8]),
    "hodges-lehmann": ([9], [8, 9]),
}
