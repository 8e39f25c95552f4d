import random

import numba
import numpy as np

from pokermodel._compile.randomness import Generators, reseed


def draw():
    return random.random(), np.random.normal()


def test_reseeding_forgets_earlier_draws_and_the_callers_generators_come_back():
    fast, before = numba.njit(draw), random.getstate()
    with Generators(3):
        reseed(2)
        wanted = draw(), fast()
    with Generators(1):
        assert (draw(), fast()) != wanted
        reseed(2)
        assert (draw(), fast()) == wanted
    assert random.getstate() == before
