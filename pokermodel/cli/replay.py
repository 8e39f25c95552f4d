"""`pokermodel replay`: hand histories, played through the engine."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pokermodel.base.errors import InputError, quote
from pokermodel.cli.output import JsonFlag, print_json, print_message

if TYPE_CHECKING:
    from pokermodel.game.records import HandRecord


def replay(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Hand histories: .phh or .phhs.")],
    section: Annotated[
        str | None, typer.Option(metavar="N", help="Only the hand with this heading in a .phhs file.")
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
    """Replay PHH hand histories, checking every action."""
    from pokermodel.game.histories.reader import place_of
    from pokermodel.game.histories.story import stacks_text, story

    played = failed = 0
    for file in files:
        for hand, alone in _hands(file, section):
            if isinstance(hand, InputError):
                failed += 1
                print_message(f"Error: {hand}")
                continue
            played += 1
            if json:
                print_json(_as_json(file, hand))
            elif actions or (actions is None and alone and len(files) == 1):
                print(("\n" if played > 1 else "") + f"{place_of(file, hand.section)}\n{story(hand)}")
            else:
                print(f"{place_of(file, hand.section)}: {stacks_text(hand)}")
    if played and played + failed > 1 and not json:
        print_message(f"Replayed {played:,}" + (f"; {failed:,} failed." if failed else " hands."))
    if failed:
        raise typer.Exit(2)


def _hands(file: str, wanted: str | None) -> Iterator[tuple["HandRecord | InputError", bool]]:
    """Each hand or error, and whether it is the only one."""
    from pokermodel.files.reading import read_bytes
    from pokermodel.game.histories.reader import each_hand, section_name, sections

    try:
        tables = sections(read_bytes(file), file)
    except InputError as error:
        yield error, True
        return
    if wanted is not None:
        tables = [(name, table) for name, table in tables if name == section_name(wanted.strip())]
        if not tables:
            yield InputError(f"{file}: there is no section {quote(wanted)}."), True
    for hand in each_hand(tables, file):
        yield hand, len(tables) == 1


def _as_json(file: str, hand: "HandRecord") -> dict[str, object]:
    stacks = [int(stack) if stack == int(stack) else float(stack) for stack in hand.stacks]
    line: dict[str, object] = {"file": file, "section": hand.section, "stacks": stacks}
    unlimited = [player.unlimited for player in hand.players]
    return line | {"unlimited": unlimited} if any(unlimited) else line
