"""The result of a match, pooled from its sessions, and that of a league, with their tables for people."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base.settings import parse_number
from pokermodel.base.text import Block, TextTable, block_html, counted, table_text
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.dealer import Dealer, marks_of
from pokermodel.experiments.matches.plan import MatchPlan, player_names
from pokermodel.experiments.places import PLACES_NOTE, round_robin_places
from pokermodel.game.records import HandRecord
from pokermodel.strategies.strategy import Strategy, definition, result_label

Rows = tuple[list[str], list[list[str]]]
LEAGUE_RULES = f"{PLACES_NOTE} A match is drawn when its players' intervals overlap."
_STYLES = {"chips": "+,", "deviation": ".3f", "t": "+.2f"}  # The other columns are counts.


class _Result(ABC):
    """It shows the same sentences and tables in a terminal, a notebook and the command."""

    _plan: MatchPlan

    @abstractmethod
    def _blocks(self) -> list[Block]: ...

    def __repr__(self) -> str:
        texts = (part if isinstance(part, str) else table_text(*part[1:]) for part in self._blocks())
        return "\n\n".join(texts)

    def _repr_html_(self) -> str:
        return "\n".join(map(block_html, self._blocks()))


class MatchResult(_Result):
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
        if plan.sessions > 1:
            deviation = (self.sessions - self.sessions.iloc[0]).std()
            t = mean * np.sqrt(plan.sessions) / deviation.where(deviation > 0)
            table = table.assign(sessions_won=(self.sessions > 0).sum(), deviation=deviation, t=t)
        squares = scores["hand_squares"].sum(axis=0) / plan.rules.unit**2
        table["hand_deviation"] = np.sqrt(np.maximum(squares - hands * mean**2, 0) / (hands - 1))
        edge = table["bb_per_hand"].where(table["low"] > 0)
        return table.assign(hands_to_lead=_hands_to_lead(table["hand_deviation"], edge))

    @property
    def raked(self) -> int:
        """The chips that the house took."""
        return -int(self.players["chips"].sum())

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
        return {"players": _plain_rows(self.players), "raked": self.raked, **terms_of(self._plan)}

    def _blocks(self) -> list[Block]:
        return [describe_match(self._plan), standings(self), margin_note(self), skill_or_luck(self)]


def _hands_to_lead(deviation: Any, edge: Any) -> Any:
    """After so many hands, a player with this edge is ahead with 95% probability, if its total is normal."""
    return np.maximum(np.ceil((1.645 * deviation / edge) ** 2), 1)


def skill_or_luck(result: MatchResult) -> str:
    """How long the best player's edge takes to show, and what the house took."""
    name = str(result.players["bb_per_hand"].idxmax())
    best: Any = result.players.loc[name]
    deviation, hands = best["hand_deviation"], best["hands_to_lead"]
    words = f"For {name}, one hand has a standard deviation of {deviation:,.2f} {result._plan.unit}. "
    if math.isnan(hands):
        words += "Nobody is shown to win in the long run."
    else:
        least, most = (_hands_to_lead(deviation, best[end]) for end in ("high", "low"))
        doubt = f" ({least:,.0f} to {most:,.0f})" * bool(least < most)
        words += f"It is ahead with 95% probability after about {counted(int(hands), 'hand')}{doubt}."
    return words + f" The house took {result.raked:,} chips." * bool(result._plan.rules.rake)


class LeagueResult(_Result):
    """What `league` returns. `matches` holds each pair's `MatchResult`, by the pair's names."""

    def __init__(self, plan: MatchPlan, players: Sequence[Strategy], results: list[MatchResult]) -> None:
        self._plan, self._names = plan, player_names(map(result_label, players))
        self._kinds = [(type(each), definition(each)) for each in players]  # What each is, whatever its name.
        self.matches = dict(zip(combinations(self._names, 2), results, strict=True))
        self.hands, self.seed = plan.hands, plan.seed

    @cached_property
    def payoffs(self) -> pd.DataFrame:
        """The big blinds a hand that each row wins from each column. The diagonal is NaN."""
        return self._grid("bb_per_hand")

    @cached_property
    def stderrs(self) -> pd.DataFrame:
        """The standard errors of `payoffs`."""
        return self._grid("stderr")

    @cached_property
    def players(self) -> pd.DataFrame:
        """The league table, best first. A match is drawn when its players' 95% intervals overlap."""
        opponents = len(self._names) - 1
        mean = self.payoffs.mean(axis=1)
        stderr = (self.stderrs**2).sum(axis=1, min_count=1) ** 0.5 / opponents
        samples = self._plan.rotations * self._plan.sessions
        margin = half_width(stderr, samples)
        beats = self._grid("low") > self._grid("high").to_numpy().T  # Not against zero: both pay the rake.
        won, lost = beats.sum(axis=1), beats.sum(axis=0).rename_axis("name")
        columns = {"bb_per_hand": mean, "stderr": stderr, "low": mean - margin, "high": mean + margin}
        table = pd.DataFrame(columns | {"won": won, "drawn": opponents - won - lost, "lost": lost})
        table["place"] = round_robin_places(self.payoffs, self.stderrs, samples, same=self._kinds).place
        return table.sort_values(["place", "bb_per_hand"], ascending=[True, False], kind="stable")

    def _grid(self, column: str) -> pd.DataFrame:
        grid = np.full((len(self._names), len(self._names)), np.nan)
        for pair, result in self.matches.items():
            first, second = map(self._names.index, pair)
            grid[first, second], grid[second, first] = result.players[column]
        return pd.DataFrame(grid, pd.Index(self._names, name="name"), self._names)

    def to_dict(self) -> dict[str, Any]:
        """What `pokermodel match --round-robin --json` prints."""
        matches = [
            {
                "players": _plain_rows(result.players.set_axis(pd.Index(pair, name="name"))),
                "seed": result.seed,
                "duplicate": result._plan.duplicate,
            }
            for pair, result in self.matches.items()
        ]
        return {"players": _plain_rows(self.players), "matches": matches, **terms_of(self._plan)}

    def _blocks(self) -> list[Block]:
        title = f"Each pair: {describe_match(self._plan)}"
        return [title, standings(self), margin_note(self), LEAGUE_RULES, TextTable("", *cross_table(self))]


def _plain_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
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


def standings(result: MatchResult | LeagueResult) -> TextTable:
    table = result.players
    told_apart = ["place", "hand_deviation", "hands_to_lead"]
    shown = table.loc[:, "high":].columns[1:].drop(told_apart, errors="ignore")
    columns = [
        list(table.index),
        _rates(table),
        *([_figure(value, _STYLES.get(name, ",")) for value in table[name]] for name in shown),
    ]
    header = ["player", f"{result._plan.unit} a hand", *(name.replace("_", " ") for name in shown)]
    if "place" in table:
        header, columns = ["place", *header], [list(map(str, table["place"])), *columns]
    return TextTable("", header, [list(row) for row in zip(*columns, strict=True)], 1 + ("place" in table))


def margin_note(result: MatchResult | LeagueResult) -> str:
    if result.players["stderr"].isna().any():
        return "One rotation of the seats is too few for a confidence interval."
    return "± gives the 95% confidence interval."


def _rates(table: pd.DataFrame) -> list[str]:
    """Each row's winnings a hand ± its 95% interval, to as many places as the narrowest interval needs."""
    margins = table["high"] - table["bb_per_hand"]
    narrowest = margins[margins > 0].min()
    places = 3 if math.isnan(narrowest) else min(max(3, 1 - math.floor(math.log10(narrowest))), 6)
    return [
        f"{mean:+,.{places}f}" + ("" if math.isnan(margin) else f" ± {margin:,.{places}f}")
        for mean, margin in zip(table["bb_per_hand"], margins, strict=True)
    ]


def cross_table(result: LeagueResult) -> Rows:
    return lettered_table(result.payoffs.loc[result.players.index, result.players.index], "+.3f")


def lettered_table(payoffs: pd.DataFrame, style: str) -> Rows:
    """What each row wins from each column. They go by letters, since numbers would read as places."""
    letters = [first + last for first in ("", *ascii_uppercase) for last in ascii_uppercase][: len(payoffs)]
    rows = [
        [f"{letter}: {name}", *(_figure(value, style) for value in row)]
        for letter, name, row in zip(letters, payoffs.index, payoffs.to_numpy(), strict=True)
    ]
    return ["against", *letters], rows


def _figure(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)
