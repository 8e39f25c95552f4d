"""The players and stakes of a match: the controls and links that the match and table pages share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import match_keys, spell
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import ScenarioField, SettingField, StrategyList, playable
from pokermodel.experiments.matches.plan import (
    MATCH_OPTIONS,
    MATCH_SETTINGS,
    MatchPlan,
    plain_python,
    plan_match,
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

    def link(self, path: str, **more: object) -> str:
        return ui.link(path, **self.query(**more))

    def linked(self, query: Mapping[str, str]) -> "MatchSetup":
        """What a link such as `?players=rational;bluffer&game=limit` asks for."""
        query = match_keys(query, ["players", *_KNOWN], "setting")
        if "players" not in query:
            return self.change(**_parsed(query))
        labels = query.pop("players").split(";")
        if len(labels) > MOST_SEATS:
            raise InputError(f"A link names at most {MOST_SEATS} players, not {len(labels)}.")
        players = tuple(repr(parse_strategy(label)) for label in labels)
        return MatchSetup(players, {"seed": 1}).change(**_parsed(query))


OnSetup = Callable[[MatchSetup], object]


def _parsed(query: Mapping[str, str]) -> dict[str, Any]:
    return {
        name: MATCH_OPTIONS[name].parse(value) if name in MATCH_OPTIONS else parse_setting(name, value)
        for name, value in query.items()
    }


def check_size(plan: MatchPlan, matches: int = 1) -> None:
    advice = "The command line and Python take more."
    limits.PAGE_MATCH_HANDS.check(matches * plan.hands_dealt, advice=advice)
    limits.PAGE_SESSIONS.check(matches * plan.sessions, advice=advice)


def GameField(
    setup: MatchSetup, on_setup: OnSetup, *, most: int | None = None, others: int = 0
) -> solara.Element:
    """Changing the game replaces those who cannot play it. `others` are the seats that are not listed."""

    def change(game: str) -> None:
        able = playable(game, 2)
        seated = setup.players[: most or parse_game(game).most_seats - others]
        spare = iter([name for name in able if name not in seated][::-1] + able * MOST_SEATS)
        players = tuple(label if parse_strategy(label).name in able else next(spare) for label in seated)
        if players != setup.players:
            ui.notify(f"The players have changed, to suit {parse_game(game).name}.")
        on_setup(replace(setup.change(game=game), players=players))

    return ScenarioField("game", setup["game"], change)


def PlayersField(label: str, setup: MatchSetup, on_setup: OnSetup, **options: Any) -> solara.Element:
    def change(players: list[str]) -> None:
        on_setup(replace(setup, players=tuple(players)))

    return StrategyList(label, setup.players, change, game=setup["game"], repeats=True, **options)


def MatchField(name: str, setup: MatchSetup, on_setup: OnSetup, **options: Any) -> solara.Element:
    field = SettingField(
        _KNOWN[name], setup[name], lambda value: on_setup(setup.change(**{name: value})), **options
    )
    return field.key(name)


def DuplicateField(setup: MatchSetup, on_setup: OnSetup) -> solara.Element:
    """It follows the players, unless it is set against what they get by default."""
    usual = not plain_python(map(parse_strategy, setup.players))
    others = {name: value for name, value in setup.given.items() if name != "duplicate"}

    def change(value: bool) -> None:
        on_setup(replace(setup, given=others) if value == usual else setup.change(duplicate=value))

    shown = usual if setup["duplicate"] is None else setup["duplicate"]
    return SettingField(_KNOWN["duplicate"], shown, change).key("duplicate")


def StakeFields(setup: MatchSetup, on_setup: OnSetup) -> solara.Element:
    """The fields for the stakes that apply to the chosen game."""
    game = parse_game(setup["game"])
    names = (*game.stakes, *("buy_in_bb", "stack") * (not game.kuhn))
    return ui.Details("Stakes", *(MatchField(name, setup, on_setup) for name in (*names, "rake")))


def NewCardsButton(setup: MatchSetup, on_setup: OnSetup) -> solara.Element:
    return ui.Button("New cards", lambda: on_setup(setup.change(seed=None)), icon="dice", help="Draw a seed.")
