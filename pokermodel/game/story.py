"""Describing a recorded hand in words, action by action."""

from pokermodel.cards.cards import card_text, mask_of
from pokermodel.cards.evaluator import category, evaluate
from pokermodel.game.actions import Kind
from pokermodel.game.deck import FULL_BOARD
from pokermodel.game.recorded_play import DecisionRecord, PlayerRecord, RecordedPlay
from pokermodel.game.rules import Street
from pokermodel.game.small_decks import card_face

_LONGEST_NAME = 60


def stacks_text(hand: RecordedPlay) -> str:
    """The final stacks on one line. An unlimited stack is given as a gain, with its sign."""
    pairs = zip(hand.players, hand.finishing_stacks, strict=True)
    texts = [f"{stack:+}" if player.unlimited else str(stack) for player, stack in pairs]
    marks = {
        "gains": any(player.unlimited for player in hand.players),
        f"rake {hand.rake}": hand.rake,
        "cash-out": hand._cashed_out(),
        "unfinished": hand.unfinished,
        "result unknown": hand.unknown,
    }
    shown = "  ".join("?" if seat in hand._in_doubt() else text for seat, text in enumerate(texts))
    return shown + "".join(f" ({mark})" for mark, applies in marks.items() if applies)


def caveat(hand: RecordedPlay) -> str:
    """Why a hand has no result, or nothing if it has one."""
    if hand.unfinished:
        return f"Unfinished: {hand.unfinished}."
    return "The result is unknown: hidden cards decide it, and the file names no winner." * hand.unknown


def story(hand: RecordedPlay) -> str:
    """Every action, street by street, and then what each player ends with."""
    names = [f"p{seat}" + _name(player, seat) for seat, player in enumerate(hand.players, 1)]
    width = max(map(len, names))
    lines = []
    for street in list(Street)[: None if hand.rules.holdem else hand.rules.streets]:
        if len(hand.board) < (size := hand.rules.board_sizes[street]):
            break
        title = street.name.title() if hand.rules.holdem else f"Round {street + 1}"
        lines += ["", f"{title}  {_cards(hand, hand.board[:size])}"]
        events = _forced_bets(hand) if street == Street.PREFLOP else []
        opened = street == Street.PREFLOP and any(player.blind for player in hand.players)
        for decision in (decision for decision in hand.decisions if decision.street == street):
            events.append((decision.seat, describe_decision(hand, decision, opened)))
            opened |= decision.kind == Kind.RAISE
        lines += [f"  {names[seat]:{width}}  {event}" for seat, event in events]
    for board in hand.other_boards:
        lines += ["", f"Run again  {_cards(hand, board)}"]
    lines += ["", *_results(hand, names)]
    if cashed_out := sorted(hand._cashed_out()):
        lines += ["", f"Cashed out  {', '.join(names[seat] for seat in cashed_out)}"]
    if note := caveat(hand) or (f"Rake  {hand.rake}" if hand.rake else ""):
        lines += ["", note]
    return "\n".join(line.rstrip() for line in lines)


def outline(hand: RecordedPlay) -> str:
    """Each player's cards and gain, and the board, on one line."""
    gains = ["?" if seat in hand._in_doubt() else f"{net:+}" for seat, net in enumerate(hand.net)]
    seats = [
        " ".join(filter(None, [printable(player.strategy), _cards(hand, player.cards), gain]))
        for player, gain in zip(hand.players, gains, strict=True)
    ]
    board = f"; board {_cards(hand, hand.board)}" if hand.board else ""
    return ", ".join(seats) + board + ("; unfinished" if hand.unfinished else "")


def printable(name: str) -> str:
    """A name from a file, without anything that a terminal would act on."""
    return "".join(letter if letter.isprintable() else " " for letter in name[:_LONGEST_NAME])


def _name(player: PlayerRecord, number: int) -> str:
    return "" if (name := printable(player.strategy)) == f"p{number}" else f" {name}"


def _cards(hand: RecordedPlay, cards: tuple[int, ...]) -> str:
    return " ".join(card_text(card) if hand.rules.holdem else card_face(card, hand.rules) for card in cards)


def _forced_bets(hand: RecordedPlay) -> list[tuple[int, str]]:
    seats = list(enumerate(hand.players))[:: -1 if len(hand.players) == 2 else 1]
    antes = [(seat, f"antes {hand.amount(player.ante)}") for seat, player in seats if player.ante]
    return antes + [(seat, f"posts {hand.amount(player.blind)}") for seat, player in seats if player.blind]


def describe_decision(hand: RecordedPlay, decision: DecisionRecord, opened: bool) -> str:
    if decision.kind == Kind.RAISE:
        return f"{'raises to' if opened else 'bets'} {hand.amount(decision.bet)}"
    if decision.kind == Kind.CALL:
        return f"calls {hand.amount(decision.paid)}"
    return "folds" if decision.kind == Kind.FOLD else "checks"


def _results(hand: RecordedPlay, names: list[str]) -> list[str]:
    rows = [("Result", "Cards", "Start", "Gain", "Stack", "")]
    for seat, player in enumerate(hand.players):
        start, gain, end = hand.amount(player.stack), f"{hand.net[seat]:+}", hand.finishing_stacks[seat]
        amounts = ("inf", gain, "inf") if player.unlimited else (str(start), gain, str(end))
        if seat in hand._in_doubt():
            amounts = amounts[0], "?", "?"
        rows.append((f"  {names[seat]}", _cards(hand, player.cards), *amounts, describe_holding(hand, seat)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(row, "<<>>><", widths, strict=True))
        for row in rows
    ]


def describe_holding(hand: RecordedPlay, seat: int) -> str:
    player, folded = hand.players[seat], hand.folded()
    if seat in folded or len(folded) == len(hand.players) - 1 or len(hand.board) < FULL_BOARD:
        return ""
    if not player.showed:
        return "not shown"
    boards = (board for board in (hand.board, *hand.other_boards) if len(board) == FULL_BOARD)
    kinds = (category(evaluate(mask_of(board + player.cards))) for board in boards)
    return ", then ".join(kind.name.lower().replace("_", " ") for kind in kinds)
