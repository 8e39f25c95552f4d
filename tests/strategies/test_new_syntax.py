"""Strategies that use what the newest Pythons allow."""

import sys

import pytest

from pokermodel import InputError, match
from pokermodel.strategies.registry import load_plugin

IMPORTS = "from pokermodel.strategies import CALL, FOLD, Strategy, compilable\n"
LAZY = """lazy import helpers
lazy from math import sqrt
@compilable
class Idle(Strategy):
    def act(self, view):
        return CALL if helpers.twice(sqrt(4.0)) == 4 else FOLD
"""


def test_a_lazy_import_compiles_or_names_the_python_that_it_needs(tmp_path):
    (tmp_path / "idle.py").write_text(IMPORTS + LAZY)
    (tmp_path / "helpers.py").write_text("lazy import math\ndef twice(x):\n    return 2 * math.fabs(x)\n")
    if sys.version_info < (3, 15):
        with pytest.raises(InputError, match=r"needs Python 3\.15"):
            load_plugin(tmp_path / "idle.py")
        return
    load_plugin(tmp_path / "idle.py")
    hands = match("idle", "always-call", hands=4, seed=1, workers=1).records()
    assert not any(hand.folded() for hand in hands)


@pytest.mark.parametrize("later", ["'Later'", *["Later"] * (sys.version_info >= (3, 14))])
def test_a_field_whose_type_comes_later_is_told_to_move_it(tmp_path, later):
    (tmp_path / "early.py").write_text(
        f"{IMPORTS}class Early(Strategy):\n    last: {later}\nclass Later: ..."
    )
    with pytest.raises(InputError, match=r"early\.py, line \d.*'Later'.*above the class"):
        load_plugin(tmp_path / "early.py")
