"""A decision table from a file: telling its acts from its prior, and its states from worked results."""

import re
from collections.abc import Sequence
from fractions import Fraction

from pokermodel.base.errors import InputError, quote, warn
from pokermodel.base.names import normalise
from pokermodel.decisions.tables import Table
from pokermodel.files.grids import NumberGrid, parse_grid

_PRIOR = re.compile(
    r"((prior|state)-)?(priors?|probabilit(y|ies)|probs?\.?)(-of-.*|-?\(.*\))?-?:?|pr?-?[(\[].*[)\]]:?"
)
# An act could have one of these names, so such a row is the prior only if its numbers are chances.
_PERHAPS_PRIOR = re.compile(
    r"(pr?|π|%|chances?|likelihoods?|weights?|beliefs?|frequency|odds|prior-.*|.*probab.*|wahrscheinlichkeit"
    r"|вероятность)(-of-.*|-?\(.*\))?-?:?"
)
_RESULT = re.compile(
    r"(e[mu]?v|eu|eol|expected-(monetary-)?(value|utility|payoff|profit|regret)|maximin|maximax|laplace"
    r"|hurwicz|(max(imum)?\.?-|minimax-)?regret)(-?\(.*\))?"
)
_ROUNDING = Fraction(1, 100)  # Rounded chances, such as 0.33 three times, still show what a row is.


def parse_table(data: bytes, place: str) -> Table:
    grid = parse_grid(data, place, is_aside=lambda name: _PRIOR.fullmatch(normalise(name)))
    acts, notes = dict(zip(grid.rows, grid.cells, strict=True)), list(grid.notes)
    try:
        _check_states(grid.columns)
        name = _prior_row(grid, notes)
        prior = None if name is None else acts.pop(name)
        table = Table(acts, states=grid.columns, prior=prior)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    for note in notes:
        warn(f"{place}: {note}")
    return table


def _check_states(names: Sequence[str]) -> None:
    for name in names:
        if _PRIOR.fullmatch(normalise(name)):
            raise InputError(
                "The prior is a column. Put acts in rows, states in columns, the prior in a row."
            )
        if _RESULT.fullmatch(normalise(name)) and name == names[-1]:
            raise InputError(
                f"The column {quote(name)} looks like a result, not a state. Delete or rename it."
            )


def _prior_row(grid: NumberGrid, notes: list[str]) -> str | None:
    """The name of the row that holds the prior. A row that may or may not be the prior is refused."""
    named = [name for name in grid.rows if _PRIOR.fullmatch(normalise(name))]
    if len(named) > 1:
        raise InputError("There are two rows of priors. Keep one.")
    if named:
        return named[0]
    rows = dict(zip(grid.rows, grid.cells, strict=True))
    outside = [name for name, row in rows.items() if min(row) < 0 or max(row) > 1]
    for name, row in rows.items():
        if min(row) < 0 or len(row) < 2 or name.lower().endswith("(act)"):
            continue
        are_chances, is_suggestive = (
            abs(sum(row, Fraction()) - 1) <= _ROUNDING,
            _PERHAPS_PRIOR.fullmatch(normalise(name)),
        )
        if is_suggestive and are_chances and max(row) < 1:
            notes.append(f"The row {quote(name)} is read as the prior.")
            return name
        if (
            (are_chances and grid.percent_rows == (name,) and len(rows) > 1)
            or (are_chances and outside and max(row) < 1)
            or (is_suggestive and (len(name) > 1 or sum(row) in (1, 100) or max(row) < 1))
        ):
            raise InputError(
                f"The row {quote(name)} looks like the prior. Name it 'prior' or, if it is an act, "
                f"{quote(f'{name} (act)')}."
            )
    return None
