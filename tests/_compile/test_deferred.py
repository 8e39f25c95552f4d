import subprocess
import sys

SCRIPT = """
from pokermodel import match
from pokermodel.strategies import chances

def loaded():
    return chances._find_equities._dispatcher is not None

match("rational", "bluffer", game="preflop", hands=20, seed=1)
before = loaded()
results = [match("rational", "bluffer", game="limit", hands=6, seed=1, compiled=c) for c in (True, False)]
print(before, loaded(), str(results[0]) == str(results[1]))
"""


def test_equity_after_the_flop_is_compiled_only_when_a_hand_gets_there():
    printed = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["False", "True", "True"]
