"""Editors for settings, strategies and populations, generated from their `Setting` descriptions."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import Setting, spell
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.experiments.matches.plan import playable, player_names
from pokermodel.files.writing import spreadsheet_text
from pokermodel.game.rules import GAMES, parse_game
from pokermodel.learning.registry import MIX_IS_IGNORED, ignores_mix, parse_rule, rule_classes
from pokermodel.population.scenario.lists import parse_population, schedule_text
from pokermodel.population.scenario.networks import SEATINGS
from pokermodel.population.scenario.scenario import SETTINGS, parse_setting
from pokermodel.strategies.component import Component, definition
from pokermodel.strategies.registry import label_in, parse_strategy, strategy_classes, summary
from pokermodel.strategies.strategy import remake

_LABELS = {"learning": "Learning rule", "buy_in_bb": "Buy-in", "on_broke": "When broke"}
_LABELS |= {"table_hands": "Hands at a table", "level_hands": "Hands in a level"}
_NEWCOMERS = 20
Varied = Mapping[str, str]  # The parameters that a sweep varies, each with its values as they were typed.
_NONE: Varied = {}


def label_of(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def setting_text(name: str, value: Any) -> str:
    """A scenario's setting as its field shows it."""
    if name == "population":
        return ", ".join(f"{count:,} {label_in(text)}" for text, count in value.items())
    return schedule_text(value) if name == "blind_schedule" else spell(value)


def sheet_text(rows: Iterable[Iterable[object]], notes: Iterable[str] = ()) -> str:
    """Cells as CSV for an editor or a file, below any notes on how an upload was read."""
    text, lines = io.StringIO(), [*([f"# Note: {note}"] for note in notes), *rows]
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, line) for line in lines)
    return text.getvalue()


def UploadNotes(text: str) -> ui.Child:
    """The notes that `sheet_text` wrote, for as long as the text has them."""
    return ui.Note(" ".join(re.findall('(?m)^"?# Note: (.*?)"?$', text)), kind="warning")


def SettingField(setting: Setting, value: Any, on_value: ui.OnValue, **options: Any) -> solara.Element:
    """The field that suits a setting. `on_value` gets the checked value."""

    def read(given: object) -> None:
        on_value(setting.parse(None if setting.optional and not str(given).strip() else given))

    label, options = label_of(setting.name), {"help": setting.help, **options}
    if setting.choices:
        return ui.Select(
            label, spell(value), read, setting.choices, **{"placeholder": spell(value), **options}
        )
    if setting.kind is bool:
        return ui.Checkbox(label, value, read, **options)
    return ui.TextField(label, spell(value), read, numeric=setting.kind in (int, float), **options)


def SweptField(label: str, values: str, **options: Any) -> solara.Element:
    """Stands in for the field of something that a sweep varies, whose own value is not used."""
    return ui.TextField(label, values, str, disabled=True, badge="swept", **options).key(f"swept {label}")


def ScenarioField(name: str, value: Any, on_value: ui.OnValue, **options: Any) -> solara.Element:
    """The field for any setting of a scenario but `population`. A list of choices explains the one chosen."""
    if name == "learning":
        return _RuleField(value, on_value, **options)
    if name in ("blind_schedule", "evolve", "arrivals", "prizes", "table_hands"):
        options = {"help": SETTINGS[name].help, "placeholder": "none" * (name != "table_hands"), **options}
        text = setting_text(name, value)
        return ui.TextField(label_of(name), text, lambda text: on_value(parse_setting(name, text)), **options)
    if name == "game":  # A link or a file may have brought one that has no name here.
        games = {str(game): game.name for game in GAMES.values()}
        options = {"help": parse_game(value).help, **options}
        return ui.Select(label_of(name), value, on_value, games | {value: games.get(value, value)}, **options)
    help = SEATINGS.get(spell(value), "") if name == "seating" else SETTINGS[name].help
    return SettingField(SETTINGS[name], value, on_value, **{"help": help, **options})


def _RuleField(text: str, on_text: ui.OnValue, swept: Varied = _NONE, **options: Any) -> solara.Element:
    """The choice of a learning rule, above the fields of its parameters."""
    rule = parse_rule(text)
    options = {"help": summary(type(rule)), "placeholder": rule.name, **options}
    choice = ui.Select(label_of("learning"), rule.name, on_text, tuple(rule_classes()), **options)
    return ui.Stack(choice, *_parameter_fields(rule, lambda given: on_text(repr(type(rule)(**given))), swept))


def _parameter_fields(
    owner: Component, on_given: Callable[[dict[str, Any]], object], swept: Varied
) -> list[solara.Element]:
    """A field for each parameter. `on_given` gets those that differ from their defaults."""
    settings = owner._settings

    def field(name: str) -> solara.Element:
        def change(value: object) -> None:
            given = {**owner._given, name: value}
            on_given({key: new for key, new in given.items() if new != settings[key].default})

        if name in swept:
            return SweptField(label_of(name), swept[name], help=settings[name].help)
        return SettingField(settings[name], getattr(owner, name), change)

    return list(map(field, settings))


def StrategyList(
    label: str,
    values: Sequence[str],
    on_values: Callable[[tuple[str, ...]], object],
    *,
    game: str = "preflop",
    seats: int = 2,
    least: int = 1,
    most: int = 9,
    repeats: bool = False,
    help: str = "",
    error: str = "",
    badge: str = "",
    colours: Mapping[str, str] | None = None,
    beside: Callable[[str], ui.Child] = lambda _: None,
    swept: Callable[[str], Varied] = lambda _: _NONE,
) -> solara.Element:
    """From `least` to `most` strategies, to add, remove and set. With `repeats`, a label may appear twice."""

    def put(place: int, *new: str) -> None:
        others = [*values[:place], *values[place + 1 :]]
        if not repeats and new and label_in(new[0]) in map(label_in, others):
            raise InputError(f"{label_in(new[0])} is already listed. Give it other parameters or a nickname.")
        on_values((*values[:place], *new, *values[place + 1 :]))

    def row(place: int, value: str) -> solara.Element:
        remove = (lambda: put(place)) if len(values) > least else None
        name, aim = names[place], f"{place} of {listing}"
        return _StrategyRow(
            value, name, dots[name], beside(value), swept(value), lambda new: put(place, new), remove, aim
        )

    listing = f"{hash(tuple(values)) % 2**32:x}"  # Each row sends it to the browser, so it must be short.
    names = player_names(map(label_in, values))
    dots = {**strategy_colours(names), **(colours or {})}
    fresh = {name if repeats else _unlisted(name, names): name for name in playable(game, seats)}
    fresh.pop("", None)
    options = {"help": help, "error": error, "disabled": len(values) >= most, "hide_label": True}
    return ui.tag(
        "fieldset",
        ui.tag("legend", label, ui.tag("span", badge, classes="badge") if badge else None),
        ui.tag("div", *(row(place, value) for place, value in enumerate(values)), classes="listed"),
        ui.Select(
            "Add a strategy",
            None,
            lambda new: put(len(values), new),
            fresh,
            placeholder="Add a strategy…",
            **options,
        ),
        classes="strategies",
    )


def _unlisted(name: str, labels: Sequence[str]) -> str:
    """An unused label for a strategy: its name, or else its name with a default parameter written out."""
    spelt = (
        f"{name}({key}={spell(rule.default)})" for key, rule in strategy_classes()[name]._settings.items()
    )
    return next((label for label in (name, *spelt) if label not in labels), "")


def MixEditor(
    mix: Mapping[str, int],
    on_mix: Callable[[dict[str, int]], object],
    *,
    learning: str = "none",
    swept_counts: Collection[str] = (),
    **options: Any,
) -> solara.Element:
    """A population: a `StrategyList`, whose options it takes, with a count beside each strategy."""

    def relist(labels: Sequence[str]) -> None:
        renamed = dict(zip(labels, mix.values(), strict=True)) if len(labels) == len(mix) else mix
        on_mix({label: renamed.get(label, _NEWCOMERS) for label in labels})

    def count(label: str) -> solara.Element:
        def read(text: str) -> None:
            on_mix(parse_population({**mix, label: text}))

        if label in swept_counts:
            return SweptField(f"Count of {label_in(label)}", "swept", hide_label=True)
        return ui.TextField(
            f"Count of {label_in(label)}", str(mix[label]), read, numeric=True, hide_label=True
        )

    help = MIX_IS_IGNORED if ignores_mix(learning) else SETTINGS["population"].help
    title = "Population" if swept_counts else f"Population of {sum(mix.values()):,}"
    options = {"help": help, "most": limits.LIVE_STRATEGIES.most, **options}
    return StrategyList(title, list(mix), relist, beside=count, **options)


@solara.component
def _StrategyRow(
    text: str,
    label: str,
    colour: str,
    beside: ui.Child,
    swept: Varied,
    on_text: ui.OnValue,
    remove: Callable[[], None] | None,
    aim: str,
) -> solara.Element:
    is_open, set_open = solara.use_state(False)
    strategy = parse_strategy(text)
    plain, small = definition(strategy), dict[str, Any](kind="quiet", icon_only=True)
    about, icon = ("Parameters of", "sliders") if strategy._settings else ("About", "info")

    def rename(nickname: str) -> None:
        on_text(repr(parse_strategy(f"{plain} as {nickname}")) if nickname.strip() else plain)

    details = is_open and ui.Stack(
        ui.Text(summary(type(strategy)), muted=True),
        *_parameter_fields(strategy, lambda given: on_text(repr(remake(strategy, given))), swept),
        ui.TextField(
            "Nickname", strategy._nickname, rename, help=f"What results call {plain}.", placeholder="none"
        ),
    )
    toggle = ui.Button(f"{about} {label}", lambda: set_open(not is_open), icon=icon, **small)
    drop = ui.Button(f"Remove {label}", remove or str, icon="close", disabled=not remove, aim=aim, **small)
    return ui.tag("div", ui.Swatch(label, colour), toggle, beside, drop, details or None, classes="strategy")
