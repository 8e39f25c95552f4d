"""A tournament of plain Python files, against the same league in one process. Both are whole commands.

It has 25 entries and 2,000 hands a pair. For a quick look, `python -m benchmarks.tournament 6` has six.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.helpers.timing import Line, rates, rounded

_HANDS = "2000"
_ENTRY = """from pokermodel.strategies import CALL, FOLD, Strategy, raise_to

class Entry{number}(Strategy):
    def act(self, view):
        if view.equity > {threshold} and view.raises < 3:
            return raise_to(view.bet + view.call + view.pot)
        return CALL if view.equity > view.pot_odds else FOLD
"""


def measure(entries: int = 25, turns: int = 3) -> list[Line]:
    with TemporaryDirectory() as folder:
        league = ["match", "--round-robin", "--workers", "1"]
        for number in range(entries):
            file = Path(folder, f"entry{number}.py")
            file.write_text(_ENTRY.format(number=number, threshold=0.45 + 0.25 * number / entries))
            league += [f"entry{number}", "--plugin", str(file)]
        tournament = ["tournament", folder]
        runs = rates({"league": lambda: _run(league), "tournament": lambda: _run(tournament)}, turns)
    pairs = sorted(zip(runs["league"], runs["tournament"], strict=True), key=lambda pair: pair[0] / pair[1])
    one, many = pairs[len(pairs) // 2]
    figure = f"{rounded(1 / many)} s, against {rounded(1 / one)} s in one process"
    return [Line(f"{entries} entries, with reports", figure, f"{rounded(one / many)}× as long", "at most 5×")]


def _run(arguments: list[str]) -> int:
    with TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "pokermodel", *arguments, "--hands", _HANDS, "--seed", "1"]
        subprocess.run(command, cwd=empty, check=True, capture_output=True)
    return 1


if __name__ == "__main__":
    print(*measure(int(sys.argv[1]), turns=1)[0], sep=" | ")
