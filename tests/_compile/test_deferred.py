import subprocess
import sys

SCRIPT = """
from pokermodel import simulate
from pokermodel.strategies import view

def loaded():
    return view._find_equities._dispatcher is not None

simulate(population="rational=6", game="preflop", rounds=2, seed=1)
before = loaded()
fast = simulate(population="rational=3, bluffer=3", game="limit", rounds=2, seed=1)
after = loaded()
plain = simulate(population="rational=3, bluffer=3", game="limit", rounds=2, seed=1, compiled=False)
print(before, after, fast.equals(plain))
"""


def test_equity_after_the_flop_is_compiled_only_when_a_hand_gets_there():
    printed = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["False", "True", "True"]
