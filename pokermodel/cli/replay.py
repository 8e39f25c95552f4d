"""`pokermodel replay`: hand histories, played through the engine."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from pokermodel.base.errors import InputError, quote
from pokermodel.cli.output import JsonFlag, print_json, print_message

if TYPE_CHECKING:
    from pokermodel.game.records import HandRecord

HistoryFiles = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="PHH, text from PokerStars, GGPoker or PartyPoker, ACPC logs, or folders of them.",
    ),
]


def replay(
    files: HistoryFiles,
    section: Annotated[
        str | None,
        typer.Option(metavar="N", help="Only the hand with this heading, or this number at its site."),
    ] = None,
    actions: Annotated[
        bool | None,
        typer.Option(
            "--actions/--stacks",
            help="Print each whole hand, or only its final stacks. By default a lone hand is printed whole.",
            show_default=False,
        ),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Replay hand histories, checking every action."""
    from pokermodel.game.histories.reader import history_files, place_of
    from pokermodel.game.histories.skipping import reason_of, reasons_text
    from pokermodel.game.records import stacks_text, story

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
                print_json(_as_json(file, hand))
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
) -> Iterator[tuple[str, "HandRecord | InputError", bool]]:
    """Each hand or error in the files of one path, with its file, and whether it is the only one."""
    from pokermodel.game.histories.notation import section_name
    from pokermodel.game.histories.reader import each_hand, file_sections
    from pokermodel.game.histories.skipping import SkippedError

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


def _as_json(file: str, hand: "HandRecord") -> dict[str, object]:
    """The fields after `stacks` are there only where they have something to say."""
    unlimited = [player.unlimited for player in hand.players]
    more = {
        "unlimited": any(unlimited) and unlimited,
        "players": "_site" in hand.fields and [player.strategy for player in hand.players],
        "finishing_stacks": (hand.net != hand.gains or "_site" in hand.fields)
        and _numbers(hand.finishing_stacks),
        "rake": json_number(hand.rake),
        "unfinished": bool(hand.unfinished),
        "unknown": hand.unknown,
        "disagreement": hand.disagreement,
    }
    line = {"file": file, "section": hand.section, "stacks": _numbers(hand.stacks)}
    return line | {key: value for key, value in more.items() if value}


def json_number(amount: int | Decimal) -> int | float:
    return int(amount) if amount == int(amount) else float(amount)


def _numbers(amounts: Iterable[int | Decimal]) -> list[int | float]:
    return list(map(json_number, amounts))
