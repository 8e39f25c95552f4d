"""One match of a tournament. The usual table deals it, and asks each entry's process for its decisions."""

import ctypes
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from pokermodel.base import limits
from pokermodel.base.rng import subkey
from pokermodel.cards.preflop import rank_name
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.tournaments.messages import Request
from pokermodel.experiments.tournaments.process import EntryProcess, Failed
from pokermodel.experiments.tournaments.records import Fault, Pairing, Side, Terms, add_fault, count_faults
from pokermodel.game.actions import CALL, FOLD, Kind
from pokermodel.game.betting import nearest_legal
from pokermodel.game.hand import Hand, Move
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.lineup import Lineup

_BEFORE_MOVES, _MOVE_BYTES = Hand._layout["moves"].offset, ctypes.sizeof(Move)
_VERBS = {Kind.FOLD: "fold", Kind.CHECK: "check", Kind.CALL: "call", Kind.RAISE: "raise to {}"}
_MOVES_TOLD = 12


class _Withdrawn(BaseException):
    """Ends the match. The table would blame a strategy for an `Exception`."""


class _StandIn(Strategy):
    """Holds an entry's place in the lineup. Its name is told when Ctrl-C finds the entry at work."""

    def __init__(self, entry: str = "") -> None:
        self._nickname = entry

    def __repr__(self) -> str:
        return self._nickname


class _RemotePlayer:
    """Takes a place at the table for an entry, and keeps its side of the match."""

    def __init__(self, side: Side, opponent: str, process: EntryProcess, terms: Terms) -> None:
        self._side, self._opponent, self._process = side, opponent, process
        self._key = terms.key("chance", side.name, opponent)
        self._most_faults = max(10, terms.hands * limits.ENTRY_FAULT_PERCENT.most // 100)
        self._hands, self._failed = 0, False

    def sit(self, lineup: Lineup, place: int) -> None:
        self._hand, lineup.table.anyone_observes = lineup.table.hand, True
        views = [seat.player_view for seat in lineup.table.seats]
        self._views: dict[int, View] = {ctypes.addressof(view): view for view in views}
        hooks = lineup.table.strategies[place]
        hooks.memory_kind = id(self)
        for hook, method in (hooks.deal, self._deal), (hooks.act, self._act), (hooks.observe, self._observe):
            lineup.hooks.bind_python(hook, method)

    def _deal(self, _: int, address: int) -> None:
        view = self._view = self._views[address]
        self._hands, self._failed = self._hands + 1, False
        self._seat = (view.seat, view.cards[0], view.cards[1], subkey(self._key, self._hands))
        if self._hands == 1 or not self._process.running:
            try:
                self._methods, _warnings = self._process.load(self._key)
            except Failed as failed:
                self._note(failed.fault)
                self._withdraw("Its file loaded at first, but not for a later match or after a fault.")
        if "deal" in self._methods:
            self._ask(Request.DEAL)

    def _act(self, *_: int) -> int:
        action = self._ask(Request.ACT)
        if action > CALL and (legal := nearest_legal(self._hand, action)) != action:
            self._side.corrected += 1
            if not self._side.first_corrected:
                became = f"a raise to {legal:,}" if legal > CALL else "a call"
                self._side.first_corrected = f"{self._describe()} A raise to {action:,} became {became}."
        return action

    def _observe(self, *_: int) -> None:
        if "observe" in self._methods:
            self._ask(Request.OBSERVE)
        view, classes = self._view, self._side.classes
        held = rank_name(view.rank) if self._hand.rules.holdem else view._face(view.cards[0])
        hands, chips = classes.get(held, (0, 0))
        classes[held] = hands + 1, chips + self._hand.players[view.seat].gain

    def _ask(self, method: Request) -> int:
        """After a fault the entry hears no more of the hand, and folds at its turn."""
        if self._failed:
            return FOLD
        size = _BEFORE_MOVES + self._hand.move_count * _MOVE_BYTES
        try:
            return self._process.play(
                method, self._seat, ctypes.string_at(ctypes.addressof(self._hand), size)
            )
        except Failed as failed:
            self._note(failed.fault)
            return FOLD

    def _note(self, fault: Fault) -> None:
        faults, self._failed, fault.hand = self._side.faults, True, self._describe()
        add_fault(faults, fault)
        if (count := count_faults(faults, costly=True)) > limits.ENTRY_MATCH_STALLS.most:
            self._withdraw(f"It crashed, or ran out of time or memory, {count} times in one match.")
        if (count := count_faults(faults)) > self._most_faults:
            self._withdraw(f"It failed in {count:,} of the first {self._hands:,} hands of one match.")

    def _withdraw(self, reason: str) -> None:
        self._side.withdrawn = reason
        raise _Withdrawn

    def _describe(self) -> str:
        """The hand so far, as the entry saw it."""
        view = self._view
        cards = " ".join(map(view._face, list(view.cards)[: view.rules.hole_cards]))
        board = f", on a board of {' '.join(map(view._face, view.board))}" if len(view.board) else ""
        moves = [
            f"{'you' if move.seat == view.seat else 'they'} {_VERBS[move.kind].format(move.bet)}"
            for move in view.moves
        ]
        told = ", ".join(["…"] * (len(moves) > _MOVES_TOLD) + moves[-_MOVES_TOLD:]) or "no moves yet"
        return (
            f"Hand {self._hands:,} against {self._opponent}, with {cards} in seat {view.seat}{board}: {told}."
        )


def play_pairing(players: Mapping[str, EntryProcess | Strategy], plan: MatchPlan, terms: Terms) -> Pairing:
    """The plan gives the game. The cards follow from the seed and the two names, and never repeat."""
    first, second = players
    seated = (p if isinstance(p, Strategy) else _StandIn(name) for name, p in players.items())
    plan = replace(plan, strategies=tuple(seated), seed=terms.key("cards", first, second))
    dealer, sides = Dealer(plan), (Side(name=first), Side(name=second))
    for place, player in enumerate(players.values()):
        if isinstance(player, EntryProcess):
            _RemotePlayer(sides[place], sides[1 - place].name, player, terms).sit(dealer.lineups[0], place)
    with suppress(_Withdrawn):
        result = MatchResult(plan)
        result._add_session(dealer.play(0))
        for side, mean, stderr in zip(sides, result.players.bb_per_hand, result.players.stderr, strict=True):
            side.bb_per_hand, side.stderr = mean, stderr
    for side, player in zip(sides, players.values(), strict=True):
        if isinstance(player, EntryProcess):
            side.printed = player.take_printed()
    return Pairing(sides=sides)
