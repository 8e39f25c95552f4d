"""Flags that several commands share. A scenario's flags are made from its description."""

import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from pokermodel.base.settings import Setting, spell
from pokermodel.experiments.matches.plan import MATCH_OPTIONS
from pokermodel.files.writing import CHART_SUFFIXES, check_target
from pokermodel.population.scenario.lists import population_text
from pokermodel.population.scenario.scenario import SETTINGS
from pokermodel.strategies.registry import load_plugin

Command = Callable[..., None]


def flag(metavar: str, help: str, default: object = None) -> Any:
    """A flag that takes a value, for the default of a command's parameter."""
    return typer.Option(default, metavar=metavar, help=help)


def _load_plugins(files: list[Path] | None) -> list[Path] | None:
    for file in files or ():
        load_plugin(file)
    return files


# Declaring `plugin: PluginFlag = None` is enough: the files are loaded before the command runs.
PluginFlag = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", callback=_load_plugins, help="A Python file with your own strategies, rules or games."
    ),
]
WorkersFlag = Annotated[int | None, typer.Option(metavar="N", help="Cores to use.  [default: all]")]
DuplicateFlag = Annotated[bool | None, typer.Option(help=MATCH_OPTIONS["duplicate"].help, show_default=False)]


def out_flag(help: str, *suffixes: str) -> Any:
    """A flag for a file to write. A bad one is refused before the command runs."""

    def check(file: Path | None) -> Path | None:
        if file:
            check_target(file, suffixes)
        return file

    return typer.Option(None, metavar="FILE", callback=check, help=help)


def plot_flag(draws: str) -> Any:
    return out_flag(f"{draws} to {', '.join(CHART_SUFFIXES[:-1])} or {CHART_SUFFIXES[-1]}.", *CHART_SUFFIXES)


def with_settings(names: Iterable[str] = SETTINGS, *others: Setting) -> Callable[[Command], Command]:
    """Give a command a flag for each of these settings. Its `**settings` gets those that the user gave."""
    flags = [*map(_parameter, others), *(_parameter(SETTINGS[name]) for name in names)]

    def decorate(command: Command) -> Command:
        own = [
            item for item in inspect.signature(command).parameters.values() if item.kind != item.VAR_KEYWORD
        ]
        optional = {item.name for item in flags}

        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            command(
                **{name: value for name, value in given.items() if value is not None or name not in optional}
            )

        wrapper.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        wrapper.__annotations__ = {item.name: item.annotation for item in (*own, *flags)}
        return wrapper

    return decorate


def _parameter(setting: Setting) -> inspect.Parameter:
    """Values stay text, so that `Scenario` checks them with the same words as it does in Python."""
    choices = f" One of {', '.join(setting.choices)}." if setting.choices else ""
    metavar = {bool: None, int: "N", float: "X"}.get(setting.kind, "NAME" if setting.choices else "TEXT")
    option = typer.Option(
        metavar=metavar, help=f"{setting.help}{choices}  [default: {default_text(setting)}]"
    )
    kind = bool | None if setting.kind is bool else str | None
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
    )


def default_text(setting: Setting) -> str:
    if isinstance(setting.default, dict):
        return population_text(setting.default).replace(",", ", ")
    return spell(None if setting.default == () else setting.default)
