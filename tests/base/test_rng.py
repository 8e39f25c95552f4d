import numpy as np
from scipy import stats

from pokermodel._compile import Rng, compiled
from pokermodel.base.rng import run_key, subkey


def test_subkeys_are_the_published_splitmix64_sequence():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # For the seed 1234567.
    assert [subkey(1234567, index) % 2**64 for index in range(3)] == published


def test_compiled_keys_equal_pythons_at_the_extremes():
    for key in (0, -1, 2**63 - 1, -(2**63)):
        assert compiled(subkey)(key, 2**40) == subkey(key, 2**40)


def test_first_draws_of_neighbouring_runs_are_uniform():
    draws = [Rng(key=subkey(run_key(seed, run), 1)).below(52) for seed in range(50) for run in range(100)]
    assert stats.chisquare(np.bincount(draws)).pvalue > 0.001
