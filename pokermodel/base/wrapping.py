"""Integer arithmetic that wraps round at 64 bits, so that plain Python agrees with compiled code.

The compiled versions of these functions are in `_compile/intrinsics.py`.
"""

_HALF = 1 << 63
_MASK = (1 << 64) - 1


def wrapping_add(first: int, second: int) -> int:
    """The sum as a signed 64-bit integer."""
    return ((first + second + _HALF) & _MASK) - _HALF


def wrapping_multiply(first: int, second: int) -> int:
    """The product as a signed 64-bit integer."""
    return ((first * second + _HALF) & _MASK) - _HALF
