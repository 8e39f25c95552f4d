"""The result of a match, pooled from its sessions."""

import math
from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import Any, Protocol

import numpy as np
import pandas as pd

from pokermodel.base.settings import parse_number
from pokermodel.base.text import table_html, table_text
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.dealer import Dealer, marks_of
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.game.records import HandRecord
from pokermodel.strategies.strategy import definition

Rows = tuple[list[str], list[list[str]]]
_COUNTS = {
    "chips": "+,",
    "wins": ",",
    "ties": ",",
    "losses": ",",
    "showdowns": ",",
    "sessions_won": ",",
    "deviation": ".3f",
    "t": "+.2f",
    "won": ",",
    "drawn": ",",
    "lost": ",",
}


class Printed:
    """A result that shows the same sentences and tables in a terminal, a notebook and the command."""

    _plan: MatchPlan

    @cached_property
    def players(self) -> pd.DataFrame:
        raise NotImplementedError

    def _title(self) -> str:
        raise NotImplementedError

    def _blocks(self) -> Iterator[str | Rows]:
        yield self._title()
        yield standings(self)
        if self.players["stderr"].notna().all():
            yield "± gives the 95% confidence interval."
        else:
            yield "One rotation of the seats is too few for a confidence interval."

    def __repr__(self) -> str:
        return "\n\n".join(part if isinstance(part, str) else table_text(*part) for part in self._blocks())

    def _repr_html_(self) -> str:
        return "\n".join(
            f"<p>{escape(part)}</p>" if isinstance(part, str) else table_html(*part)
            for part in self._blocks()
        )


class Crossed(Protocol):
    """What `cross_table` needs of a league."""

    @property
    def players(self) -> pd.DataFrame: ...
    @property
    def payoffs(self) -> pd.DataFrame: ...


def standings(result: Printed) -> Rows:
    table = result.players
    shown = [name for name in _COUNTS if name in table]
    columns = [
        list(table.index),
        rates(table),
        *([_figure(value, _COUNTS[name]) for value in table[name]] for name in shown),
    ]
    header = ["player", f"{result._plan.unit} a hand", *(name.replace("_", " ") for name in shown)]
    return header, [list(row) for row in zip(*columns, strict=True)]


def rates(table: pd.DataFrame) -> list[str]:
    """Each row's winnings a hand ± its 95% interval, to as many places as the narrowest interval needs."""
    margins = table["high"] - table["bb_per_hand"]
    narrowest = margins[margins > 0].min()
    places = 3 if math.isnan(narrowest) else min(max(3, 1 - math.floor(math.log10(narrowest))), 6)
    return [
        f"{mean:+,.{places}f}" + ("" if math.isnan(margin) else f" ± {margin:,.{places}f}")
        for mean, margin in zip(table["bb_per_hand"], margins, strict=True)
    ]


def cross_table(result: Crossed) -> Rows:
    """What each row wins from each column. Columns go by their place in the league."""
    names = list(result.players.index)
    rows = [
        [f"{place} {name}", *(_figure(value, "+.3f") for value in result.payoffs.loc[name][names])]
        for place, name in enumerate(names, 1)
    ]
    return ["against", *(str(place + 1) for place in range(len(names)))], rows


def _figure(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)


class MatchResult(Printed):
    """What `match` returns. Winnings are in big blinds, or in antes where a game has no blinds.

    `hands` is the number counted in each session, and `seed` repeats the match.
    """

    def __init__(self, plan: MatchPlan) -> None:
        self._plan, self._marks = plan, marks_of(plan)
        self.hands, self.seed = plan.hands, plan.seed
        self._last_scores: list[np.ndarray] = []
        # By mark and player, over all rotations so far: the mean gain, and the sum of squares about it.
        self._mean, self._squares = np.zeros((2, len(self._marks), plan.seats))

    def _add_session(self, history: np.ndarray) -> None:
        """Pool one more session, by the formula of Chan, Golub and LeVeque (1979)."""
        rotations, before = self._marks[:, None], len(self._last_scores)
        offset = (history["chips"] - history["first"] * rotations) / rotations
        step = history["first"] + offset - self._mean
        self._squares += np.maximum(history["squares"] - offset**2 * rotations, 0)
        self._squares += step**2 * rotations * before / (before + 1)
        self._mean += step / (before + 1)
        self._last_scores.append(history[-1].copy())

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player, in the order given. The index is its name."""
        plan, scores = self._plan, np.stack(self._last_scores)
        totals = {name: scores[name].sum(axis=0) for name in ("chips", "wins", "ties", "showdowns")}
        hands = plan.hands * plan.sessions
        mean, stderr = totals["chips"] / (hands * plan.rules.unit), self._stderr()[-1]
        margin = half_width(stderr, plan.rotations * plan.sessions)
        columns = {
            "strategy": list(map(definition, plan.strategies)),
            "bb_per_hand": mean,
            "stderr": stderr,
            "low": mean - margin,
            "high": mean + margin,
            "chips": totals["chips"],
            "wins": totals["wins"],
            "ties": totals["ties"],
            "losses": hands - totals["wins"] - totals["ties"],
            "showdowns": totals["showdowns"],
        }
        table = pd.DataFrame(columns, pd.Index(plan.names, name="name"))
        if plan.sessions == 1:
            return table
        deviation = (self.sessions - self.sessions.iloc[0]).std()
        t = mean * np.sqrt(plan.sessions) / deviation.where(deviation > 0)
        return table.assign(sessions_won=(self.sessions > 0).sum(), deviation=deviation, t=t)

    @cached_property
    def sessions(self) -> pd.DataFrame:
        """Big blinds a hand, with a row for each session and a column for each player."""
        chips = np.stack(self._last_scores)["chips"]
        rates = chips / (self.hands * self._plan.rules.unit)
        return pd.DataFrame(rates, pd.RangeIndex(len(chips), name="session"), self._plan.names)

    @cached_property
    def running(self) -> pd.DataFrame:
        """Winnings so far in the mean session, with a 95% interval: `hand, name, winnings, low, high`."""
        plan = self._plan
        hands = self._marks[:, None] * plan.seats
        winnings = self._mean * self._marks[:, None] / plan.rules.unit
        margin = hands * half_width(self._stderr(), self._marks[:, None] * plan.sessions)
        values = {"winnings": winnings, "low": winnings - margin, "high": winnings + margin}
        return pd.DataFrame(
            {"hand": np.append(0, hands).repeat(plan.seats), "name": plan.names * (len(hands) + 1)}
            | {name: np.append(np.zeros(plan.seats), column) for name, column in values.items()}
        )

    def _stderr(self) -> np.ndarray:
        """Of big blinds a hand, by mark and player. NaN where there has been only one rotation."""
        samples = self._marks[:, None] * float(self._plan.sessions)
        variance = self._squares / np.where(samples > 1, samples - 1, np.nan)
        return np.sqrt(variance / samples) / (self._plan.seats * self._plan.rules.unit)

    def records(self, start: int = 0, stop: int | None = None, *, session: int = 0) -> Iterator[HandRecord]:
        """A session's hands from `start` up to `stop`, counting from 0. They are dealt again, not stored."""
        start = parse_number(start, "start", minimum=0, maximum=self.hands - 1)
        stop = self.hands if stop is None else min(parse_number(stop, "stop", minimum=start + 1), self.hands)
        session = parse_number(session, "session", minimum=0, maximum=self._plan.sessions - 1)
        return Dealer(self._plan).hands(session, start, stop)

    def to_dict(self) -> dict[str, Any]:
        """What `pokermodel match --json` prints. A figure that cannot be worked out is None."""
        return {"players": plain_rows(self.players), **terms_of(self._plan)}

    def _title(self) -> str:
        return describe_match(self._plan)


def plain_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    rows = table.reset_index().astype(object)
    return rows.where(rows.notna(), None).to_dict("records")


def terms_of(plan: MatchPlan) -> dict[str, Any]:
    names = ("game", "hands", "sessions", "warm_up", "duplicate", "seed")
    return {name: getattr(plan, name) for name in names} | {
        "fresh_deals_for": list(plan.fresh_deals_for),
        "buy_in": plan.stack,
        "unit_chips": plan.rules.unit,
    }


def describe_match(plan: MatchPlan) -> str:
    """What was played, in a line."""
    sessions = f"{plan.sessions:,} sessions of " if plan.sessions > 1 else ""
    warm_up = f" after {plan.warm_up:,} to warm up" if plan.warm_up else ""
    hands = f"{plan.hands:,} {'duplicate ' if plan.duplicate else ''}hands of {plan.rules.game.name}"
    plain = ", ".join(plan.fresh_deals_for)
    fresh = f", and fresh deals wherever plain Python plays ({plain})" if plain else ""
    return f"{sessions}{hands}{warm_up}, with stacks of {plan.stack:,} (seed {plan.seed}){fresh}"
