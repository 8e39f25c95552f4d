"""`pokermodel list`: the strategies, games, learning rules, seatings and presets."""

import shutil
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from pokermodel.base.settings import Setting, spell
from pokermodel.cli.options import PluginFlag
from pokermodel.game.rules import GAMES
from pokermodel.learning.registry import rule_classes
from pokermodel.population.scenario.networks import SEATINGS
from pokermodel.population.scenario.scenario import preset_descriptions
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import strategy_classes, summary
from pokermodel.strategies.strategy import Strategy

_INDENT = 26


class CatalogueEntry(NamedTuple):
    name: str
    help: str
    details: tuple[str, ...] = ()


def list(plugin: PluginFlag = None) -> None:
    width = max(min(shutil.get_terminal_size().columns, 120), 2 * _INDENT)
    for heading, entries in catalogue().items():
        print(heading)
        for entry in entries:
            lines = [(f"  {entry.name}", entry.help), *(("", detail) for detail in entry.details)]
            for name, text in lines:
                start = f"{name} ".ljust(_INDENT)
                print(
                    textwrap.fill(text, width, initial_indent=start, subsequent_indent=" " * _INDENT) or name
                )
        print()


def catalogue() -> dict[str, Sequence[CatalogueEntry]]:
    return {
        "Strategies": [_strategy_entry(kind) for kind in strategy_classes().values()],
        "Games": [CatalogueEntry(name, game.help) for name, game in GAMES.items()],
        "Learning rules": [
            CatalogueEntry(name, summary(kind), _parameters(kind)) for name, kind in rule_classes().items()
        ],
        "Seatings": [CatalogueEntry(*seating) for seating in SEATINGS.items()],
        "Presets": [CatalogueEntry(*preset) for preset in preset_descriptions().items()],
    }


def _strategy_entry(kind: type[Strategy]) -> CatalogueEntry:
    games = kind.games.title or kind.games
    return CatalogueEntry(kind.name, f"{summary(kind)} Games: {games}.".strip(), _parameters(kind))


def _parameters(kind: type[Component]) -> tuple[str, ...]:
    return tuple(
        f"{setting.name}={spell(setting.default)} ({allowed_values(setting)}): {setting.help}"
        for setting in kind._settings.values()
    )


def allowed_values(setting: Setting) -> str:
    if setting.name == "table_hands":
        return "at least 1, or freeze-out"
    if not setting.choices and setting.kind not in (bool, int, float):
        return "text"
    if setting.choices or setting.kind is bool:
        return ", ".join(setting.choices or ("true", "false"))
    least, most = (None if bound is None else f"{bound:,}" for bound in (setting.minimum, setting.maximum))
    if least and most:
        return f"{least} to {most}"
    return f"at least {least}" if least else f"at most {most}" if most else "any"
