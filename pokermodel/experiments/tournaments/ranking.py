"""A tournament's scores and places, and the extra matches that may yet change a place."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from pokermodel.experiments.places import round_robin_places
from pokermodel.experiments.tournaments.records import Standing

RESOLUTION = 0.2  # Big blinds a hand. A shared place is settled once its entries are known to be this close.
MOST_ROUNDS = 9  # Of extra matches.


class Ranking:
    """The places that the matches so far give. Only entries have one, and bots are just opponents."""

    def __init__(self, standings: Iterable[Standing], rotations: int, *, looks: int) -> None:
        """This sets each one's score and place."""
        everyone = sorted(standings, key=lambda each: (each.is_bot, each.name))
        self._playing = playing = [each for each in everyone if each.playing]
        self._in_doubt = np.zeros(len(playing), bool)
        for each in everyone:
            each.place = each.bb_per_hand = each.stderr = each.low = each.high = None
        if len(playing) > 1:
            self._score(rotations, looks)
        everyone.sort(key=lambda e: (not e.playing, bool(e.rejected), -(e.bb_per_hand or 0), e.name))
        # Identical entries share a place whatever their luck, so an entry's place comes before its score.
        placed = iter(sorted((e for e in everyone if e.place), key=lambda e: e.place or 0))
        self.standings = [next(placed) if each.place else each for each in everyone]

    def _score(self, rotations: int, looks: int) -> None:
        playing = self._playing
        sides = [[each.sides.get(other.name) for other in playing] for each in playing]
        payoffs = np.array([[side and side.bb_per_hand for side in row] for row in sides], float)
        self._stderrs = np.array([[side and side.stderr for side in row] for row in sides], float)
        own = round_robin_places(payoffs, self._stderrs, rotations)
        figures = np.column_stack([own.mean, own.stderr, own.margin]).tolist()
        for each, (mean, stderr, margin) in zip(playing, figures, strict=True):
            each.bb_per_hand, each.stderr, each.low, each.high = mean, stderr, mean - margin, mean + margin
        same = [each.digest for each in playing if not each.is_bot]
        found = round_robin_places(
            payoffs, self._stderrs, rotations, same=same, looks=looks, ranked=len(same)
        )
        for each, place in zip(playing, found.place.tolist(), strict=False):
            each.place = place
        unsettled = (found.place[:, None] == found.place) & (found.most_lead >= RESOLUTION)
        self._in_doubt[: len(same)] = np.isin(found.place, found.place[unsettled.any(axis=1)])

    def wanted(self, most: int) -> Counter[tuple[str, str]]:
        """Matches that double the play of the entries in doubt, given to pairs where they cut it most."""
        playing, wanted = self._playing, Counter[tuple[str, str]]()
        doubts = self._in_doubt[:, None].astype(int) + self._in_doubt
        rows, columns = np.nonzero(np.triu(doubts, 1))
        pairs = [(playing[row], playing[column]) for row, column in zip(rows, columns, strict=True)]
        if pairs:
            matches = np.array([first.matches[second.name] for first, second in pairs])
            variance = doubts[rows, columns] * self._stderrs[rows, columns] ** 2 * matches  # Of one match.
            for _ in range(min(most, matches.sum()) if variance.any() else 0):
                best = np.argmax(variance / (matches * (matches + 1)))
                matches[best] += 1
                first, second = sorted(each.name for each in pairs[best])
                wanted[first, second] += 1
        return wanted
