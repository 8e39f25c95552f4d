"""The page of commands: their help, with each flag that they share described once."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import Any

from typer.main import get_command

from pokermodel.cli.app import build_app
from pokermodel.experiments.matches.plan import MATCH_SETTINGS
from pokermodel.population.scenario.scenario import SETTINGS

Help = tuple[str, str]  # An argument or flag as it is typed, and what it means.
_SHARED_BY = 3  # The commands that make a flag a shared one.


def commands_page() -> list[str]:
    app: Any = get_command(build_app())  # Typer does not export the types of its commands.
    uses = Counter(line for command in app.commands.values() for line in _own_help(command).values())
    shared = [line for line, count in uses.items() if count >= _SHARED_BY and line[0].startswith("--")]
    blocks = [
        "# Commands",
        "Results go to standard output, and progress and messages to standard error. Bad input exits 2,\n"
        "and a failing strategy or run exits 1. Every command takes `--help`, and several share these flags:",
        _listing(shared),
        f"The *match settings* are the [settings](settings.md) {_joined(_flags(MATCH_SETTINGS))}.",
    ]
    for name, command in app.commands.items():
        blocks += [f"## {name}", *_describe(command, shared)]
    return blocks


def _describe(command: Any, shared: list[Help]) -> list[str]:
    own = _own_help(command)
    also = [f"`{line[0].split()[0]}`" for line in own.values() if line in shared]
    if settings := [item.name for item in command.params if item.name not in own]:
        groups = {
            frozenset(SETTINGS): ["every [setting](settings.md)"],
            frozenset(MATCH_SETTINGS): ["the match settings"],
        }
        also += groups.get(frozenset(settings), _flags(settings))
    lines = [line for line in own.values() if line not in shared]
    blocks = [command.help, _listing(lines), f"It also takes {_joined(also)}." if also else ""]
    return [block for block in blocks if block]


def _own_help(command: Any) -> dict[str, Help]:
    """The help of each argument and flag by its name, apart from a scenario's settings."""
    context = command.context_class(command)
    found = {}
    for item in command.params:
        typed, meaning = item.get_help_record(context)
        if item.name not in SETTINGS or not meaning.startswith(SETTINGS[item.name].help):
            found[item.name] = (typed if typed.startswith("--") else typed.split()[0], meaning)
    return found


def _flags(settings: Iterable[str]) -> list[str]:
    return [f"`--{name.replace('_', '-')}`" for name in settings]


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _listing(lines: list[Help]) -> str:
    if not lines:
        return ""
    width = max(len(typed) for typed, _ in lines) + 2
    rows = (
        textwrap.fill(
            typed.ljust(width) + meaning, 110, subsequent_indent=" " * width, break_on_hyphens=False
        )
        for typed, meaning in lines
    )
    return "\n".join(["```text", *rows, "```"])
