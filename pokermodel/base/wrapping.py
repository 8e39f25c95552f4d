"""Arithmetic that wraps round at 64 bits, as machine code does. `_compile/intrinsics.py` has the twins."""

_HALF = 1 << 63
_MASK = (1 << 64) - 1


def wrapping_add(first: int, second: int) -> int:
    """The sum as a signed 64-bit integer."""
    return ((first + second + _HALF) & _MASK) - _HALF


def wrapping_multiply(first: int, second: int) -> int:
    """The product as a signed 64-bit integer."""
    return ((first * second + _HALF) & _MASK) - _HALF
