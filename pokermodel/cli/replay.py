"""`pokermodel replay`, `stats` and `fit`: hand histories, played through the engine, counted and imitated."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from pokermodel.base.errors import InputError, quote, warn
from pokermodel.base.text import counted
from pokermodel.cli.options import flag, out_flag
from pokermodel.cli.output import JsonFlag, print_json, print_message, print_table
from pokermodel.experiments.fitting import TOLERANCE, RealPlayer
from pokermodel.experiments.player_stats import COLUMNS, KEY, Stats
from pokermodel.game.histories.notation import SkippedError, reason_of, reasons_text, section_name
from pokermodel.game.histories.reader import each_hand, file_sections, history_files, place_of
from pokermodel.game.records import HandRecord, stacks_text, story
from pokermodel.solving.policy import SUFFIX

_MOST_NAMED = 20  # Of the hands that `stats` skips.
_HistoryFiles = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="PHH, logs of PokerStars, GGPoker, PartyPoker, PokerNow or ACPC, or folders.",
    ),
]


def replay(
    files: _HistoryFiles,
    section: str | None = flag("N", "Only the hand with this heading, or this number at its site."),
    actions: bool | None = typer.Option(
        None,
        "--actions/--stacks",
        help="Print each whole hand, or only its final stacks. By default a lone hand is printed whole.",
        show_default=False,
    ),
    json: JsonFlag = False,
) -> None:
    played, failed = 0, Counter[str]()
    for path, inside in [(path, history_files(path)) for path in files]:
        for file, hand, alone in _hands(path, inside, section):
            if isinstance(hand, InputError):
                failed[reason_of(hand)] += 1
                print_message(f"Error: {hand}")
                continue
            played += 1
            if hand.disagreement:
                print_message(f"Warning: {place_of(file, hand.section)}: {hand.disagreement}")
            if json:
                print_json(_hand_json(file, hand))
            elif actions or (actions is None and alone and len(files) == 1):
                print(("\n" if played > 1 else "") + f"{place_of(file, hand.section)}\n{story(hand)}")
            else:
                print(f"{place_of(file, hand.section)}: {stacks_text(hand)}")
    if played and played + failed.total() > 1 and not json:
        rest = f"; {failed.total():,} failed: {reasons_text(failed)}." if failed else " hands."
        print_message(f"Replayed {played:,}{rest}")
    if failed:
        raise typer.Exit(2)


def _hands(
    path: str, files: list[str], wanted: str | None
) -> Iterator[tuple[str, HandRecord | InputError, bool]]:
    """Each hand or error in the files of one path, with its file, and whether it is the only one."""
    is_empty = True
    for file in files:
        tables = file_sections(file)
        if wanted is not None:
            tables = ((name, table) for name, table in tables if name == section_name(wanted.strip()))
        try:
            first = list(islice(tables, 2))
            is_empty &= not first
            for hand in each_hand(chain(first, tables), file):
                yield file, hand, len(first) == 1 and (len(files) == 1 or wanted is not None)
        except InputError as error:
            is_empty &= len(files) > 1
            yield file, SkippedError(str(error), "as a whole file"), True
    if is_empty and wanted is not None:
        yield path, SkippedError(f"{path}: there is no section {quote(wanted)}.", "as a whole file"), True


def _hand_json(file: str, hand: HandRecord) -> dict[str, object]:
    """The fields after `stacks` are there only where they have something to say."""
    unlimited = [player.unlimited for player in hand.players]
    more = {
        "unlimited": any(unlimited) and unlimited,
        "players": "_site" in hand.fields and [player.strategy for player in hand.players],
        "finishing_stacks": (hand.net != hand.gains or "_site" in hand.fields) and hand.finishing_stacks,
        "rake": hand.rake,
        "unfinished": bool(hand.unfinished),
        "unknown": hand.unknown,
        "disagreement": hand.disagreement,
    }
    line = {"file": file, "section": hand.section, "stacks": hand.stacks}
    return line | {key: value for key, value in more.items() if value}


def stats(files: _HistoryFiles, json: JsonFlag = False) -> None:
    tally, unread = Stats(), 0
    for file in [file for path in files for file in history_files(path)]:
        try:
            for hand in each_hand(file_sections(file), file):
                if isinstance(hand, InputError) and tally.skipped.total() < _MOST_NAMED:
                    print_message(f"Skipped {hand}")
                tally.add(hand)
        except InputError as error:
            unread += 1
            print_message(f"Error: {error}")
    for warning in tally.warnings():
        print_message(warning)
    if json:
        totals = {"hands": tally.hands, "skipped": tally.skipped.total(), "reasons": tally.skipped}
        players = [each.figures() | {"net": each.net, "nets": each.nets} for each in tally.players]
        print_json(totals | {"players": players})
    elif tally.hands:
        print(counted(tally.hands, "hand") + "\n")
        print_table(COLUMNS, (player.row() for player in tally.players))
        print("\n" + KEY.replace(". ", ".\n"))
    if unread or not tally.hands:
        raise typer.Exit(2)


def fit(
    files: _HistoryFiles,
    player: str = flag("NAME", "The player's name, as `stats` prints it.", ...),
    out: Path | None = out_flag("Save it as a .policy file.", SUFFIX),
    json: JsonFlag = False,
) -> None:
    real = RealPlayer(files, player)
    if out:
        real.policy.save(out)
    both = {"real": real.stats, "fitted": real.at_like_tables()}
    rates = {label: each.rates() for label, each in both.items()}
    if any(abs((rates["fitted"][key] or 0) - (rate or 0)) > TOLERANCE for key, rate in rates["real"].items()):
        warn(f"The policy misses one of the player's figures by more than {100 * TOLERANCE:.0f} points.")
    if json:
        print_json(rates | {"hands": real.stats.hands, "game": real.policy.game.name})
    else:
        print(real.description() + "\n")
        print_table(["", *COLUMNS[1:5]], ([label.title(), *each.row()[1:5]] for label, each in both.items()))
    print_message(f"Saved {out}. Give it to a command with --plugin." if out else "Add --out to save it.")
