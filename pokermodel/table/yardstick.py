"""A lower bound on exploitability in four-street hold'em: what a local best response wins in real play.

Its schedule is chosen on some hands and scored on others. The account of a hand follows what the reply would
gain if both players checked from here on. Each move changes that, and so does each card. The cards' changes
are luck, whose mean is exactly 0. The moves' changes are what the strategy loses, and say where.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pokermodel._compile import HookRunner, compiled, part
from pokermodel.base.rng import subkey
from pokermodel.cards.cards import DECK_SIZE, card_mask, holding_number, mask_of
from pokermodel.cards.preflop import BOARDS_A_MATCHUP, holding_wins
from pokermodel.game.actions import Kind
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.deck import FULL_BOARD, Shoe, shuffle
from pokermodel.game.hand import NOBODY
from pokermodel.game.rules import Rules, Street
from pokermodel.strategies.failures import blaming
from pokermodel.strategies.probes.player import AskedPlayer, WarmUp
from pokermodel.strategies.probes.policies import asked_player
from pokermodel.strategies.registry import kept_if_built_in
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import TableSupply, View
from pokermodel.table.dealer import PokerTable, StrategyHooks, play_one_hand, seat_players
from pokermodel.table.local_reply import SIZES, LocalReply, Schedule, freeze, is_asked_compiled, showdown_lead

Progress = Callable[[int, int], None]
SCHEDULES = (*(Schedule(street, street) for street in range(len(Street))), Schedule(2, 0), Schedule(3, 0))
WAYS = ("folding", "calling", "betting")
_HEATS = (len(SCHEDULES), 3, 2)  # The schedules that are left in each.
_HEAT_SHARE = 1 / 6  # Of the hands that are scored, for each heat.
_LEAST_DEALS, _LEAST_FITTED = 2, 100
_SELF_PLAYED = 20_000
_STRATEGY, _REPLY = range(2)
_FIRST = 1 - big_blind_seat(2)
# What the account of a hand has for each street. The first three are the WAYS.
_FOLDING, _CALLING, _BETTING, _LUCK, _SWING, _FACED, _FOLDS, _CALLS, _BEHIND, _BETS, _AHEAD = range(11)


class Effort(NamedTuple):
    guesses: int
    hands: int
    seconds: float  # Of processor time. A strategy that is very slow gets fewer hands.


# For a strategy that is quick to ask, and for one that is slow or plain Python.
FULL = Effort(256, 36_000, 240), Effort(64, 18_000, 300)
QUICK = Effort(128, 2_400, 12), Effort(32, 1_200, 12)
_FOR_PLAY = Effort(128, 12_000, math.inf), Effort(32, 6_000, math.inf)  # A seed must repeat a match.


@dataclass(frozen=True)
class Loss:
    """What a strategy loses on one street in one of the WAYS, in big blinds a hand."""

    street: str
    way: str
    amount: float
    stderr: float


class Bound(NamedTuple):
    """In big blinds a hand. The `gain` is below 0 where the reply loses."""

    gain: float
    stderr: float
    by_seat: list[float]  # Acting first, and second.
    hands: int
    losses: list[Loss]
    advice: str


class _ChangedError(Exception):
    """The strategy has changed a field that its copies share, so the hands so far do not count."""


class Yardstick:
    """Measures one player, who starts every hand as it stands now. The reply raises by `sizes`, in pots."""

    def __init__(
        self,
        player: AskedPlayer,
        efforts: tuple[Effort, Effort] = FULL,
        sizes: Sequence[float] = SIZES,
        progress: Progress | None = None,
    ) -> None:
        self._player, self._efforts, self._sizes, self._progress = player, efforts, sizes, progress
        self._seat_players()

    def _seat_players(self) -> None:
        player, table, runner = self._player, PokerTable(watched=NOBODY), HookRunner(compiled=True)
        self._effort = _effort_for(player, self._efforts)
        self._reply = reply = LocalReply(player, self._effort.guesses, self._sizes)
        table.hand.rules, table.strategies = player.start.rules, (StrategyHooks * 2)()
        runner.bind(table.shuffler, shuffle, Shoe, Rules)
        runner.bind_python(table.strategies[_REPLY].act, lambda _, view: reply.act(View.from_address(view)))
        self._kept = freeze(player, table.strategies[_STRATEGY], runner, player.copy)
        for position, seat in enumerate(table.seats):
            seat.player_view._hand, seat.player_view.seat = table.hand, position
        self._equities = TableSupply(seat.player_view._scratch.chances for seat in table.seats)
        self._table, self._runner, self._done = table, runner, 0.0

    def _steadily(self, work: Callable[[], Any]) -> Any:
        while True:
            try:
                return work()
            except _ChangedError:
                self._seat_players()

    def schedule(self) -> Schedule:
        """The one that wins most."""
        return self._steadily(self._choose)

    def bound(self) -> Bound:
        accounts = self._steadily(lambda: self._play([self._choose()], len(_HEATS), 1)[0])
        fair = _without_luck(accounts)
        gains, (amounts, errors) = fair.sum(axis=(2, 3)), _mean_and_error(fair)
        losses = [
            Loss(Street(street).name.lower(), WAYS[way], float(amount), float(errors[street, way]))
            for (street, way), amount in np.ndenumerate(amounts)
        ]
        gain, error = map(float, _mean_and_error(gains))
        advice = _advice(amounts, errors, accounts.sum(axis=(0, 1))) if gain > 2 * error else ""
        return Bound(gain, error, gains.mean(axis=0).tolist(), gains.size, losses, advice)

    def self_play(self) -> tuple[float, float]:
        """The chips that the small blind earns when the strategy plays itself, and their standard error."""
        gains: list[int] = []
        with self._player.seeded(self._player.warm_up.seed):
            deadline = time.thread_time() + self._effort.seconds * _HEAT_SHARE
            while len(gains) < _LEAST_DEALS or (len(gains) < _SELF_PLAYED and time.thread_time() < deadline):
                self._deal((_STRATEGY, _STRATEGY), -2, len(gains))
                gains.append(self._table.hand.players[_FIRST].gain)
        return float(np.mean(gains)), float(np.std(gains, ddof=1)) / len(gains) ** 0.5

    def _choose(self) -> Schedule:
        """The schedules play the same deals, and the worse drop out after each heat."""
        gains = dict.fromkeys(SCHEDULES, 0.0)
        for heat, count in enumerate(_HEATS):
            left = sorted(gains, key=gains.__getitem__, reverse=True)[:count]
            won = self._play(left, heat, _HEAT_SHARE)[..., :_LUCK].sum(axis=(1, 2, 3, 4))
            gains = {schedule: gains[schedule] + more for schedule, more in zip(left, won, strict=True)}
        return max(gains, key=gains.__getitem__)

    def _play(self, schedules: list[Schedule], stream: int, share: float) -> np.ndarray:
        """The accounts, by schedule, deal, the reply's turn to act, street and entry."""
        effort, whole, accounts = self._effort, 1 + len(_HEATS) * _HEAT_SHARE, list[Any]()
        deals, began, done = effort.hands * share / 2 / len(schedules), time.thread_time(), 0.0
        while done < 1 or len(accounts) < _LEAST_DEALS:
            with self._player.seeded(subkey(subkey(self._player.warm_up.seed, stream), -1 - len(accounts))):
                accounts.append([self._both_seats(each, stream, len(accounts)) for each in schedules])
            done = max(len(accounts) / deals, (time.thread_time() - began) * whole / share / effort.seconds)
            if self._progress:
                self._progress(int(100 * (self._done + min(done, 1) * share) / whole), 100)
            if (done >= 1 or len(accounts).bit_count() == 1) and self._player.undo_changes():
                raise _ChangedError
        self._done += share
        return np.swapaxes(accounts, 0, 1)

    def _both_seats(self, schedule: Schedule, stream: int, deal: int) -> np.ndarray:
        self._reply.schedule, accounts = schedule, []
        for seat in (_FIRST, 1 - _FIRST):
            self._deal((_STRATEGY, _REPLY) if seat else (_REPLY, _STRATEGY), stream, 2 * deal + seat)
            accounts.append(_account(self._table, seat, self._player.start.players[_FIRST].put))
        return np.array(accounts)

    def _deal(self, players: tuple[int, int], stream: int, number: int) -> None:
        player, table = self._player, self._table
        seat_players(table, players, player.start.effective_stack, player.reserve)
        self._equities.refresh()
        with blaming(player.strategy):
            self._runner.run(play_one_hand, table, subkey(subkey(player.warm_up.seed, stream), number))


def local_reply_to(strategy: Strategy, rules: Rules) -> LocalReply:
    """The reply that `best-reply` plays. Each caller has its own, since it keeps its working."""
    player, schedule = _kept_study(strategy, bytes(rules))
    reply = LocalReply(player, _effort_for(player, FULL).guesses)
    reply.schedule = schedule
    return reply


def _study(strategy: Strategy, stored_rules: bytes) -> tuple[AskedPlayer, Schedule]:
    rules = Rules.from_buffer_copy(stored_rules)
    player = asked_player(strategy, rules, rules.usual_stack, WarmUp())
    return player, Yardstick(player, _FOR_PLAY).schedule()


_kept_study = kept_if_built_in(_study, 16)


def _effort_for(player: AskedPlayer, efforts: tuple[Effort, Effort]) -> Effort:
    return efforts[getattr(player.strategy, "_slow_to_ask", False) or not is_asked_compiled(player)]


@compiled
def _leads_after_flop(own: int, other: int, flop: int, turn: int, river: int) -> tuple[float, float, float]:
    on_flop = on_turn = 0
    for first in range(DECK_SIZE):
        for second in range(first):
            rest = card_mask(first) + card_mask(second)
            if not rest & (own + other + flop):
                lead = showdown_lead(own, other, flop + rest)
                on_flop, on_turn = on_flop + lead, on_turn + lead * int(rest & turn != 0)
    return on_flop / 990, on_turn / 44, float(showdown_lead(own, other, flop + turn + river))


def _leads(table: PokerTable, seat: int) -> list[float]:
    """On each street, the share of showdowns that a seat would win, less the share that it would lose."""
    holes = [list(table.deck.hole[each]) for each in (seat, 1 - seat)]
    own, other = (holding_number(*hole) for hole in holes)
    *flop, turn, river = map(card_mask, part(table.deck.order, 4, FULL_BOARD))
    ours, theirs = map(mask_of, holes)
    later = _leads_after_flop(ours, theirs, sum(flop), turn, river)
    return [int(holding_wins()[own, other] - holding_wins()[other, own]) / BOARDS_A_MATCHUP, *later]


def _account(table: PokerTable, seat: int, stake: int) -> np.ndarray:
    """Of the hand just played, with the reply in this seat. The `stake` is what both players have put in."""
    hand, leads, account = table.hand, _leads(table, seat), np.zeros((len(Street), _AHEAD + 1))
    moves = list(part(hand.moves, 0, hand.move_count))
    for street, (before, lead) in enumerate(pairwise([0.0, *leads])):
        row = account[street]
        row[_SWING] = swing = lead - before
        row[_LUCK] = stake * swing * (hand.live > 1 or street <= hand.street)
        for move in (move for move in moves if move.street == street):
            folds, is_reply = move.kind == Kind.FOLD, move.seat == seat
            change = hand.players[seat].gain - stake * lead if folds else move.call * lead
            row[_BETTING if is_reply else _FOLDING if folds else _CALLING] += change
            stake += move.call
            if not is_reply:
                calls, bets = move.kind == Kind.CALL, move.kind == Kind.RAISE
                is_facing = folds or move.call > 0
                row[_FACED:] += is_facing, folds, calls, calls and lead > 0, bets, bets and lead < 0
    # A hand may have more moves than are logged.
    account[hand.street, _CALLING] += hand.players[seat].gain - account[:, :_SWING].sum()
    account[:, :_SWING] /= hand.rules.unit
    return account


def _without_luck(accounts: np.ndarray) -> np.ndarray:
    """The losses, less what the luck predicts of them. Each half of the deals is fitted on the other."""
    losses = accounts[..., :_LUCK].copy()
    for seat in range(2 * (len(accounts) >= _LEAST_FITTED)):
        luck = accounts[:, seat, :, _LUCK:_FACED].reshape(len(accounts), -1)
        lost = accounts[:, seat, :, :_LUCK].reshape(len(accounts), -1)
        for half in range(2):
            known = luck[1 - half :: 2]
            slopes = np.linalg.lstsq(known - known.mean(axis=0), lost[1 - half :: 2], rcond=None)[0]
            losses[half::2, seat] -= (luck[half::2] @ slopes).reshape(-1, len(Street), len(WAYS))
    return losses


def _mean_and_error(by_deal_and_seat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    deals = by_deal_and_seat.mean(axis=1)
    return deals.mean(axis=0).round(10), (deals.std(axis=0, ddof=1) / len(deals) ** 0.5).round(10)


_WHERE = ("before the flop", "on the flop", "on the turn", "on the river")
_TELLING, _LEAST_BETS, _LESSER_LEAK = 0.8, 30, 0.3


def _advice(amounts: np.ndarray, errors: np.ndarray, counts: np.ndarray) -> str:
    """The costliest street of each costly way to lose, and the street on which its bets tell most."""

    def share(street: int, some: int, of: int) -> float:
        return float(counts[street, some] / max(counts[street, of], 1))

    def finding(street: int, way: int) -> str:
        cost = f"{_WHERE[street]}, which costs {amounts[street, way]:.2f} big blinds a hand"
        return (
            f"It folds too much {cost}: it folds to {share(street, _FOLDS, _FACED):.0%} of bets there. "
            "Defend with more hands.",
            f"It calls too much {cost}: it is behind in {share(street, _BEHIND, _CALLS):.0%} of its calls "
            "there. Call with fewer weak hands.",
            f"It bets too many weak hands {cost}: it is ahead in only {share(street, _AHEAD, _BETS):.0%} of "
            "its bets there. Bluff less.",
        )[way]

    sure = amounts * (amounts > 2 * errors)
    words = [
        finding(int(sure[:, way].argmax()), way)
        for way in np.argsort(-sure.max(axis=0))
        if sure[:, way].max() > _LESSER_LEAK * sure.max()
    ]
    told = {at: share(at, _AHEAD, _BETS) for at in range(len(Street)) if counts[at, _BETS] >= _LEAST_BETS}
    if told and told[street := max(told, key=told.__getitem__)] >= _TELLING:
        words.append(
            f"It bets only strong hands {_WHERE[street]}: it is ahead in {told[street]:.0%} of its bets "
            "there, so an opponent can fold to them, and attack when it checks. Add bluffs."
        )
    return " ".join(words)
