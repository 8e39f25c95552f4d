"""`pokermodel match`: strategies at one table, or in a round robin."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import typer

from pokermodel import charts
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import (
    DuplicateFlag,
    PluginFlag,
    WorkersFlag,
    out_flag,
    plot_flag,
    with_settings,
)
from pokermodel.cli.output import JsonFlag, print_blocks, print_json, print_message, progress_bar, record
from pokermodel.experiments.matches.match import league
from pokermodel.experiments.matches.match import match as play_match
from pokermodel.experiments.matches.plan import MATCH_OPTIONS, MATCH_SETTINGS, plan_match, spelt_out
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.workers import parse_workers
from pokermodel.game.histories.writer import write_hands
from pokermodel.game.records import HandRecord, with_names

_COUNTS = ("hands", "sessions", "warm_up")


@with_settings(MATCH_SETTINGS, *(MATCH_OPTIONS[name] for name in _COUNTS))
def match(
    strategies: list[str] | None = typer.Argument(
        None, metavar="STRATEGY...", help='Two to nine, like rational "bluffer(probability=0.3)".'
    ),
    duplicate: DuplicateFlag = None,
    round_robin: bool = typer.Option(
        False, "--round-robin", help="Play every pair heads-up, and print a league table."
    ),
    workers: WorkersFlag = None,
    plot: Path | None = plot_flag("Draw the winnings"),
    phh: Path | None = out_flag("Write the counted hands to a .phhs file.", ".phhs"),
    as_json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    counts = {name: settings.pop(name, MATCH_OPTIONS[name].default) for name in _COUNTS}
    if phh:
        _check_histories(strategies or [], settings, counts, round_robin)

    options: dict[str, Any] = counts | settings | {"workers": parse_workers(workers)}
    play = league if round_robin else play_match
    with progress_bar("Hands") as progress:
        result = play(strategies or [], duplicate=duplicate, progress=progress, **options)
    if result.hands != parse_number(counts["hands"], "hands"):
        print_message(f"Played {result.hands:,} hands, so that every player had every seat equally often.")
    played = {name: getattr(result._plan, name) for name in counts} | {"duplicate": duplicate}
    played |= spelt_out(settings | {"seed": result.seed})
    made_by = {"strategies": strategies, "round_robin": round_robin, "settings": played}
    if plot:
        charts.save_chart(charts.match_chart(result), plot)
        record(plot, "match", made_by, plugin)
    if phh:
        _write_histories(phh, getattr(result, "matches", {tuple(result.players.index): result}))
        record(phh, "match", made_by, plugin)
    if as_json:
        print_json(result.to_dict())
    else:
        print_blocks(result._blocks())


def _check_histories(names: list[str], settings: dict[str, Any], counts: Any, round_robin: bool) -> None:
    plan = plan_match(names[:2] if round_robin else names, settings, **counts)
    if not plan.rules.holdem:
        raise InputError(f"Hand histories are for hold'em, so --phh cannot write {plan.rules.game.name}.")
    matches = math.comb(len(names), 2) if round_robin else 1
    limits.WRITTEN_HANDS.check(matches * plan.sessions * plan.hands, advice="Play fewer, or leave out --phh.")


def _write_histories(path: Path, results: Mapping[tuple[str, ...], MatchResult]) -> None:
    sessions = [(names, result, n) for names, result in results.items() for n in range(len(result.sessions))]
    hands = (with_names(hand, names) for names, result, n in sessions for hand in result.records(session=n))
    with progress_bar("Writing") as progress:

        def counted() -> Iterator[HandRecord]:
            for done, hand in enumerate(hands):
                progress(done, len(sessions) * sessions[0][1].hands)
                yield hand

        write_hands(path, counted())
