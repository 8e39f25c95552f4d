"""A generation's places and pairings, without the luck of the one run that the projector shows.

The measure is big blinds a hand against the whole class, as it was handed in. Stacks are filled up for each
hand and nobody changes strategy, so that neither a wide swing nor an early lead counts for anything.

Heads-up in a small game, a pairing is worked out over every deal: no number of hands that a class could wait
for would part thirty similar charts. All other pairings are played, in more runs.
"""

import math
import time
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from pokermodel.experiments.places import paired_places, places
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.rooms.records import Average, Contestant, Rival, RoomTerms
from pokermodel.rooms.scenarios import BIG_BLIND, scenario_of, trial_bots
from pokermodel.solving.behaviour import gains_by_hand
from pokermodel.strategies.probes.policies import behaviour_of
from pokermodel.strategies.probes.warm_up import WarmUp

Progress = Callable[[float], None]  # Gets the share of the work that is done, and may raise to stop.
MOST_HANDS = 2_000_000  # For each entry. A large class runs out of time first.
_LEAST_SECONDS = 2.0
_AGENTS = 1000  # In all. With fewer, most of the time would be spent in Python.
_SAMPLE_ROUNDS = 10
_LEAST_SAMPLES = 20
_LEAST_MEETINGS = 500  # Fewer hands may hold no large pot, and so hide how much is luck.
_RIVALS = 3


def rank(
    terms: RoomTerms, players: Sequence[Contestant], seed: int, deadline: float, progress: Progress
) -> None:
    """Give each player its `average`, `prey` and `predators`. Identical entries play as one strategy."""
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
    rates, variances = np.where(played, sample.pair_rates(), rates), played * sample.pair_variances()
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
            Rival(player=other, rate=rates[kind, its], margin=pairs.margin[its])
            for other, its in enumerate(kinds)
            if pairs.beats[its, kind] or pairs.beats[kind, its]
        ]
        rivals.sort(key=lambda rival: -abs(rival.rate))
        player.prey = [rival for rival in rivals if rival.rate > 0][:_RIVALS]
        player.predators = [rival for rival in rivals if rival.rate < 0][:_RIVALS]
        player.average = Average(
            place=int(table.place[at]),
            rate=table.mean[at],
            margin=table.margin[at],
            too_close=len(players) - 1 - len(rivals),
        )


def _exact_rates(scenario: Scenario, quick: Sequence[int], progress: Progress) -> np.ndarray:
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
        self._won, self._squares, self.met = np.zeros((3, len(self._hands), len(self._hands)))

    def play(self, seconds: float, progress: Progress) -> None:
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
        self._won += (net := taken - taken.T)
        self._squares += net**2
        self.met += np.bincount(pairs, minlength=count**2).reshape(count, count)
        self.rates.append(net.sum(axis=1) / self._hands)

    def pair_rates(self) -> np.ndarray:
        """The big blinds that each row won from each column, for each hand that they played together."""
        return self._won / self.met.clip(1)

    def pair_variances(self) -> np.ndarray:
        return (self._squares - self._won**2 / (len(self.rates) or 1)).clip(0) / self.met.clip(1) ** 2
