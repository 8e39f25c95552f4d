"""Keyed random numbers: every draw follows from the seed and from where in the run it is made.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). A key is turned into the keys of its
parts by `subkey`, so no draw depends on the order in which the others were made.
"""

import secrets

LARGEST_SEED = 2**63 - 1
_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_MIXER = 0x94D049BB133111EB - 2**64
_FRACTION = 2.0**-53
_HALF, _MASK = 1 << 63, (1 << 64) - 1


def draw_seed() -> int:
    """A fresh seed, short enough to copy from a screen."""
    return secrets.randbelow(10**9)


def subkey(key: int, index: int) -> int:
    """Derive a numbered child key: a run's from the seed's, a round's from the run's, and so on."""
    bits = wrapping_add(key, wrapping_multiply(index + 1, _STEP))
    bits = wrapping_multiply(bits ^ ((bits >> 30) & (2**34 - 1)), _FIRST_MIXER)
    bits = wrapping_multiply(bits ^ ((bits >> 27) & (2**37 - 1)), _SECOND_MIXER)
    return bits ^ ((bits >> 31) & (2**33 - 1))


def run_key(seed: int, run: int) -> int:
    return subkey(subkey(seed, 0), run)


def fraction(key: int) -> float:
    """The uniform random number in [0, 1) that a key stands for."""
    return ((subkey(key, 0) >> 11) & (2**53 - 1)) * _FRACTION


def next_key(key: int) -> int:
    """The key of the next number in a stream."""
    return wrapping_add(key, _STEP)


def wrapping_add(first: int, second: int) -> int:
    """The sum as a signed 64-bit integer, as compiled code has it. See `_compile/intrinsics.py`."""
    return ((first + second + _HALF) & _MASK) - _HALF


def wrapping_multiply(first: int, second: int) -> int:
    """The product as a signed 64-bit integer."""
    return ((first * second + _HALF) & _MASK) - _HALF
