"""`pokermodel match`: strategies at one table, or in a round robin."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import (
    DuplicateFlag,
    PluginFlag,
    WorkersFlag,
    plot_option,
    spelt_out,
    with_settings,
)
from pokermodel.cli.output import JsonFlag, print_json, print_message, print_table, progress_bar
from pokermodel.experiments.matches.plan import DEFAULT_HANDS, MATCH_OPTIONS, MATCH_SETTINGS, plan_match
from pokermodel.files.writing import check_target, write_provenance

if TYPE_CHECKING:
    from pokermodel.experiments.matches.league import LeagueResult
    from pokermodel.experiments.matches.result import MatchResult
    from pokermodel.game.records import HandRecord


def _count(name: str) -> Any:
    return typer.Option(metavar="N", help=MATCH_OPTIONS[name].help)


@with_settings(MATCH_SETTINGS)
def match(
    strategies: Annotated[
        list[str] | None,
        typer.Argument(metavar="STRATEGY...", help='Two to nine, like rational "bluffer(probability=0.3)".'),
    ] = None,
    hands: Annotated[str, _count("hands")] = str(DEFAULT_HANDS),
    sessions: Annotated[str, _count("sessions")] = "1",
    warm_up: Annotated[str, _count("warm_up")] = "0",
    duplicate: DuplicateFlag = None,
    round_robin: Annotated[
        bool, typer.Option("--round-robin", help="Play every pair heads-up, and print a league table.")
    ] = False,
    workers: WorkersFlag = None,
    plot: Annotated[Path | None, plot_option("Draw the winnings")] = None,
    phh: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the counted hands to a .phhs file.")
    ] = None,
    as_json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    """Seat strategies at one table, and measure what each wins."""
    counts = {"hands": hands, "sessions": sessions, "warm_up": warm_up}
    if phh:
        _check_histories(phh, strategies or [], settings, counts, round_robin)

    import pokermodel
    from pokermodel.experiments.workers import parse_workers

    options: dict[str, Any] = counts | settings | {"workers": parse_workers(workers)}
    play = pokermodel.league if round_robin else pokermodel.match
    with progress_bar("Hands") as progress:
        result = play(strategies or [], duplicate=duplicate, progress=progress, **options)
    if result.hands != parse_number(hands, "hands"):
        print_message(f"Played {result.hands:,} hands, so that every player had every seat equally often.")
    made_by = {
        "strategies": strategies,
        "round_robin": round_robin,
        "settings": {name: getattr(result._plan, name) for name in counts}
        | {"duplicate": duplicate}
        | spelt_out(MATCH_SETTINGS, settings | {"seed": result.seed}),
    }
    if plot:
        from pokermodel.charts import match_chart, save_chart

        save_chart(match_chart(result), plot)
        write_provenance(plot, "match", made_by, plugin)
        print_message(f"Wrote {plot}")
    if phh:
        _write_histories(phh, getattr(result, "matches", {tuple(result.players.index): result}))
        write_provenance(phh, "match", made_by, plugin)
    if as_json:
        print_json(result.to_dict())
    else:
        _print_result(result)


def _check_histories(
    path: Path, names: list[str], settings: dict[str, Any], counts: dict[str, str], round_robin: bool
) -> None:
    check_target(path, (".phhs",))
    plan = plan_match(names[:2] if round_robin else names, settings, **counts)
    if not plan.rules.holdem:
        raise InputError(f"Hand histories are for hold'em, so --phh cannot write {plan.rules.game.name}.")
    matches = math.comb(len(names), 2) if round_robin else 1
    limits.WRITTEN_HANDS.check(matches * plan.sessions * plan.hands, advice="Play fewer, or leave out --phh.")


def _write_histories(path: Path, results: Mapping[tuple[str, ...], "MatchResult"]) -> None:
    from pokermodel.game.histories.writer import write_hands
    from pokermodel.game.records import with_names

    sessions = [(names, result, n) for names, result in results.items() for n in range(len(result.sessions))]
    hands = (with_names(hand, names) for names, result, n in sessions for hand in result.records(session=n))
    with progress_bar("Writing") as progress:

        def counted() -> Iterator["HandRecord"]:
            for done, hand in enumerate(hands):
                progress(done, len(sessions) * sessions[0][1].hands)
                yield hand

        write_hands(path, counted())
    print_message(f"Wrote {path}")


def _print_result(result: "MatchResult | LeagueResult") -> None:
    for number, block in enumerate(result._blocks()):
        print(end="\n" if number else "")
        if isinstance(block, str):
            print(block)
        else:
            print_table(*block)
