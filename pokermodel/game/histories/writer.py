"""Writing hands as PHH that other programs can replay too."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w

from pokermodel.base.errors import InputError, quote
from pokermodel.cards.cards import cards_text
from pokermodel.files.writing import check_target, replacing
from pokermodel.game.actions import Kind
from pokermodel.game.deck import board_size_on
from pokermodel.game.histories.notation import STANDARD_CAP, VERSION
from pokermodel.game.records import DecisionRecord, HandRecord
from pokermodel.game.rules import Sizing, Street

_SUFFIXES = (".phhs", ".phh")
_VERBS = {Kind.FOLD: "f", Kind.CHECK: "cc", Kind.CALL: "cc", Kind.RAISE: "cbr {}"}
_NUMBERS = re.compile(r"\[\n((?: +[-\d.inf]+,\n)+)\]")  # A list that reads better on one line.
_NOTE = "PHH cannot express this betting. The antes hold each player's whole stake; see _played_actions."


def write_hands(path: str | PathLike[str], hands: HandRecord | Iterable[HandRecord]) -> None:
    """Write hold'em hands to a .phhs file, numbered from 1, or one hand to a .phh file."""
    check_target(path, _SUFFIXES)
    single, count = Path(path).suffix.lower() == ".phh", 0
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for count, hand in enumerate([hands] if isinstance(hands, HandRecord) else hands, 1):
            if single and count > 1:
                raise InputError(f"Cannot write {path}: a .phh file holds one hand. End its name with .phhs.")
            file.write(hand_text(hand, None if single else count))
        if not count:
            raise InputError(f"Cannot write {path}: there are no hands.")


def hand_text(hand: HandRecord, section: int | None = None) -> str:
    """A .phh file, or with `section` one table of a .phhs file. A hand that was read keeps its fields."""
    if not isinstance(hand, HandRecord):
        raise InputError(f"Only a HandRecord can be written as a hand history, not {quote(hand)}.")
    fields = hand.fields or _fields(hand)
    text = tomli_w.dumps(fields) if section is None else tomli_w.dumps({str(section): fields}) + "\n"
    return _NUMBERS.sub(lambda found: f"[{' '.join(found[1].split()).rstrip(',')}]", text)


def _fields(hand: HandRecord) -> Mapping[str, Any]:
    rules, seats = hand.rules, len(hand.players)
    if not rules.holdem:
        raise InputError("Hand histories are for Texas hold'em, and this is a hand of Kuhn or Leduc poker.")
    limit = rules.sizing == Sizing.FIXED
    fixed = limit and rules.cap <= STANDARD_CAP
    played: dict[str, Any] = {
        "antes": [rules.ante] * seats,
        "blinds_or_straddles": [rules.small_blind, rules.big_blind] + [0] * (seats - 2),
        "actions": _actions(hand),
    }
    if not _is_standard(hand):
        summary = hand.stakes()[:: -1 if seats == 2 else 1], [0] * seats, list(_summary_actions(hand))
        kept = {f"_played_{key}": value for key, value in played.items()}
        played = {**dict(zip(played, summary, strict=True)), "_note": _NOTE, **kept}
        fixed = False
    return {
        "variant": "FT" if fixed else "NT",
        "ante_trimming_status": True,
        **({} if fixed else {"min_bet": min(rules.small_bet, rules.big_bet)}),
        **({"small_bet": rules.small_bet, "big_bet": rules.big_bet} if limit else {}),
        "starting_stacks": [player.stack for player in hand.players],
        **played,
        "players": [player.strategy for player in hand.players],
        "finishing_stacks": hand.stacks,
        "_pokermodel": VERSION,
        "_game": rules.game.name,
        **({"_cap": rules.cap} if limit else {}),
        **({"_rake": rules.rake, "_rake_rounding": hand._rake_rounding} if rules.rake else {}),
        **({"_rake_cap": rules.rake_cap} if rules.rake_cap else {}),
        "_agents": [player.agent for player in hand.players],
    }


def _is_standard(hand: HandRecord) -> bool:
    """Whether pokerkit, the format's own reader, would follow the betting as it was played."""
    rules = hand.rules
    if any(player.stack < rules.entry for player in hand.players[:2]):
        return False  # It prices a call, and picks the first player, by what a short blind paid.
    if len(hand.players) == 2 and rules.small_blind == rules.big_blind:
        return False  # It has the button act last.
    left = [player.stack - player.ante - player.blind for player in hand.players]
    for street in Street:
        bet, full, shorts, acted = rules.big_blind * (street == Street.PREFLOP), 0, 0, set[int]()
        for decision in _on(hand, street):
            left[decision.seat] -= decision.paid
            if decision.kind == Kind.RAISE:
                step, bet = decision.bet - bet, decision.bet
                if step < full and left[decision.seat]:
                    return False  # A raise smaller than the last, as the preflop game allows.
                if decision.call < full or (shorts and decision.seat in acted):
                    return False  # It may not see that short all-ins reopened the betting.
                full, shorts = max(full, step), step < full
            acted.add(decision.seat)
    return True


def _on(hand: HandRecord, street: Street) -> list[DecisionRecord]:
    return [decision for decision in hand.decisions if decision.street == street]


def _deals(hand: HandRecord) -> list[str]:
    return [f"d dh p{seat} {cards_text(player.cards)}" for seat, player in enumerate(hand.players, 1)]


def _actions(hand: HandRecord) -> list[str]:
    actions, folded, stakes = _deals(hand), hand.folded(), hand.stakes()
    able = [seat for seat, p in enumerate(hand.players) if p.stack > stakes[seat] and seat not in folded]
    for street in Street:
        if not (decisions := _on(hand, street)):
            return actions + _run_out(hand, street, able)
        actions += _board(hand, street)
        actions += [f"p{each.seat + 1} {_VERBS[each.kind].format(each.bet)}" for each in decisions]
        if street == hand.decisions[-1].street and len(folded) == len(hand.players) - 1:
            return actions
        # The engine passes over a player whose rivals are all-in, where PHH has it check.
        for seat in set(able) - {decision.seat for decision in decisions}:
            reach = max(rival.stack - rival.ante for other, rival in enumerate(hand.players) if other != seat)
            actions += [f"p{seat + 1} cc"] * (street > Street.PREFLOP or reach > hand.players[seat].blind)
    return actions + _shows(hand)


def _board(hand: HandRecord, street: int) -> list[str]:
    cards = hand.board[board_size_on(street - 1) : board_size_on(street)] if street else ()
    return [f"d db {cards_text(cards)}"] if cards else []


def _shows(hand: HandRecord) -> list[str]:
    return [f"p{seat} sm {cards_text(p.cards)}" for seat, p in enumerate(hand.players, 1) if p.showed]


def _run_out(hand: HandRecord, first: int, able: list[int]) -> list[str]:
    """The rest of a hand in which nobody bets again. Players who still could, check."""
    checks = [f"p{seat + 1} cc" for seat in able] if len(able) > 1 else []
    streets = range(max(first, Street.FLOP), len(Street))
    board = [action for street in streets for action in _board(hand, street) + checks]
    return board + _shows(hand) if checks else _shows(hand) + board


def _summary_actions(hand: HandRecord) -> Iterator[str]:
    """A legal hand with the same cards and result, in which each stake is an ante and nobody bets."""
    yield from _deals(hand)
    stakes = hand.stakes()
    able = [seat for seat, p in enumerate(hand.players) if p.stack > min(stakes[seat], sorted(stakes)[-2])]
    folded, live = hand.folded(), len(hand.players)
    # With every rival all-in, the last player has no turn to fold on, and mucks instead.
    mucker = able[-1] if able and folded.issuperset(able) else None
    for seat in able if len(able) > 1 else ():
        folds = seat in folded and seat != mucker
        yield f"p{seat + 1} {'f' if folds else 'cc'}"
        if (live := live - folds) == 1:
            return
    if mucker is not None:
        yield f"p{mucker + 1} sm"
    yield from _run_out(hand, Street.FLOP, [seat for seat in able if seat not in folded])
