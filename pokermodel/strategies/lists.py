"""Splitting a list of strategies, or of one strategy's parameters."""

import re


def split_list(text: str, separators: str) -> list[str]:
    """The parts that are not blank. A separator between brackets belongs to the strategy that they follow.

    >>> split_list("rational,best-reply(to=threshold(push=1, call=0));", ",;")
    ['rational', 'best-reply(to=threshold(push=1, call=0))']
    """
    cuts: list[int] = []
    opened: list[int] = []  # For each open bracket, the cuts before it. One that never closes hides none.
    for mark in re.finditer(f"[(){re.escape(separators)}]", text):
        if mark[0] == "(":
            opened.append(len(cuts))
        elif mark[0] != ")":
            cuts.append(mark.start())
        elif opened:
            del cuts[opened.pop() :]
    parts = (text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True))
    return [part for part in parts if part.strip()]
