"""Limits on how often one browser or address may ask."""

import threading
from collections import Counter
from time import monotonic

from pokermodel.base.errors import InputError
from pokermodel.base.limits import Limit


class TooOftenError(InputError):
    """A rate limit was passed."""


class Rates:
    """Counts start again each minute, which also forgets whoever has gone."""

    def __init__(self) -> None:
        self._lock, self._started = threading.Lock(), monotonic()
        self._counts: Counter[tuple[Limit, str]] = Counter()

    def count(self, limit: Limit, who: str) -> None:
        with self._lock:
            if monotonic() - self._started >= 60:
                self._started, self._counts = monotonic(), Counter()
            self._counts[limit, who] += 1
            if self._counts[limit, who] > limit.most:
                raise TooOftenError(f"Too many {limit.what}: the limit is {limit.most:,}. Wait a minute.")
