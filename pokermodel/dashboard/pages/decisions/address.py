"""The decisions page's address, which holds the problem that is on the screen."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.dashboard.pages.decisions.chances import Moved
from pokermodel.dashboard.pages.decisions.question import GAMES, KINDS, DecisionQuestion
from pokermodel.dashboard.widgets.address import changes, known_names
from pokermodel.decisions.checks import checked_prior
from pokermodel.decisions.criteria import CRITERIA
from pokermodel.solving.betting_tree import DECKS

_WEIGHT = partial(parse_number, whole=False, minimum=0, maximum=1)
_READERS: dict[str, Callable[[str, str], Any]] = {
    "criterion": lambda text, name: choose(text, CRITERIA, name),
    "alpha": _WEIGHT,
    "lambda": _WEIGHT,
    "drop_dominated": lambda text, name: choose(text, ("true", "false"), name) == "true",
    "deck": partial(parse_number, minimum=min(DECKS), maximum=max(DECKS)),
    "seat": partial(parse_number, minimum=1, maximum=2),
    "game": lambda text, name: choose(text, GAMES, name),
    "pot": partial(parse_number, minimum=1),
    "bet": partial(parse_number, minimum=1),
    **dict.fromkeys(("hand", "board", "table", "tree"), lambda text, _: text),
}
_OWN_NAMES = {
    "table": ("drop_dominated", "table"),
    "tree": ("tree",),
    "kuhn": ("deck", "seat", "game"),
    "river": ("hand", "board", "pot", "bet", "seat", "game"),
}


def _fields(kind: str) -> dict[str, str]:
    """The names that a link to this kind of problem may give, and their fields."""
    names = ("criterion", "alpha", "lambda", *_OWN_NAMES[kind])
    return {name: "lambda_" if name == "lambda" else name for name in names}


def to_query(question: DecisionQuestion) -> dict[str, object]:
    def values(of: DecisionQuestion) -> dict[str, object]:
        prior = json.dumps(of.moved, default=str, ensure_ascii=False, separators=(",", ":"))
        own = {name: getattr(of, field) for name, field in _fields(question.kind).items()}
        return {"problem": of.kind, **own, "prior": prior}

    return changes(values(question), values(DecisionQuestion()))


def from_query(query: dict[str, str], current: DecisionQuestion) -> DecisionQuestion:
    """What a link asks for. The problems of other kinds stay as they are in `current`."""
    given = known_names(query, ["problem", "prior", *_READERS])
    kind, first = choose(given.pop("problem", "table"), KINDS, "problem"), DecisionQuestion()
    moved, fields = _moved(given.pop("prior", "{}")), _fields(kind)
    if stray := sorted(given.keys() - fields.keys()):
        raise InputError(f"{stray[0]} does not apply to problem={kind}.")
    values = {
        field: _READERS[name](given[name], name) if name in given else getattr(first, field)
        for name, field in fields.items()
    }
    return replace(current, kind=kind, **values).moving(moved)


def _moved(text: str) -> Moved:
    try:
        sets = {key: dict(chances.items()) for key, chances in json.loads(text).items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError(f"The prior {quote(text)} is not one that this page wrote.") from None
    return {key: dict(zip(each, checked_prior(each, [*each]), strict=True)) for key, each in sets.items()}
