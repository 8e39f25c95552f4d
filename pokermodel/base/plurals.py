"""A count with its noun, for messages and captions."""


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "run"), counted(2000, "hand")
    ('1 run', '2,000 hands')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
