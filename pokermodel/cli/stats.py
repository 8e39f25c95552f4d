"""`pokermodel stats`: how each player in some hand histories plays, and what it wins."""

from typing import TYPE_CHECKING

import typer

from pokermodel.base.errors import InputError
from pokermodel.base.text import counted
from pokermodel.cli.output import JsonFlag, print_json, print_message, print_table
from pokermodel.cli.replay import HistoryFiles, json_number

if TYPE_CHECKING:
    from pokermodel.experiments.player_stats import PlayerStats

_MOST_NAMED = 20


def stats(files: HistoryFiles, json: JsonFlag = False) -> None:
    """Give each player's VPIP, PFR, aggression, showdowns and winnings, from hand histories."""
    from pokermodel.experiments.player_stats import COLUMNS, KEY, Stats
    from pokermodel.game.histories.reader import each_hand, file_sections, history_files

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
        print_json(totals | {"players": list(map(_as_json, tally.players))})
    elif tally.hands:
        print(counted(tally.hands, "hand") + "\n")
        print_table(COLUMNS, (player.row() for player in tally.players))
        print("\n" + KEY.replace(". ", ".\n"))
    if unread or not tally.hands:
        raise typer.Exit(2)


def _as_json(player: "PlayerStats") -> dict[str, object]:
    return {
        "name": player.name,
        "hands": player.hands,
        "vpip": player.vpip,
        "pfr": player.pfr,
        "aggression": player.aggression,
        "showdowns": player.showdowns,
        "net": None if player.net is None else json_number(player.net),
        "nets": {currency: json_number(net) for currency, net in player.nets.items()},
        "net_margin": player.net_margin(),
        "bb_per_hand": player.blinds.mean if player.blinds.count else None,
        "bb_per_hand_margin": player.blinds.margin(),
        "unknown": player.hands - player.money.count,
    }
