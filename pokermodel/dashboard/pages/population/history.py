"""The main page's model and its past, its learners' too, kept in bounded memory however long it runs."""

import itertools
import threading
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.analysis.heads_up import (
    HandChances,
    chart_of,
    check_heads_up,
    exploitability,
    starting_stakes,
)
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.slices import Slicer
from pokermodel.cards.preflop import CLASS_EQUITY
from pokermodel.charts.hands import move_cells
from pokermodel.dashboard import widgets as ui
from pokermodel.experiments.simulate import tidy_frame
from pokermodel.game.actions import CALL
from pokermodel.game.position import Position
from pokermodel.game.rules import Sizing
from pokermodel.population.model import PokerModel
from pokermodel.population.replay import Checkpoints
from pokermodel.population.run import Run
from pokermodel.population.scenario.ignored import has_learners
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.solving.behaviour import Behaviour, Known
from pokermodel.solving.deals import deals_of
from pokermodel.solving.policy import Policy
from pokermodel.strategies.bots.equilibrium import Equilibrium
from pokermodel.strategies.probes.player import WarmUp
from pokermodel.strategies.probes.policies import behaviour_of

_MOST_SAMPLES = 256
_MOST_SAMPLE_BYTES = 16 * 2**20
_SAMPLE = np.dtype([("unique_id", np.int64), ("stack", np.int64)])
CHARTED = ("share", "deaths", "chips")
_MOST_KEPT = 2048
_MOST_DRAWN = 128
_serials = itertools.count(1)
_REST = 3  # Times as long as the look.
_SPACING = 1.02  # A curve keeps a point if its round is this many times the last one's.
_BLUFFING_SPOT = "After a check"


class HandChart:
    """Where a policy is drawn: at hold'em's first move, or at four points of a small game's first street."""

    def __init__(self, scenario: Scenario) -> None:
        self._rules = rules = scenario._rules_by_round()[0]
        if not rules.holdem:
            rules.game.check_solvable()
        self._root = root = Position.start(rules, *[rules.usual_stack] * scenario.seats)
        if root.spot.actor < 0:
            raise InputError("With these stacks, nobody has a decision to make.")
        self._deals, self._positions = deals_of(rules), {"First to act": root}
        if not rules.holdem:
            checked, bet = root.after(CALL), root.spot.raises[0]
            self._positions |= {_BLUFFING_SPOT: checked, "Facing a bet": root.after(bet)}
            self._positions["Facing a bet, having checked"] = checked.after(bet)
        names = self._deals.names
        ranked = np.argsort(CLASS_EQUITY[2]) if rules.holdem else range(len(names))
        self._weakest = [names[place] for place in ranked[: max(len(names) // 3, 1)]]
        self.bluff = f"bet {' or '.join(self._weakest)} after a check"
        self.scope = "On the first street" * (rules.streets > 1)
        if rules.holdem:
            self.bluff = "open with a raise, holding a hand from the worst third"
            self.scope = "At the first move"

    def of(self, policy: Policy) -> tuple[list[dict[str, Any]], float]:
        """The cells of its chart, and its chance of bluffing."""
        return self._of(Known(self._root, self._deals, policy.at))

    def of_equilibrium(self) -> tuple[list[dict[str, Any]], float] | None:
        if self._root.hand.seats > 2 or not self._rules.game.solvable:
            return None
        return self._of(behaviour_of(Equilibrium(), self._rules, self._rules.usual_stack, WarmUp()))

    def _of(self, behaviour: Behaviour) -> tuple[list[dict[str, Any]], float]:
        charts = {title: chart_of(behaviour, position) for title, position in self._positions.items()}
        spot: HandChances = charts.get(_BLUFFING_SPOT) or next(iter(charts.values()))
        bets = [by_hand[name] for to, by_hand in spot.chances.items() if to > CALL for name in self._weakest]
        rules = self._rules
        all_in = limits.CHIPS.most if rules.sizing == Sizing.FIXED else rules.usual_stack - rules.ante
        return move_cells(charts, all_in, cap=rules.cap), sum(bets) / len(self._weakest)


class _Curve:
    """Points that begin with their round. They thin out with time, but the latest is always there."""

    def __init__(self) -> None:
        self.points: list[tuple[Any, ...]] = []  # It is replaced whole, since another thread reads it.
        self.round, self.rests_until = -1, 0.0

    def is_due(self, round: int, hurry: bool) -> bool:
        return round != self.round and (hurry or time.monotonic() > self.rests_until)

    def add(self, began: float, round: int, *figures: Any) -> None:
        is_close = len(self.points) > 1 and self.points[-1][0] < _SPACING * self.points[-2][0]
        self.points = [*self.points[: len(self.points) - is_close], (round, *figures)]
        self.round, self.rests_until = round, (now := time.monotonic()) + _REST * (now - began)


class LearningCurves:
    """Follows a run's learners: their chart of hands, their bluffing and their exploitability.

    Each look is followed by a rest several times as long, so that play keeps most of the time. Finding the
    exploitability can take seconds, so it has a thread. A policy is kept only while it is being measured.
    """

    def __init__(self, run: Run) -> None:
        self._run, self._bluffing, self._exploitability = run, _Curve(), _Curve()
        self._chart: HandChart | None = None
        self._cells: list[dict[str, Any]] = []
        self._thread = threading.Thread()
        self._uncharted = self._unmeasured = ""  # The reasons.

    def follow(self, *, hurry: bool) -> None:
        """Look at the run as it stands, unless it is time to rest."""
        round, began = self._run.now.round, time.monotonic()
        if not self._bluffing.is_due(round, hurry) and not (hurry and self.is_behind):
            return
        try:
            self._chart = self._chart or HandChart(self._run.scenario)
            policy = self._run.policy()
        except InputError as error:
            self._uncharted, self._cells = str(error), []
            return
        (self._cells, bluffing), self._uncharted = self._chart.of(policy), ""
        if round != self._bluffing.round:
            self._bluffing.add(began, round, bluffing)
        if self._exploitability.is_due(round, hurry) and not (self._unmeasured or self._thread.is_alive()):
            self._thread = threading.Thread(target=self._measure, args=[policy, round], daemon=True)
            self._thread.start()

    def _measure(self, policy: Policy, round: int) -> None:
        began, scenario = time.monotonic(), self._run.scenario
        try:
            check_heads_up(scenario)
            found = exploitability(policy, quick=True, **starting_stakes(scenario))
            self._exploitability.add(began, round, found.exploitability, found.exact)
        except Exception as error:
            self._unmeasured = ui.explain_error(error)

    @property
    def is_behind(self) -> bool:
        """Whether a figure for this round is still to come."""
        measured = self._unmeasured or self._exploitability.round == self._run.now.round
        return not (self._uncharted or (measured and self._bluffing.round == self._run.now.round))

    @property
    def bluffing(self) -> float | None:
        """At the latest look."""
        return self._bluffing.points[-1][1] if self._cells else None

    def frame(self, seen: object, serial: int) -> dict[str, Any]:
        """What the browser draws. It passes back the `seen` entry, and gets no more if nothing is new."""
        now = [serial, self._bluffing.round, self._exploitability.round, self._uncharted, self._unmeasured]
        news = {
            "cells": self._cells,
            "bluffing": self._bluffing.points,
            "exploitability": self._exploitability.points,
            "uncharted": self._uncharted,
            "unmeasured": self._unmeasured,
        }
        return {"seen": now} | ({} if seen == now else news)


class RunHistory:
    """Plays a model, and keeps evenly spaced censuses and `stacks`. When full, it drops every other one."""

    def __init__(self, scenario: Scenario) -> None:
        self.model = PokerModel(scenario)
        self.run = self.model._run  # The arrays behind the model, which the page draws from.
        self.serial = next(_serials)
        self.stride = 1
        self.present = self.run.census().copy()
        self._kept = np.zeros((_MOST_KEPT + 1, len(self.present)), self.present.dtype)
        self._kept[0] = self.present
        self._slicer = Slicer()
        self.checkpoints, self._stack_stride = Checkpoints(self.run), 1
        self.stacks: dict[int, np.ndarray] = {}  # By round. Replaced whole, since other threads read it.
        self._sample_stacks()
        self.curves = LearningCurves(self.run) if has_learners(scenario) else None

    @property
    def round(self) -> int:
        return self.model.round

    def advance(self, goal: int, seconds: float) -> None:
        """Play towards a round, for no more than about so long."""
        if self.run.over:
            return
        for _ in self._slicer.run(self._play, goal - self.round, seconds):
            if self.run.over:
                break

    def _play(self, rounds: int) -> int:
        """Play up to so many rounds, keep the censuses that are due, and return how many were played."""
        limits.LIVE_AGENTS.check(self.run.now.alive, advice="So many have joined that play cannot go on.")
        began, start = time.perf_counter(), self.round
        stop = start + min(rounds, self._stack_stride - start % self._stack_stride)
        while stop // self.stride > _MOST_KEPT:
            self._kept[: _MOST_KEPT // 2 + 1] = self._kept[::2]
            self.stride *= 2
        first, last = self.round // self.stride + 1, stop // self.stride
        due = [place * self.stride for place in range(first, last + 1)]
        censuses = self.model._play_to(due if stop in due[-1:] else [*due, stop])
        self._kept[first : last + 1], self.present = censuses[: len(due)], censuses[-1].copy()
        self._sample_stacks()
        self.checkpoints.after_play(time.perf_counter() - began)
        return self.round - start

    def _sample_stacks(self) -> None:
        if self.round % self._stack_stride:
            return
        sample = self.run.rows[["unique_id", "stack"]].astype(_SAMPLE)
        kept = {**self.stacks, self.round: sample}
        if len(kept) > _MOST_SAMPLES or len(kept) * sample.nbytes > _MOST_SAMPLE_BYTES:
            self._stack_stride *= 2
        self.stacks = {round: each for round, each in kept.items() if round % self._stack_stride == 0}

    def _since(self, start: int, step: int) -> tuple[list[int], np.ndarray]:
        """Every `step`th past round from `start` on, and then the present one."""
        rounds = list(range(start, self.round, step))
        past = self._kept[start // self.stride :: step // self.stride][: len(rounds)]
        return [*rounds, self.round], np.concatenate([past, self.present[None]], dtype=past.dtype)

    def table(self, *, profit: bool = False) -> pd.DataFrame:
        """The columns of `simulate`, for the rounds that are kept."""
        rounds, censuses = self._since(0, self.stride)
        return tidy_frame(censuses[None], [0], rounds, self.run.labels, profit=profit)

    def new_points(self, seen: Any, measures: Sequence[str] = CHARTED) -> dict[str, Any]:
        """The chart points that a browser lacks. It passes back the `seen` entry of its last answer."""
        step = self.stride
        while self.round > step * _MOST_DRAWN:
            step *= 2
        keep = int(seen[2]) if seen and seen[:2] == [self.serial, step] else 0
        rounds, censuses = self._since(keep * step, step)
        return {
            "seen": [self.serial, step, keep + len(rounds) - 1],
            "keep": keep,
            "labels": self.run.labels,
            "rounds": rounds,
            **{name: _plain(censuses[name]) for name in measures if name in (censuses.dtype.names or ())},
        }


def _plain(numbers: np.ndarray) -> Any:
    """As lists for JSON, which has no NaN."""
    return np.where(np.isnan(numbers), np.array(None), numbers.round(4)).tolist()
