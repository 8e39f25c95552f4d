"""`pokermodel solve`: the small games' equilibria, and how exploitable a strategy is."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import typer

from pokermodel import charts
from pokermodel.analysis import solution
from pokermodel.analysis.solution import Assessment, PushFoldPlay
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.base.text import Block, TextTable, counted, table_text
from pokermodel.cards.cards import RANKS
from pokermodel.cli.options import PluginFlag, flag, plot_flag, with_settings
from pokermodel.cli.output import JsonFlag, print_blocks, print_json, print_message, progress_bar, record
from pokermodel.experiments.matches.plan import spelt_out
from pokermodel.game.deck import rank_names
from pokermodel.game.rules import Sizing, parse_game
from pokermodel.solving.kuhn import exploitability, first_seat_payoff, kuhn_equilibrium, named_chances, payoff
from pokermodel.strategies.probes.player import WARM_UP_HANDS, WarmUp, learning_remark, parse_warm_up
from pokermodel.strategies.probes.policies import KuhnPlay, kuhn_play
from pokermodel.strategies.registry import strategy_classes

_BLINDS = ("small_blind", "big_blind", "ante")
_SEATS = {"big blinds": ("the small blind", "the big blind"), "antes": ("the first player", "the second")}


@with_settings([*_BLINDS, "deck"])
def solve(
    game: str = typer.Argument(
        ..., metavar="GAME", help="A built-in game or your own. limit and no-limit need --strategy."
    ),
    stack_bb: str | None = flag("X", "Each stack, in big blinds or antes.  [default: 50; 10 in push-fold]"),
    strategy: str | None = flag("NAME", "Measure this strategy, in place of the equilibrium."),
    tolerance: str | None = flag("X", "Leduc, or your game: the exploitability to reach.  [default: 0.001]"),
    warm_up: str | None = flag("N", "Hands that the strategy plays first.  [default: 1000]"),
    seed: str = flag("N", "Decides the warm-up and any samples.", "0"),
    plot: Path | None = plot_flag("Push-fold: draw the ranges"),
    json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    (chosen := parse_game(game)).check_measurable()
    is_push_fold = chosen.rules().sizing == Sizing.ALL_IN
    takes = {"stack_bb": not chosen.kuhn, "plot": is_push_fold}
    takes["tolerance"] = not (chosen.kuhn or chosen.holdem)
    for name, value in {"stack_bb": stack_bb, "tolerance": tolerance, "plot": plot, **settings}.items():
        if value is not None and not takes.get(name, name in chosen.stakes):
            raise InputError(f"--{name.replace('_', '-')} is not for {chosen.name}. Leave it out.")
    if warm_up is not None and strategy is None and not chosen.kuhn:
        raise InputError("--warm-up is only for measuring a strategy. Name one with --strategy.")
    warming = parse_warm_up(WARM_UP_HANDS if warm_up is None else warm_up, seed)
    stack = chosen.usual_stack_bb if stack_bb is None else parse_number(stack_bb, "stack_bb", whole=False)
    options: dict[str, Any] = {"stack_bb": stack, "strategy": strategy, "warm_up": warming.hands}
    options |= {"seed": warming.seed, **settings}
    if chosen.kuhn:
        figures = _kuhn(chosen.name, parse_number(settings.get("deck", 3), "deck"), strategy, warming)
        blocks = _kuhn_blocks(figures, strategy or "An equilibrium")
    elif is_push_fold:
        play = solution.solve_push_fold(**options)
        figures, blocks = asdict(play), _push_fold_blocks(play, strategy or "The equilibrium")
        if plot:
            charts.save_chart(charts.push_fold_chart(play), plot)
            made_by = {"game": chosen.name, "settings": options | spelt_out(settings, _BLINDS)}
            record(plot, "solve", made_by, plugin)
    else:
        with progress_bar("Solving" if chosen.solvable else "Playing the best reply") as progress:
            options["tolerance"] = tolerance
            found = solution.solve(chosen, progress=progress, **options)
        figures, blocks = asdict(found), _solution_blocks(found, strategy or "The equilibrium")
    if json:
        print_json(figures)
    else:
        print_blocks(blocks)


def _solution_blocks(found: Assessment, name: str) -> Iterator[Block]:
    after = f", after {found.iterations:,} iterations" * bool(found.iterations)
    yield f"{name} in {found.game}, with stacks of {found.stack_bb:g} {found.unit}{after}"
    if found.losses:
        figure = f"{found.exploitability:.3f} big blinds a hand (standard error {found.stderr:.3f})"
        yield f"Exploitability: at least {figure}"
        yield textwrap.fill(
            f"A local best response played {found.hands:,} hands against it. It won "
            f"{found.best_reply_first:z.3f} a hand as the small blind, and {found.best_reply_second:z.3f} as "
            "the big blind. A true best reply wins at least as much.",
            79,
        )
        yield "Its losses in big blinds a hand, with 95% intervals. Below 0 is a gain."
        yield TextTable("", *found.loss_table())
    else:
        yield from _hands(found)
        yield from _figures(found)
        if found.value_stderr:
            yield f"The first figure is from played hands, with a standard error of {found.value_stderr:.2g}."
    yield _learning(found.learns, found.warm_up)
    yield textwrap.fill(found.advice, 79)


def _push_fold_blocks(play: PushFoldPlay, name: str) -> Iterator[Block]:
    yield f"{name} at {play.stack_bb:g} big blinds"
    for title, chances in play.ranges().items():
        yield from (title, _range(chances))
    yield from _figures(play)
    yield _learning(play.learns, play.warm_up)


def _figures(found: Assessment) -> Iterator[Block]:
    unit, replies = found.unit, (found.best_reply_first, found.best_reply_second)
    figures = {
        f"{_SEATS[unit][0].capitalize()} earns": found.value,
        **{f"A best reply earns, as {seat}": gain for seat, gain in zip(_SEATS[unit], replies, strict=True)},
        f"Exploitability, {'the mean of those two' if found.exact else 'at least'}": found.exploitability,
    }
    yield TextTable("", ["", f"{unit} a hand"], [(label, f"{each:z.6f}") for label, each in figures.items()])
    if not found.exact:
        yield "The search could not follow every raise and draw, so the exploitability is a lower bound."


def _hands(found: Assessment) -> Iterator[Block]:
    opening, leaks = found.opening, found.leaks
    if found.unit == "antes":
        cards = opening.get("call", ())
        rows = [[card, *(f"{each[card]:.0%}" for each in opening.values())] for card in cards]
        rows = [[*row, f"{leaks[row[0]]:z.3f}"] for row in rows] if leaks else rows
        yield f"The first move{', and the leak in antes' * bool(leaks)}"
        yield TextTable("", ["card", "fold", "check", "bet", *["leak"] * bool(leaks)], rows)
    elif leaks:
        yield "Its leak with each hand, in big blinds. Suited hands are above the diagonal."
        ranks, cells = RANKS[::-1], iter(leaks.values())
        yield table_text(["", *ranks], [[rank, *(f"{next(cells):z.1f}" for _ in ranks)] for rank in ranks])
    else:
        for move in ("raise", "call") * bool(opening):
            yield f"The small blind {move}s with"
            yield _range({name: round(chance, 2) for name, chance in opening[move].items()})


def _learning(learns: bool, hands: int, who: str = "It") -> str:
    if learns:
        return learning_remark(hands, who)
    remark = f"{who} plays as it did at first, after {counted(hands, 'hand')} against a random player."
    return remark if hands else ""


def _range(chances: dict[str, float]) -> str:
    """The 13×13 chart: a name for always, a dot for never, and a percentage for anything between."""
    cells = [
        name if chance == 1 else "." if chance == 0 else f"{min(max(chance, 0.01), 0.99):.0%}"
        for name, chance in chances.items()
    ]
    rows = (cells[start : start + len(RANKS)] for start in range(0, len(cells), len(RANKS)))
    return "\n".join("".join(f"{cell:<5}" for cell in row).rstrip() for row in rows)


def _kuhn(game: str, deck: int, strategy: str | None, warm_up: WarmUp) -> dict[str, Any]:
    """A strategy's play; or the equilibrium's, and how far every strategy for the game is from it."""
    equilibrium = kuhn_equilibrium(game, deck)
    play = KuhnPlay(equilibrium) if strategy is None else kuhn_play(strategy, game, deck, warm_up)
    plays = {strategy: play} if strategy else dict(_every_play(game, deck, warm_up))
    return _measures(play, value=first_seat_payoff(play.policy, play.policy)) | {
        "game": game,
        "deck": deck,
        "play": list(_situations(play, deck)),
        "strategies": [
            {"name": name} | _measures(other, against_equilibrium=payoff(other.policy, equilibrium))
            for name, other in plays.items()
        ],
    }


def _measures(play: KuhnPlay, **figures: Fraction) -> dict[str, Any]:
    figures["exploitability"] = exploitability(play.policy)
    exact = {f"exact_{name}": str(figure) if play.exact else None for name, figure in figures.items()}
    return figures | exact | {"exact": play.exact, "learns": play.learns, "warm_up": play.warm_up}


def _situations(play: KuhnPlay, deck: int) -> Iterator[dict[str, Any]]:
    """The seat (1 or 2), the moves so far, the card and the chances, for each situation that can arise."""
    chances = named_chances(play.policy)
    for moves in sorted((moves for card, moves in chances if not card), key=lambda moves: len(moves) % 2):
        for card, name in reversed(list(enumerate(rank_names(deck)))):
            if not moves[1:] or chances[card, moves[:-2]][moves[-2]]:
                exact = {move: str(chance) for move, chance in chances[card, moves].items() if play.exact}
                place = {"seat": len(moves) % 2 + 1, "after": ", ".join(moves), "card": name}
                yield place | {"chances": chances[card, moves], "exact_chances": exact}


def _every_play(game: str, deck: int, warm_up: WarmUp) -> Iterator[tuple[str, KuhnPlay]]:
    for name, kind in strategy_classes().items():
        if game in kind.games and name != "best-reply":  # That one is a different strategy for each target.
            try:
                yield name, kuhn_play(kind, game, deck, warm_up)
            except InputError as error:
                print_message(f"Left out: {error}")


def _kuhn_blocks(found: dict[str, Any], name: str) -> Iterator[Block]:
    def shown(number: Fraction, exact: bool, style: str = "{} = {:.4f}") -> str:
        """What was learned is not worth showing as a fraction."""
        is_short = exact and number.denominator < 10**6
        return style.format(number, float(number)) if is_short else f"about {float(number):.3f}"

    yield f"{name} in {found['game']} with {found['deck']} cards"
    rows = []
    for each in found["play"]:
        cells = {move: shown(chance, found["exact"], "{}") for move, chance in each["chances"].items()}
        chances = cells.get("raise", ""), cells.get("call") or cells["check"], cells["fold"]
        rows.append([each["seat"], each["after"] or "the deal", each["card"], *chances])
    yield TextTable("", ["seat", "after", "card", "raise", "check or call", "fold"], rows, 3)
    value = shown(found["value"], found["exact"])
    yield f"With both playing so, the first player earns {value} chips a hand."
    keys = "exploitability", "against_equilibrium"
    ranked = sorted(found["strategies"], key=lambda each: [each[key] for key in keys])
    rows = [[each["name"], *(shown(each[key], each["exact"]) for key in keys)] for each in ranked]
    yield TextTable("", ["strategy", "exploitability", "earns against the equilibrium"], rows)
    for each in found["strategies"]:
        yield _learning(each["learns"], each["warm_up"], each["name"])
        if not each["exact"]:
            yield f"The figures of {each['name']} are from a sample: its chances could not be followed."
