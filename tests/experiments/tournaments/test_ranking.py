"""Fairness over many seeds, with matches drawn from known payoffs."""

import itertools
from collections import Counter

import numpy as np

from pokermodel.experiments.tournaments.records import Side, Standing
from pokermodel.experiments.tournaments.running import MOST_ROUNDS, Ranking

HANDS = 2000


def places_of(scores, deviations, seed):
    """Each entry's true score is given, and no two files are alike."""
    rng, count = np.random.default_rng(seed), len(scores)
    entries = {str(n): Standing(str(n), digest=str(n)) for n in range(count)}
    wanted, spare = Counter(itertools.combinations(entries, 2)), 100 * count
    for _ in range(1 + MOST_ROUNDS):
        for pair in wanted.elements():
            a, b = map(int, pair)
            stderr = np.sqrt(deviations[a] * deviations[b] / HANDS)
            won = rng.normal((scores[a] - scores[b]) * (count - 1) / count, stderr)
            for name, other, sign in (*pair, 1), (*pair[::-1], -1):
                entries[name].add(other, Side(name=name, bb_per_hand=sign * won, stderr=stderr))
        wanted = Ranking(entries.values(), HANDS // 2, looks=1 + MOST_ROUNDS).wanted(spare)
        spare -= wanted.total()
        if not wanted:
            break
    return [each.place for each in entries.values()]


def test_equals_stay_together_and_a_fifth_of_a_blind_is_told_apart():
    found = [places_of([0.2, 0.2, 0.2, 0, 0, -0.2], [7, 7, 2, 7, 7, 12], seed) for seed in range(100)]
    assert sum(places != [1, 1, 1, 4, 4, 6] for places in found) <= 5
    assert all(min(places[:3]) == 1 for places in found)


def test_the_noisiest_pairs_of_those_in_doubt_play_most():
    entries = {name: Standing(name, digest=name) for name in "abcd"}
    matches = {
        "ab": (0, 0.1),
        "ac": (2, 0.01),
        "bc": (2, 0.5),
        "ad": (9, 0.01),
        "bd": (9, 0.01),
        "cd": (5, 1),
    }
    for (first, second), (won, stderr) in matches.items():
        entries[first].add(second, Side(name=first, bb_per_hand=won, stderr=stderr))
        entries[second].add(first, Side(name=second, bb_per_hand=-won, stderr=stderr))
    ranking = Ranking(entries.values(), HANDS // 2, looks=1)
    assert [each.place for each in ranking.standings] == [1, 1, 3, 4]
    assert ranking.wanted(100) == {("b", "c"): 4, ("a", "b"): 1}  # Not c and d, whose places are clear.


def test_pooled_matches_have_the_mean_and_error_of_all_their_hands():
    entry = Standing("a")
    for won in 1, 2, 6, 7:
        entry.add("b", Side(name="a", bb_per_hand=won, stderr=3, classes={"AA": (1, won)}))
    side = entry.sides["b"]
    assert (side.bb_per_hand, round(side.stderr, 9), side.classes) == (4, 1.5, {"AA": (4, 16)})
