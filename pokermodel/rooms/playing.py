"""A generation: its scenario, the run that the projector shows, and places without that run's luck."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, groupby
from typing import Any

import numpy as np

from pokermodel.analysis.heads_up import Measure, exploitability
from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.cards.cards import CLASS_COUNT, CLASS_NAMES, DECK_SIZE, card_text, hand_class
from pokermodel.experiments.matches.match import match
from pokermodel.experiments.matches.plan import playable
from pokermodel.experiments.places import paired_places, places
from pokermodel.game.actions import Kind
from pokermodel.game.records import HandRecord, PlayerRecord
from pokermodel.game.rules import GAMES, HOLDEM, Street
from pokermodel.learning.registry import rule_classes
from pokermodel.population.replay import Replay
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.rooms import records
from pokermodel.rooms.records import Contestant, CostlyHand, Generation, RoomTerms, StudentEntry
from pokermodel.solving.behaviour import gains_by_hand
from pokermodel.strategies.bots.painted import Painted, ranges_of
from pokermodel.strategies.probes.player import WarmUp
from pokermodel.strategies.probes.policies import behaviour_of
from pokermodel.strategies.registry import strategy_classes, summary

_CLASSES = np.array([[hand_class(one, other) for other in range(DECK_SIZE)] for one in range(DECK_SIZE)])
TRIAL_HANDS = 10_000
_FRAMES = 100
_SECONDS = 7.0  # From Play to the first frame. The places get what the live run leaves.
_LIVE_PART = 0.3  # Of the progress bar.
BIG_BLIND = 2
_BUY_INS = 5  # In a starting stack. With so few, a losing strategy's agents die within a generation.
_TRIAL_BOTS = ("rational", "bluffer", "always-call", "threshold", "equilibrium")  # Quick, and never learn.
OnShare = Callable[[float], None]  # Gets the share of the work that is done, and may raise to stop.
MOST_HANDS = 2_000_000  # For each entry. A large class runs out of time first.
_LEAST_SECONDS = 2.0
_AGENTS = 1000  # In all. With fewer, most of the time would be spent in Python.
_SAMPLE_ROUNDS = 10
_LEAST_SAMPLES = 20
_LEAST_MEETINGS = 500  # Fewer hands may hold no large pot, and so hide how much is luck.
_RIVALS = 3
_WORDS = {Kind.FOLD: "folded", Kind.CHECK: "checked", Kind.CALL: "called {:g}", Kind.RAISE: "raised to {:g}"}


def strategy_text(entry: StudentEntry) -> str:
    """How a scenario file or a link names this entry."""
    return repr(Painted(**ranges_of(list(map(int, entry.chart))), size=entry.size, bluff=entry.bluff))


def scenario_of(terms: RoomTerms, players: Sequence[Contestant], names: Sequence[str], seed: int) -> Scenario:
    """The names change nothing but the labels of the results."""
    texts = [
        f"{strategy_text(player.entry)} as {name}" if player.entry else player.bot
        for player, name in zip(players, names, strict=True)
    ]
    return Scenario(
        population=dict.fromkeys(texts, terms.agents),
        game=terms.game,
        learning=terms.learning,
        seats=terms.seats,
        big_blind=BIG_BLIND,
        buy_in_bb=terms.big_blinds,
        stack=_BUY_INS * terms.big_blinds * BIG_BLIND,
        rounds=terms.rounds,
        seed=seed,
    )


def bots_for(game: str, seats: int) -> list[str]:
    """Without `best-reply`, which needs a target, and takes long to find its reply."""
    names = (name for name in playable(game, seats) if name not in (Painted.name, "best-reply"))
    return [name for name in names if not hasattr(strategy_classes()[name], "agent_class")]


def trial_bots(game: str) -> list[str]:
    return [name for name in _TRIAL_BOTS if name in playable(game, 2)]


def changed_terms(terms: RoomTerms, changes: dict[str, Any]) -> RoomTerms:
    """New terms, spelt properly. Seats and bots that cannot go on under a new game or table size give way."""
    new = RoomTerms.read(terms.model_dump() | changes)
    new.game, new.learning = (
        choose(new.game, HOLDEM, "game"),
        choose(new.learning, rule_classes(), "learning rule"),
    )
    if new.seats > (most := GAMES[new.game].most_seats) and "seats" in changes:
        raise InputError(f"{new.game} is played with {most} seats, not {new.seats}.")
    new.seats = min(new.seats, most)
    able = bots_for(new.game, new.seats)
    bots = [choose(bot, able, f"bot for {new.game}:") for bot in new.bots if bot in able or "bots" in changes]
    return new.model_copy(update={"bots": list(dict.fromkeys(bots))})


def teacher_options(terms: RoomTerms) -> dict[str, Any]:
    """What the teacher can choose from, each with its line of help."""
    kinds = strategy_classes()
    return {
        "games": {name: GAMES[name].help for name in HOLDEM},
        "rules": {name: summary(kind) for name, kind in rule_classes().items()},
        "bots": {name: summary(kinds[name]) for name in bots_for(terms.game, terms.seats)},
        "most_seats": GAMES[terms.game].most_seats,
    }


def play_generation(
    number: int,
    terms: RoomTerms,
    entries: Mapping[int, StudentEntry],
    seed: int,
    progress: OnShare = lambda _: None,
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
    shares = census["share"].round(6)
    frame_places = 1 + (shares[:, None, :] > shares[:, :, None]).sum(axis=2)  # Equal shares have one place.
    costly = _costly_hands(run, winnings, range(len(entries)), lambda: progress(_LIVE_PART))
    for at, player in enumerate(players):
        player.shares, player.deaths = shares[:, at].tolist(), census["deaths"][:, at].tolist()
        player.places, player.costly = frame_places[:, at].tolist(), costly.get(at)
        player.hands, player.won = int(winnings.deals[at].sum()), float(run.profits[at]) / BIG_BLIND
    rank(terms, players, seed, deadline, lambda done: progress(_LIVE_PART + (1 - _LIVE_PART) * done))
    return Generation(number=number, terms=terms, seed=seed, rounds=rounds, players=players)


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


def _costly_hands(
    run: Run, winnings: _Winnings, strategies: Iterable[int], between: Callable[[], None]
) -> dict[int, CostlyHand]:
    """By strategy. One that lost with no class of hand has none."""
    cells = [(at, int(winnings.gains[at].argmin())) for at in strategies if winnings.gains[at].min() < 0]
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
                seats=[(run.labels.index(each.strategy), _seen(each, agent)) for each in hand.players],
                seat=seat,
                board=list(map(card_text, hand.board)),
                moves=_moves(hand),
            )
    return found


def _seen(player: PlayerRecord, by: int) -> list[str]:
    return [card_text(card) if player.showed or player.agent == by else "??" for card in player.cards]


def _moves(hand: HandRecord) -> list[tuple[int, str, str]]:
    """Without the players' reasons, which would give their strategies away."""
    left, moves = [player.stack - player.blind for player in hand.players], []
    for move in hand.decisions:
        left[move.seat] -= move.paid
        is_bet = move.kind == Kind.RAISE and not move.call and move.street != Street.PREFLOP
        words = ("bet {:g}" if is_bet else _WORDS[move.kind]) + ", all-in" * (left[move.seat] == 0)
        amount = (move.bet if move.kind == Kind.RAISE else move.paid) / hand.rules.unit
        moves.append((move.seat, Street(move.street).name.title(), words.format(amount)))
    return moves


def rank(
    terms: RoomTerms, players: Sequence[Contestant], seed: int, deadline: float, progress: OnShare
) -> None:
    """Give each player its `average`, `prey` and `predators`. Identical entries play as one strategy.

    The measure is big blinds a hand against the whole class, as it was handed in. Stacks are filled up for
    each hand and nobody changes strategy, so that neither a wide swing nor an early lead counts for anything.

    Heads-up in a small game, a pairing is worked out over every deal: no number of hands that a class could
    wait for would part thirty similar charts. All other pairings are played, in more runs.
    """
    entries = [(player.entry, player.bot) for player in players]
    firsts, kinds, copies = np.unique(
        list(map(entries.index, entries)), return_inverse=True, return_counts=True
    )
    distinct, shares = [players[at] for at in firsts], copies / len(players)
    each = terms.seats * math.ceil(_AGENTS / (terms.seats * len(players)))  # So that every table is full.
    scenario = scenario_of(terms, distinct, [f"player {at}" for at in firsts], seed)
    population = dict(zip(scenario.population, (each * copies).tolist(), strict=True))
    scenario = scenario.replace(population=population, learning="none", reset_stacks=True)

    quick = [at for at, player in enumerate(distinct) if player.entry or player.bot in trial_bots(terms.game)]
    rates = _exact_rates(scenario, quick, lambda done: progress(done / 2))
    played, sample = np.isnan(rates), _Sample(scenario)
    if played.any():
        sample.play(max(deadline - time.monotonic(), _LEAST_SECONDS), lambda done: progress((1 + done) / 2))
    met = sample.met.clip(1)
    rates = np.where(played, sample.won / met, rates)
    variances = played * (sample.squares - sample.won**2 / (len(sample.rates) or 1)).clip(0) / met**2
    samples = max(len(sample.rates), _LEAST_SAMPLES)
    if terms.seats == 2:  # Each hand belongs to one pairing, in which one's luck is the other's bad luck.
        covariance = np.diag(variances @ shares**2) - variances * np.outer(shares, shares)
        table = places((rates @ shares)[kinds], covariance[np.ix_(kinds, kinds)], samples, same=list(kinds))
    else:
        table = paired_places(np.array(sample.rates)[:, kinds], same=list(kinds))

    rates[played & (sample.met < _LEAST_MEETINGS)] = 0
    for at, (player, kind) in enumerate(zip(players, kinds, strict=True)):
        # It wins nothing from itself, so whatever clearly differs from that pairing is a win or a loss.
        pairs = places(rates[kind], np.diag(variances[kind]), samples)
        rivals = [
            records.Rival(player=other, rate=rates[kind, its], margin=pairs.margin[its])
            for other, its in enumerate(kinds)
            if pairs.beats[its, kind] or pairs.beats[kind, its]
        ]
        rivals.sort(key=lambda rival: -abs(rival.rate))
        player.prey = [rival for rival in rivals if rival.rate > 0][:_RIVALS]
        player.predators = [rival for rival in rivals if rival.rate < 0][:_RIVALS]
        player.average = records.Average(
            place=int(table.place[at]),
            rate=table.mean[at],
            margin=table.margin[at],
            too_close=len(players) - 1 - len(rivals),
        )


def _exact_rates(scenario: Scenario, quick: Sequence[int], progress: OnShare) -> np.ndarray:
    """The big blinds a hand that each strategy wins from each other, or NaN where that must be played."""
    strategies, rules = scenario._strategies(), scenario._rules_by_round()[0]
    rates = np.where(np.eye(len(strategies)), 0, np.nan)
    if scenario.seats == 2 and rules.game.solvable:
        known = {at: behaviour_of(strategies[at], rules, rules.usual_stack, WarmUp()) for at in quick}
        for done, (one, other) in enumerate(combinations(known, 2)):
            progress(done / math.comb(len(known), 2))
            chips = np.mean([gains_by_hand(known[one], known[other], seat).sum() for seat in range(2)])
            rates[one, other], rates[other, one] = chips / BIG_BLIND, -chips / BIG_BLIND
    return rates


class _Sample:
    """What the strategies win in more runs of a scenario, in batches of a few rounds.

    Where several players win a pot, each loser pays them in proportion to their gains.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._hands = scenario, _SAMPLE_ROUNDS * np.array([*scenario.population.values()])
        self.rates: list[np.ndarray] = []  # Big blinds a hand, by batch and strategy.
        # By pairing: the big blinds that the row won, their squares by batch, and the hands played together.
        self.won, self.squares, self.met = np.zeros((3, len(self._hands), len(self._hands)))

    def play(self, seconds: float, progress: OnShare) -> None:
        run, began, done = Run(self._scenario, index=1), time.monotonic(), 0.0
        while done < 1:
            self._play_batch(run)
            batches = len(self.rates)
            spent = max((time.monotonic() - began) / seconds, batches * self._hands.min() / MOST_HANDS)
            progress(done := min(spent, batches / _LEAST_SAMPLES, 1))

    def _play_batch(self, run: Run) -> None:
        count, seats = len(self._hands), self._scenario.seats
        used, gain = np.empty((2, seats, _SAMPLE_ROUNDS, len(run.rows) // seats), np.int64)
        for round in range(_SAMPLE_ROUNDS):
            if run.finished:  # A bot that learns gets no more rounds for it than on the projector.
                run.restart(run.index + 1)
            run.step()
            seated = run._seated.reshape(-1, seats).T
            used[:, round], gain[:, round] = run.rows["strategy_used"][seated], run.rows["gain"][seated]
        won, lost = gain.clip(min=0), (-gain).clip(min=0) / BIG_BLIND
        parts, pairs = won / won.sum(axis=0).clip(min=1), (used[:, None] * count + used).ravel()
        taken = np.bincount(pairs, (parts[:, None] * lost).ravel(), count**2).reshape(count, count)
        self.won += (net := taken - taken.T)
        self.squares += net**2
        self.met += np.bincount(pairs, minlength=count**2).reshape(count, count)
        self.rates.append(net.sum(axis=1) / self._hands)
