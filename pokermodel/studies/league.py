"""A study in which every bot plays every other, heads-up."""

import math
from collections.abc import Iterator

from pokermodel.base.text import TextTable
from pokermodel.charts.matches import league_chart
from pokermodel.experiments.matches.match import league
from pokermodel.experiments.matches.result import LeagueResult, cross_table
from pokermodel.experiments.places import PLACES_NOTE
from pokermodel.reports.page import Figure
from pokermodel.studies.methods import FIELD, LOG_WEALTH, QUICK_FIELD, STYLE_NODE
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above

# The player that we claim wins most in each game. They were chosen from the hands of seed 1.
_CHAMPIONS = {"limit": STYLE_NODE, "no-limit": LOG_WEALTH}
_BLUEPRINT = "blueprint"


def run(options: StudyOptions) -> Iterator[Finding]:
    options = options.unseen()
    players, hands, sessions = options.size(((*FIELD, _BLUEPRINT), 10_000, 4), quick=(QUICK_FIELD, 1_000, 1))
    yield (
        f"Each pair plays {sessions * hands:,} duplicate hands on stacks of 50 big blinds, and forgets all "
        f"after every {hands:,}. Each claim names a leader that was chosen from other hands, and tests it "
        f"on those of seed {options.seed}. {PLACES_NOTE}"
    )
    for game in _CHAMPIONS:
        result = league(
            *players,
            game=game,
            hands=hands,
            sessions=sessions,
            seed=options.seed,
            workers=options.workers,
            progress=options.stage(game),
        )
        yield _champion(result, game)
        if _BLUEPRINT in players:
            yield _unbeaten(result, game)
        yield _standings(result, game)
        title = f"Big blinds a hand that each row wins from each column in {game}"
        yield TextTable(title, *cross_table(result))
        yield Figure(f"Mean winnings in {game}", league_chart(result), f"league-{game}")


def _champion(result: LeagueResult, game: str) -> Claim:
    first = _CHAMPIONS[game]
    second = result.players.index.drop(first)[0]
    top = result.players.loc[[first, second]]
    # Their own match counts for one and against the other, so its error adds up.
    shared = result.stderrs[first][second] / (len(result.players) - 1)
    stderr = math.sqrt((top["stderr"] ** 2).sum() + 2 * shared**2)
    lead = Estimate.from_stderr(top["bb_per_hand"][first] - top["bb_per_hand"][second], stderr)
    measure = f"lead over {second}, the best of the rest, in big blinds a hand"
    return Claim(f"{first} wins most in {game}", measure, lead, above(0), ours=True)


def _unbeaten(result: LeagueResult, game: str) -> Claim:
    won, stderrs = result.payoffs.loc[_BLUEPRINT].drop(_BLUEPRINT), result.stderrs.loc[_BLUEPRINT]
    closest = min(won.index, key=lambda rival: won[rival] / stderrs[rival])
    measure = f"big blinds a hand from {closest}, its least certain win"
    least = Estimate.from_stderr(won[closest], stderrs[closest])
    return Claim(f"{_BLUEPRINT} wins every match in {game}", measure, least, above(0), ours=True)


def _standings(result: LeagueResult, game: str) -> TextTable:
    rows = [
        [
            f"{row['place']:.0f}. {name}",
            Estimate(*row[["bb_per_hand", "low", "high"]]).text("+.2f"),
            *map(int, row[["won", "drawn", "lost"]]),
        ]
        for name, row in result.players.iterrows()
    ]
    return TextTable(f"Standings in {game}", ["player", "big blinds a hand", "won", "drawn", "lost"], rows)
