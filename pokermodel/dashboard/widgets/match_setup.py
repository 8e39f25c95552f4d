"""The players and stakes of a match: the controls and links that the match and table pages share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import match_keys, spell
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import ScenarioField, SettingField, StrategyList
from pokermodel.experiments.matches.plan import (
    MATCH_OPTIONS,
    MATCH_SETTINGS,
    MatchPlan,
    plain_python,
    plan_match,
    playable,
)
from pokermodel.game.rules import parse_game
from pokermodel.population.scenario.scenario import SETTINGS, parse_setting
from pokermodel.strategies.registry import parse_strategy

_KNOWN = {name: SETTINGS[name] for name in MATCH_SETTINGS} | MATCH_OPTIONS


@dataclass(frozen=True)
class MatchSetup:
    """The players, and the arguments of `match` that were set."""

    players: tuple[str, ...]
    given: Mapping[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name, _KNOWN[name].default)

    def change(self, **values: Any) -> "MatchSetup":
        """A seed of None is drawn at once, so that the address holds it."""
        given = {**self.given, **values}
        return replace(self, given=given | ({"seed": draw_seed()} if given.get("seed") is None else {}))

    def plan(self, players: Sequence[str] = (), **changes: Any) -> MatchPlan:
        given = {**self.given, **changes}
        options = {name: given.pop(name) for name in MATCH_OPTIONS if name in given}
        return plan_match(players or self.players, given, **options)

    def made_by(self, **changes: object) -> dict[str, Any]:
        """For the record of a result: the players and every setting."""
        return {"strategies": self.players, "settings": {name: self[name] for name in _KNOWN} | changes}

    def query(self, **more: object) -> dict[str, object]:
        given = {name: spell(value) for name, value in self.given.items()}
        return {"players": ";".join(self.players), **given, **more}

    def linked(self, query: Mapping[str, str]) -> "MatchSetup":
        """What a link such as `?players=rational;bluffer&game=limit` asks for."""
        setup, query = self, match_keys(query, ["players", *_KNOWN], "setting")
        if "players" in query:
            limits.SEATS.check(len(labels := query.pop("players").split(";")))
            setup = MatchSetup(tuple(repr(parse_strategy(label)) for label in labels), {"seed": 1})
        return setup.change(**{name: _parsed(name, text) for name, text in query.items()})


def _parsed(name: str, text: str) -> Any:
    return MATCH_OPTIONS[name].parse(text) if name in MATCH_OPTIONS else parse_setting(name, text)


def check_size(plan: MatchPlan, matches: int = 1) -> None:
    advice = "The command line and Python take more."
    limits.PAGE_MATCH_HANDS.check(matches * plan.hands_dealt, advice=advice)
    limits.PAGE_SESSIONS.check(matches * plan.sessions, advice=advice)


@dataclass(frozen=True)
class MatchFields:
    """The controls for a setup. Each gives `on_setup` the whole new one."""

    setup: MatchSetup
    on_setup: Callable[[MatchSetup], object]

    def game(self, *, most: int | None = None, others: int = 0) -> solara.Element:
        """Changing the game replaces those who cannot play it. `others` are the seats that are not listed."""

        def change(game: str) -> None:
            able = playable(game, 2)
            seated = self.setup.players[: most or parse_game(game).most_seats - others]
            spare = iter([name for name in able if name not in seated][::-1] + able * MOST_SEATS)
            players = tuple(label if parse_strategy(label).name in able else next(spare) for label in seated)
            if players != self.setup.players:
                ui.notify(f"The players have changed, to suit {parse_game(game).name}.")
            self.on_setup(replace(self.setup.change(game=game), players=players))

        return ScenarioField("game", self.setup["game"], change)

    def players(self, label: str, **options: Any) -> solara.Element:
        def change(players: tuple[str, ...]) -> None:
            self.on_setup(replace(self.setup, players=players))

        return StrategyList(
            label, self.setup.players, change, game=self.setup["game"], repeats=True, **options
        )

    def setting(self, name: str, **options: Any) -> solara.Element:
        def change(value: object) -> None:
            self.on_setup(self.setup.change(**{name: value}))

        return SettingField(_KNOWN[name], self.setup[name], change, **options).key(name)

    def duplicate(self) -> solara.Element:
        """It follows the players, unless it is set against what they get by default."""
        usual = not plain_python(map(parse_strategy, self.setup.players))
        others = {name: value for name, value in self.setup.given.items() if name != "duplicate"}

        def change(value: bool) -> None:
            self.on_setup(
                replace(self.setup, given=others) if value == usual else self.setup.change(duplicate=value)
            )

        shown = usual if self.setup["duplicate"] is None else self.setup["duplicate"]
        return SettingField(_KNOWN["duplicate"], shown, change).key("duplicate")

    def stakes(self) -> solara.Element:
        """The fields for the stakes that apply to the chosen game."""
        game = parse_game(self.setup["game"])
        names = (*game.stakes, *("buy_in_bb", "stack") * (not game.kuhn))
        return ui.Details("Stakes", *(self.setting(name) for name in (*names, "rake", "rake_cap")))

    def new_cards(self) -> solara.Element:
        return ui.Button(
            "New cards", lambda: self.on_setup(self.setup.change(seed=None)), icon="dice", help="Draw a seed."
        )
