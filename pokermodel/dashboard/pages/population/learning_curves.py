"""Following a run's learners: their chart of hands, their bluffing and their exploitability.

Each look is followed by a rest several times as long, so that play keeps most of the time. Finding the
exploitability can take seconds, so it has a thread.
"""

import threading
import time
from typing import Any

import numpy as np

from pokermodel.analysis.heads_up import Chart, chart_of, check_heads_up, exploitability, starting_stakes
from pokermodel.base.errors import InputError
from pokermodel.cards.preflop import CLASS_EQUITY
from pokermodel.charts.live import policy_cells
from pokermodel.dashboard.widgets import explain_error
from pokermodel.game.actions import CALL
from pokermodel.game.position import Position
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.solving.behaviour import Behaviour, Known
from pokermodel.solving.deals import deals_of
from pokermodel.solving.policy import Policy
from pokermodel.strategies.bots.equilibrium import Equilibrium
from pokermodel.strategies.probes.policies import behaviour_of
from pokermodel.strategies.probes.warm_up import WarmUp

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
            self.bluff, self.scope = (
                "open with a raise, holding a hand from the worst third",
                "At the first move",
            )

    def of(self, policy: Policy) -> tuple[list[dict[str, Any]], float]:
        """The cells of its chart, and its chance of bluffing."""
        return self._of(Known(self._root, self._deals, policy.at))

    def of_equilibrium(self) -> tuple[list[dict[str, Any]], float] | None:
        if self._root.hand.seats > 2 or not self._rules.game.solvable:
            return None
        return self._of(behaviour_of(Equilibrium(), self._rules, self._rules.usual_stack, WarmUp()))

    def _of(self, behaviour: Behaviour) -> tuple[list[dict[str, Any]], float]:
        charts = {title: chart_of(behaviour, position) for title, position in self._positions.items()}
        spot: Chart = charts.get(_BLUFFING_SPOT) or next(iter(charts.values()))
        bets = [by_hand[name] for to, by_hand in spot.chances.items() if to > CALL for name in self._weakest]
        return policy_cells(charts, self._rules), sum(bets) / len(self._weakest)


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
    """It keeps figures, and a policy only while that is being measured."""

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
            self._unmeasured = explain_error(error)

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
