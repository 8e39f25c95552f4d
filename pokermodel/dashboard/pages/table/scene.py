"""Drawing a hand: its seats and a frame for each step, and the controls that choose and download one."""

import math
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import zip_longest
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.cards.cards import mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.files.writing import provenance_comment
from pokermodel.game.actions import Kind
from pokermodel.game.deck import card_face
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.records import (
    DecisionRecord,
    Explanation,
    HandRecord,
    caveat,
    describe_decision,
    describe_holding,
    street_title,
)
from pokermodel.game.rules import Street

Json = dict[str, Any]
Mode = tuple[list[ui.Child], list[ui.Child]]  # The controls and the results of one of the page's modes.
_LONGEST_NAME = 80
_MOST_FIGURES = 60
_CASH_OUT = (
    "The site buys this player's share of the pot before the last cards come. "
    "It pays that price whatever they are, and keeps anything that the hand goes on to win."
)


def scene(
    hand: HandRecord, names: Sequence[str] = (), *, person: int | None = None, finished: bool = True
) -> Json:
    """The scene of a hand. `names` is indexed by agent, and `person` is the agent that a person plays.

    Until the hand is `finished`, the other players' cards and explanations are left out.
    """
    limits.DRAWN_DECISIONS.check(len(hand.decisions), advice="Download the hand to read it.")
    if not finished:
        players = tuple(each if each.agent == person else replace(each, cards=()) for each in hand.players)
        moves = tuple(replace(each, equity=math.nan, explanation=Explanation("")) for each in hand.decisions)
        hand = replace(hand, players=players, decisions=moves)
    labels = [(names[p.agent] if names else p.strategy)[:_LONGEST_NAME] for p in hand.players]
    colours, agents = strategy_colours(names or labels), [player.agent for player in hand.players]
    hole = hand.rules.hole_cards
    seats = [
        {
            "name": label,
            "colour": colours[names[player.agent] if names else label],
            "cards": [*(card_face(card, hand.rules) for card in player.cards), "??", "??"][:hole],
            "secret": person not in (None, player.agent),
        }
        for label, player in zip(labels, hand.players, strict=True)
    ]
    table = _Narrator(hand, labels)
    frames = [*table.frames(), *([table.result()] if finished else [])]
    return {
        "seats": seats,
        "nearest": agents.index(min(agents)),
        "boards": [
            [card_face(card, hand.rules) for card in board] for board in (hand.board, *hand.other_boards)
        ],
        "slots": hand.rules.full_board,
        "frames": frames,
        "finished": finished,
    }


def payouts(hand: HandRecord) -> dict[int, int | Decimal]:
    """What each seat was paid after any rake: its gain, and as much of its stake as stayed in the pot."""
    antes_are_dead = hand.fields and not hand.fields.get("ante_trimming_status")  # They need no matching.
    dead = [player.ante if antes_are_dead else 0 for player in hand.players]
    stakes = [stake - ante for stake, ante in zip(hand.stakes(), dead, strict=True)]
    matched = sorted(stakes)[-2]
    nets = [net - aside for net, aside in zip_longest(hand.net, hand._side_payments, fillvalue=0)]
    paid = (net + hand.amount(min(stakes[seat], matched) + dead[seat]) for seat, net in enumerate(nets))
    return {seat: amount for seat, amount in enumerate(paid) if amount > 0}


class _Narrator:
    """Moves the chips of a recorded hand, and describes the table after each step."""

    def __init__(self, hand: HandRecord, names: list[str]) -> None:
        self.hand, self.names = hand, names
        self.bets = [player.blind for player in hand.players]
        self.paid = [player.ante + player.blind for player in hand.players]
        self.notes, self.folded, self.board = [""] * len(names), set[int](), 0
        self.zero = hand.amount(0) + 0 * sum(hand.net)  # Added to an amount, it gives it the hand's decimals.
        self.runs = 0  # Of several boards, those that have been told.

    def frames(self) -> Iterator[Json]:
        hand = self.hand
        yield self._frame(street_title(hand.rules, Street.PREFLOP), heading=True)
        for street, size in zip(Street, hand.rules.board_sizes, strict=True):
            decisions = [each for each in hand.decisions if each.street == street]
            if not (self.board <= size <= len(hand.board) or decisions):  # A file may not know the board.
                return
            size = min(size, len(hand.board))
            if size > self.board or (street and decisions):
                self._collect_bets()
                self.board = size
                yield self._frame(street_title(hand.rules, street), heading=True)
            yield from map(self._decide, decisions)
            if street == (hand.decisions[-1].street if hand.decisions else Street.PREFLOP):
                yield from map(self._cash_out, sorted(hand._cashed_out()))
        if hand.other_boards:
            yield from map(self._run, (hand.board, *hand.other_boards))

    def _cash_out(self, seat: int) -> Json:
        self.notes[seat] = "cashed out"
        words = f"{self._phrase(seat, 'takes')} a cash-out of {payouts(self.hand).get(seat, 0):,}"
        return self._frame(f"{self.names[seat]} {words}", actor=seat, why=_why(Explanation(_CASH_OUT)))

    def _run(self, board: tuple[int, ...]) -> Json:
        """One of several boards, each of which is for an equal part of the pot."""
        run, values = replace(self.hand, board=board, other_boards=()), {}
        for seat, player in enumerate(run.players):
            self.notes[seat] = describe_holding(run, seat) or self.notes[seat]
            if player.showed and len(board) == run.rules.full_board:
                values[seat] = evaluate(mask_of(board + player.cards))
        best = [f"{self.names[s]} ({self.notes[s]})" for s in values if values[s] == max(values.values())]
        self.runs += 1
        title = f"Board {self.runs} of {len(self.hand.other_boards) + 1}"
        return self._frame(f"{title}, best hand: {' and '.join(best)}" if best else title, heading=True)

    def result(self) -> Json:
        hand = self.hand
        if hand.unfinished:
            return self._frame(caveat(hand), heading=True)
        self._collect_bets()
        for seat in range(len(hand.players)):
            self.notes[seat] = describe_holding(hand, seat) or self.notes[seat]
        frame = self._frame(caveat(hand) or self._outcome(), heading=True)
        for seat, (drawn, net) in enumerate(zip(frame["seats"], hand.net, strict=True)):
            known = seat not in hand._in_doubt()
            drawn["gain"] = f"{net + self.zero:+,}".replace("-", "−") if net and known else ""
            if not hand.players[seat].unlimited:
                drawn["stack"] = f"{hand.finishing_stacks[seat] + self.zero:,}" if known else "?"
        return frame | {"pot": frame["pot"] if hand.unknown else ""}

    def _outcome(self) -> str:
        """What each player was paid. Its gain, which is less by its stake, is drawn at its seat."""
        hand, parts = self.hand, []
        for seat, amount in payouts(hand).items():
            holding = "" if hand.other_boards else describe_holding(hand, seat)
            why = " (cash-out)" if seat in hand._cashed_out() else holding and f" ({holding})"
            parts.append(f"{self.names[seat]} {self._phrase(seat, 'collects')} {amount + self.zero:,}{why}")
        parts += [
            f"{self.names[seat]} {self._phrase(seat, 'gets' if amount > 0 else 'pays')} "
            f"{abs(amount) + self.zero:,} in insurance or side bets"
            for seat, amount in enumerate(hand._side_payments)
            if amount
        ]
        parts += [f"the house added {hand._added + self.zero:,} to the pot"] * bool(hand._added)
        return "; ".join(parts + [f"the rake takes {hand.rake + self.zero:,}"] * bool(hand.rake))

    def _decide(self, decision: DecisionRecord) -> Json:
        seat, player = decision.seat, self.hand.players[decision.seat]
        action = self._phrase(seat, describe_decision(self.hand, decision))
        self.bets[seat], self.paid[seat] = decision.bet, self.paid[seat] + decision.paid
        self.folded |= {seat} if decision.kind == Kind.FOLD else set()
        all_in = self.paid[seat] == player.stack
        self.notes[seat] = "all-in" if all_in else action
        price = f"{self._money(decision.call)} to call" if decision.call else "Nothing to call"
        why = _why(decision.explanation) | {"price": f"{price}, {self._money(decision.pot)} in the pot"}
        return self._frame(f"{self.names[seat]} {action}{', all-in' * all_in}", actor=seat, why=why)

    def _phrase(self, seat: int, action: str) -> str:
        """Add thousands separators to an action's words, and write "You call" rather than "You calls"."""
        action = re.sub(r"(?<= )\d+", lambda digits: f"{int(digits[0]):,}", action)
        verb, space, rest = action.partition(" ")
        return verb.removesuffix("s") + space + rest if self.names[seat].casefold() == "you" else action

    def _collect_bets(self) -> None:
        self.bets = [0] * len(self.bets)
        self.notes = [note if note in ("all-in", "cashed out") else "" for note in self.notes]

    def _money(self, chips: int) -> str:
        return f"{self.hand.amount(chips):,}"

    def _frame(self, text: str, **more: Any) -> Json:
        seats = [
            {
                "stack": "∞" if player.unlimited else self._money(player.stack - self.paid[seat]),
                "bet": self._money(self.bets[seat]) if self.bets[seat] else "",
                "note": self.notes[seat],
                "folded": seat in self.folded,
            }
            for seat, player in enumerate(self.hand.players)
        ]
        pot = f"{self.hand.amount(sum(self.paid)) + self.hand._added:,}"
        middle = {"pot": pot, "board": self.board, "runs": self.runs}
        return {"text": text, "seats": seats, **middle, **more}


def _why(explanation: Explanation) -> Json:
    numbers, beliefs = (list(part.items())[:_MOST_FIGURES] for part in explanation[1:])
    return {
        "text": str(explanation.text),
        "numbers": [[str(name), _figure(value)] for name, value in numbers],
        "beliefs": [[str(name), float(value)] for name, value in beliefs if math.isfinite(value)],
    }


def _figure(value: Any) -> str:
    """A user's strategy may give anything as a number."""
    if not isinstance(value, float):
        return str(value)
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}").replace("-", "−")


def HandChooser(number: int, on_number: Callable[[int], object], most: int) -> solara.Element:
    return ui.Stack(
        ui.NumberField("Hand", number, on_number, least=1, most=most, help=f"From 1 to {most:,}."),
        ui.Row(
            ui.Button("Previous hand", lambda: on_number(number - 1), disabled=number <= 1),
            ui.Button("Next hand", lambda: on_number(number + 1), kind="primary", disabled=number >= most),
        ),
    )


def HandsDownload(
    hands: Sequence[HandRecord], made_by: ui.MadeBy, *, numbered: bool = False
) -> solara.Element:
    """One hand as a .phh file, or any number that are `numbered` as a .phhs."""

    def content() -> str:
        texts = (hand_text(hand, number if numbered else None) for number, hand in enumerate(hands, 1))
        return provenance_comment("dashboard", made_by) + "".join(texts)

    label, name = ("Download the hands", "my-hands.phhs") if numbered else ("Download this hand", "hand.phh")
    is_holdem = bool(hands) and hands[0].rules.holdem
    return ui.Download(label, name, content, disabled=not is_holdem, help="Hold'em hand histories, in PHH.")


@solara.component
def FinishedHand(title: str, hand: HandRecord, names: list[str]) -> solara.Element:
    identity = solara.use_memo(secrets.token_hex, [hand])  # A new one starts again from the first frame.
    drawn, problem = ui.attempt(scene, hand, names)
    if drawn is None:
        return ui.Stack(ui.Note(problem, kind="error"))
    return ui.vue("pages/table/table.vue", scene=dict(drawn, title=title, identity=identity), event_move=str)
