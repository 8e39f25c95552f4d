"""`pokermodel equity`: hands' chances at a showdown."""

from dataclasses import asdict

import typer

from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.cards import equity_calculator
from pokermodel.cli.options import flag
from pokermodel.cli.output import JsonFlag, print_json, print_table


def equity(
    hands: list[str] = typer.Argument(
        ...,
        metavar="HAND...",
        help='Two cards (AsKd), a class (AKs), a range ("TT+,AQs+,77:0.5" or 15%), or random.',
    ),
    board: str = flag("CARDS", "Three to five cards, such as Ah7d2c.", ""),
    dead: str = flag("CARDS", "Cards that are out of the deck.", ""),
    players: str | None = flag("N", "Players in all, 2 to 9. Those without a hand get random cards."),
    samples: str | None = flag("N", "Deals to draw when there are too many to count."),
    seed: str | None = flag("N", "Repeats a sampled result."),
    json: JsonFlag = False,
) -> None:
    given = {"players": players, "samples": samples, "seed": seed}
    numbers = {name: parse_number(text, name) for name, text in given.items() if text is not None}
    result = equity_calculator.equity(*hands, board=board, dead=dead, **numbers)
    is_split = any(word.endswith(",") for word in hands[:-1]) and all("," not in h.hand for h in result.hands)
    if is_split and any(len(hand.hand) < len("AsKd") for hand in result.hands):
        raise InputError('For one range, quote it: "QQ, KK, AA". For several players, leave out the commas.')
    if json:
        print_json(asdict(result))
        return
    print_table(*result.table())
    print(f"\n{result.caption()}")
