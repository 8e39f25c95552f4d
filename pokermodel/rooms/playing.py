"""Playing a generation, measuring its strategies, and trying one entry against a bot."""

import time
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any

import numpy as np

from pokermodel.analysis.heads_up import Measure, exploitability
from pokermodel.base.names import choose
from pokermodel.cards.cards import CLASS_COUNT, CLASS_NAMES, DECK_SIZE, card_text, hand_class
from pokermodel.experiments.matches.match import match
from pokermodel.game.actions import Kind
from pokermodel.game.records import DecisionRecord, HandRecord
from pokermodel.game.rules import GAMES, Street
from pokermodel.population.replay import Replay
from pokermodel.population.run import Run
from pokermodel.rooms.ranking import Progress, rank
from pokermodel.rooms.records import Contestant, CostlyHand, Generation, RoomTerms, StudentEntry
from pokermodel.rooms.scenarios import BIG_BLIND, scenario_of, strategy_text, trial_bots

_CLASSES = np.array([[hand_class(one, other) for other in range(DECK_SIZE)] for one in range(DECK_SIZE)])
TRIAL_HANDS = 10_000
_FRAMES = 100
_SECONDS = 7.0  # From Play to the first frame. The places get what the live run leaves.
_LIVE_PART = 0.3  # Of the progress bar.


def play_generation(
    number: int,
    terms: RoomTerms,
    entries: Mapping[int, StudentEntry],
    seed: int,
    progress: Progress = lambda _: None,
) -> Generation:
    """`entries` are by student."""
    deadline = time.monotonic() + _SECONDS
    players = [Contestant(student=student, entry=entry) for student, entry in entries.items()]
    players += [Contestant(bot=bot) for bot in terms.bots]
    run = Run(scenario_of(terms, players, [f"player {at}" for at in range(len(players))], seed))
    rounds = np.unique(np.linspace(0, terms.rounds, _FRAMES + 1).round().astype(int)).tolist()
    winnings, censuses = _Winnings(len(players)), []
    for round in rounds:
        while run.now.round < round and not run.over:
            run.step()
            winnings.add_round(run)
            progress(_LIVE_PART * run.now.round / terms.rounds)
        censuses.append(run.census().copy())
    census = np.stack(censuses)
    places = _places(census)
    costly = _costly_hands(run, winnings, range(len(entries)), lambda: progress(_LIVE_PART))
    for at, player in enumerate(players):
        player.shares, player.deaths = (
            census["share"][:, at].round(6).tolist(),
            census["deaths"][:, at].tolist(),
        )
        player.places, player.costly = places[:, at].tolist(), costly.get(at)
        player.hands, player.won = int(winnings.deals[at].sum()), float(run.profits[at]) / BIG_BLIND
    rank(terms, players, seed, deadline, lambda done: progress(_LIVE_PART + (1 - _LIVE_PART) * done))
    return Generation(number=number, terms=terms, seed=seed, rounds=rounds, players=players)


def _places(census: np.ndarray) -> np.ndarray:
    """The live run's order by frame and strategy, from 1. Equal shares have the same place."""
    shares = census["share"].round(6)
    return 1 + (shares[:, None, :] > shares[:, :, None]).sum(axis=2)


def measure(entry: StudentEntry, terms: RoomTerms) -> Measure:
    """What its best reply wins from it, heads-up. A bound from played hands leaves out what may be luck."""
    quick = not GAMES[terms.game].solvable
    found = exploitability(strategy_text(entry), terms.game, stack_bb=terms.big_blinds, quick=quick)
    return Measure(max(0.0, found.exploitability - 2 * found.stderr), found.exact)


def try_entry(entry: StudentEntry, bot: object, terms: RoomTerms) -> dict[str, Any]:
    """Its big blinds a hand against a bot, heads-up. The cards are always the same, so tries compare."""
    bot = choose(bot, trial_bots(terms.game), "bot")
    stakes: dict[str, Any] = {"game": terms.game, "buy_in_bb": terms.big_blinds, "seed": 0}
    own = match(strategy_text(entry), bot, hands=TRIAL_HANDS, workers=1, **stakes).players.iloc[0]
    won = float(own["bb_per_hand"])
    return {"bot": bot, "hands": TRIAL_HANDS, "won": won, "margin": float(own["high"]) - won}


def prepare_trials() -> None:
    """Compile what a trial needs, before a whole class asks for one."""
    entry = StudentEntry(chart="2" * CLASS_COUNT, size=1, bluff=0)
    for bot in trial_bots(RoomTerms().game):
        try_entry(entry, bot, RoomTerms())


class _Winnings:
    """A hand counts for the strategy that played it, whichever strategy its agent began with."""

    def __init__(self, strategies: int) -> None:
        # By strategy and class of starting hand: chips won, deals, and the round and agent of the worst deal.
        self.gains, self.deals, self.worst, self.worst_round, self.worst_agent = np.zeros(
            (5, strategies, CLASS_COUNT), np.int64
        )

    def add_round(self, run: Run) -> None:
        """Count the round that was just played."""
        tables = run.now.table_count
        agents = run._seated[: run._table_ends[tables - 1] if tables else 0]
        used, gain, cards = (run.rows[name][agents] for name in ("strategy_used", "gain", "cards"))
        classes = _CLASSES[cards[:, 0], cards[:, 1]]
        np.add.at(self.gains, (used, classes), gain)
        np.add.at(self.deals, (used, classes), 1)
        for seat in np.flatnonzero(gain < self.worst[used, classes]):
            if gain[seat] < self.worst[cell := (used[seat], classes[seat])]:
                self.worst[cell], self.worst_agent[cell] = gain[seat], agents[seat]
                self.worst_round[cell] = run.now.round

    def costliest(self, strategy: int) -> int | None:
        """The class that lost it the most, if any lost."""
        worst = int(self.gains[strategy].argmin())
        return worst if self.gains[strategy, worst] < 0 else None


def _costly_hands(
    run: Run, winnings: _Winnings, strategies: Iterable[int], between: Callable[[], None]
) -> dict[int, CostlyHand]:
    """By strategy. One that lost with no class of hand has none."""
    cells = [(each, worst) for each in strategies if (worst := winnings.costliest(each)) is not None]
    round_of, replay, found = winnings.worst_round.__getitem__, Replay(run), {}
    for round, same_round in groupby(sorted(cells, key=round_of), lambda cell: int(round_of(cell))):
        before = replay.go_to(round - 1, between).save()
        for cell in same_round:
            if before:  # A replay watches one agent at a time, and would go back by starting again.
                replay.run.load(before)
            (hand,) = replay.hands(round, agent := int(winnings.worst_agent[cell]), between)
            seat = [player.agent for player in hand.players].index(agent)
            found[cell[0]] = CostlyHand(
                name=CLASS_NAMES[cell[1]],
                lost=-winnings.gains[cell] / hand.rules.unit,
                deals=int(winnings.deals[cell]),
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
