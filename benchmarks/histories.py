"""Reading hand histories and playing every action, beside pokerkit on the same files."""

import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from pokerkit import HandHistory

from benchmarks.helpers.timing import Line, against, rates
from pokermodel import match, read_hands, write_hands

_HANDS = 120
_STARS = Path(__file__).parent / "helpers" / "pokerstars.txt"


def measure() -> list[Line]:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        phh, stars = Path(folder, "hands.phhs"), Path(folder, "stars.txt")
        players = ["rational", "medium", "basic"] * 2
        write_hands(phh, match(*players, game="no-limit", hands=_HANDS, seed=1).records())
        stars.write_text((_STARS.read_text("utf-8") + "\n\n\n") * _HANDS, "utf-8")
        return [
            *_compare("PHH, six seats", phh, lambda text: _played(HandHistory.loads_all(text))),
            # pokerkit plays a site's hand as it parses it.
            *_compare("PokerStars", stars, lambda text: len(list(HandHistory.from_pokerstars(text)))),
        ]


def _played(histories: Iterable[HandHistory]) -> int:
    return len([deque(history, maxlen=1) for history in histories])


def _compare(what: str, path: Path, pokerkit: Callable[[str], int]) -> list[Line]:
    ours, peer = f"`read_hands`, {what}", "pokerkit"
    stints = {ours: lambda: len(read_hands(path)), peer: lambda: pokerkit(path.read_text("utf-8"))}
    measured = rates(stints, turns=5)
    return [against(measured, ours, peer, "hands/s", "2×"), against(measured, peer, peer, "hands/s")]
