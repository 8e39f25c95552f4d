"""A stream of keyed random numbers, as a record that compiled code can hold."""

from pokermodel._compile.structs import Struct
from pokermodel.base.rng import fraction, next_key


class Rng(Struct):
    """A stream of random numbers. Set `key` to start one."""

    _writable = True
    key: int

    def random(self) -> float:
        """A number from 0 up to 1."""
        key, self.key = self.key, next_key(self.key)
        return fraction(key)

    def below(self, count: int) -> int:
        """A whole number from 0 to `count - 1`."""
        return int(self.random() * count)
