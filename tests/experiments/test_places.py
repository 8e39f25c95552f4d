import numpy as np
import pytest
from scipy import stats

from pokermodel.experiments.places import paired_places, places, round_robin_places

RUNS = 400


def twins_parted(truth, place):
    return any(len(set(place[truth == value])) > 1 for value in set(truth))


@pytest.mark.parametrize(
    "truth",
    [np.zeros(30), np.arange(15).repeat(2) * 5.0, np.arange(15).repeat(2) * 0.5, np.arange(3).repeat(10)],
    ids=["all alike", "pairs far apart", "pairs close together", "three kinds"],
)
def test_a_class_of_30_seldom_has_any_twins_parted_and_no_loser_leads(truth):
    rng = np.random.default_rng(1)
    found = [paired_places(truth + rng.normal(size=(40, 30))).place for _ in range(RUNS)]
    assert np.mean([twins_parted(truth, place) for place in found]) <= 0.05
    assert all(truth[place == 1].max() == truth.max() for place in found)


def test_entries_far_apart_get_places_of_their_own():
    scores = np.arange(30) * 2 + np.random.default_rng(1).normal(size=(40, 30))
    assert paired_places(scores).place.tolist() == list(range(30, 0, -1))


def test_two_entries_are_parted_as_by_the_paired_t_test():
    for scores in np.random.default_rng(2).normal([0, 0.8], size=(100, 12, 2)):
        found = paired_places(scores)
        assert (found.place.max() == 2) == (stats.ttest_rel(*scores.T).pvalue < 0.05)
        interval = stats.ttest_1samp(scores[:, 0], 0).confidence_interval()
        assert found.mean[0] + found.margin[0] == pytest.approx(interval.high)


def test_identical_entries_share_a_place_whatever_their_luck():
    found = places([9, 0, 1], np.eye(3) / 100, 100, same="aba")
    assert (found.place.tolist(), found.mean.tolist()) == ([1, 3, 1], [5, 0, 5])


def test_a_wide_interval_is_not_parted_from_those_that_it_covers():
    assert places([3, 2, 1], np.diag([0.01, 0.01, 5]) ** 2, 100).place.tolist() == [1, 1, 1]


def test_one_run_tells_nobody_apart():
    assert paired_places([[1, 50, 900]]).place.tolist() == [1, 1, 1]


@pytest.mark.parametrize(("won", "expected"), [(1.9, [1, 1]), (2.0, [1, 2])])
def test_a_round_robin_of_two_is_decided_as_its_one_match_is(won, expected):
    found = round_robin_places([[np.nan, won], [-won, np.nan]], [[np.nan, 1], [1, np.nan]], 10_000)
    assert found.place.tolist() == expected
