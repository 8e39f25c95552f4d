"""Describing a recorded hand in words, action by action."""

from pokermodel.cards.cards import card_text, mask_of
from pokermodel.cards.evaluator import category, evaluate
from pokermodel.game.actions import Kind
from pokermodel.game.deck import FULL_BOARD, board_size_on
from pokermodel.game.records import DecisionRecord, HandRecord, PlayerRecord
from pokermodel.game.rules import Street

_LONGEST_NAME = 60


def stacks_text(hand: HandRecord) -> str:
    """The final stacks on one line. An unlimited stack is given as a gain, with its sign."""
    pairs = zip(hand.players, hand.stacks, strict=True)
    text = "  ".join(f"{stack:+}" if player.unlimited else str(stack) for player, stack in pairs)
    return text + " (gains)" * any(player.unlimited for player in hand.players)


def story(hand: HandRecord) -> str:
    """Every action, street by street, and then what each player ends with."""
    names = [f"p{seat}" + _name(player, seat) for seat, player in enumerate(hand.players, 1)]
    width = max(map(len, names))
    lines = []
    for street in Street:
        if len(hand.board) < (size := board_size_on(street)):
            break
        lines += ["", f"{street.name.title()}  {_cards(hand.board[:size])}"]
        events = _forced_bets(hand) if street == Street.PREFLOP else []
        opened = street == Street.PREFLOP and any(player.blind for player in hand.players)
        for decision in (decision for decision in hand.decisions if decision.street == street):
            events.append((decision.seat, describe_decision(hand, decision, opened)))
            opened |= decision.kind == Kind.RAISE
        lines += [f"  {names[seat]:{width}}  {event}" for seat, event in events]
    return "\n".join(line.rstrip() for line in [*lines, "", *_results(hand, names)])


def _name(player: PlayerRecord, number: int) -> str:
    """A name from a file, without anything that a terminal would act on."""
    name = "".join(letter if letter.isprintable() else " " for letter in player.strategy[:_LONGEST_NAME])
    return "" if name == f"p{number}" else f" {name}"


def _cards(cards: tuple[int, ...]) -> str:
    return " ".join(map(card_text, cards))


def _forced_bets(hand: HandRecord) -> list[tuple[int, str]]:
    seats = list(enumerate(hand.players))[:: -1 if len(hand.players) == 2 else 1]
    antes = [(seat, f"antes {hand.amount(player.ante)}") for seat, player in seats if player.ante]
    return antes + [(seat, f"posts {hand.amount(player.blind)}") for seat, player in seats if player.blind]


def describe_decision(hand: HandRecord, decision: DecisionRecord, opened: bool) -> str:
    if decision.kind == Kind.RAISE:
        return f"{'raises to' if opened else 'bets'} {hand.amount(decision.bet)}"
    if decision.kind == Kind.CALL:
        return f"calls {hand.amount(decision.paid)}"
    return "folds" if decision.kind == Kind.FOLD else "checks"


def _results(hand: HandRecord, names: list[str]) -> list[str]:
    rows = [("Result", "Cards", "Start", "Gain", "Stack", "")]
    for seat, player in enumerate(hand.players):
        start, end = ("inf", "inf") if player.unlimited else (hand.amount(player.stack), hand.stacks[seat])
        amounts = str(start), f"{hand.gains[seat]:+}", str(end)
        rows.append((f"  {names[seat]}", _cards(player.cards), *amounts, describe_holding(hand, seat)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(row, "<<>>><", widths, strict=True))
        for row in rows
    ]


def describe_holding(hand: HandRecord, seat: int) -> str:
    player, folded = hand.players[seat], hand.folded()
    if seat in folded or len(folded) == len(hand.players) - 1 or len(hand.board) < FULL_BOARD:
        return ""
    if not player.showed:
        return "not shown"
    return category(evaluate(mask_of(hand.board + player.cards))).name.lower().replace("_", " ")
