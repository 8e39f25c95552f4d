import os
import sys

import pytest

from pokermodel.experiments.tournaments.cores import Cores

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is told where to run them.")


def test_a_match_keeps_to_one_core_only_while_it_lasts_and_all_are_used():
    every = os.sched_getaffinity(0)
    with pytest.raises(KeyError), Cores(len(every)).one_for(list):
        assert len(os.sched_getaffinity(0)) == 1
        raise KeyError
    with Cores(len(every) + 1).one_for(list):
        assert os.sched_getaffinity(0) == every
