"""Dealing each strategy's costly hand again, and telling it as that player saw it."""

from collections.abc import Callable, Iterable
from itertools import groupby

from pokermodel.cards.cards import CLASS_NAMES, card_text
from pokermodel.game.actions import Kind
from pokermodel.game.records import DecisionRecord, HandRecord
from pokermodel.game.rules import Street
from pokermodel.population.replay import Replay
from pokermodel.population.run import Run
from pokermodel.rooms.accounts import Accounts
from pokermodel.rooms.records import CostlyHand


def costly_hands(
    run: Run, accounts: Accounts, strategies: Iterable[int], between: Callable[[], None]
) -> dict[int, CostlyHand]:
    """By strategy. One that lost with no class of hand has none."""
    cells = [(each, worst) for each in strategies if (worst := accounts.costliest(each)) is not None]
    round_of, replay, found = accounts.worst_round.__getitem__, Replay(run), {}
    for round, same_round in groupby(sorted(cells, key=round_of), lambda cell: int(round_of(cell))):
        before = replay.go_to(round - 1, between).save()
        for cell in same_round:
            if before:  # A replay watches one agent at a time, and would go back by starting again.
                replay.run.load(before)
            (hand,) = replay.hands(round, agent := int(accounts.worst_agent[cell]), between)
            seat = [player.agent for player in hand.players].index(agent)
            found[cell[0]] = CostlyHand(
                name=CLASS_NAMES[cell[1]],
                lost=-accounts.gains[cell] / hand.rules.unit,
                deals=int(accounts.deals[cell]),
                round=round,
                loss=-hand.players[seat].gain / hand.rules.unit,
                seats=_seen_from(seat, hand, run.labels),
                seat=seat,
                board=list(map(card_text, hand.board)),
                moves=_moves(hand),
            )
    return found


def _seen_from(seat: int, hand: HandRecord, labels: list[str]) -> list[tuple[int, list[str]]]:
    return [
        (
            labels.index(player.strategy),
            [card_text(card) if player.showed or at == seat else "??" for card in player.cards],
        )
        for at, player in enumerate(hand.players)
    ]


def _moves(hand: HandRecord) -> list[tuple[int, str, str]]:
    """Without the players' reasons, which would give their strategies away."""
    left, moves = [player.stack - player.blind for player in hand.players], []
    for move in hand.decisions:
        left[move.seat] -= move.paid
        words = _words(move, hand.rules.unit) + ", all-in" * (left[move.seat] == 0)
        moves.append((move.seat, Street(move.street).name.title(), words))
    return moves


def _words(move: DecisionRecord, unit: int) -> str:
    if move.kind == Kind.RAISE:
        verb = "raised to" if move.call or move.street == Street.PREFLOP else "bet"
        return f"{verb} {move.bet / unit:g}"
    if move.kind == Kind.CALL:
        return f"called {move.paid / unit:g}"
    return "folded" if move.kind == Kind.FOLD else "checked"
