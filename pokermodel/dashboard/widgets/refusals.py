"""The fields on the page that show a value which was refused, and so is not the value in use."""

from pokermodel.base.errors import InputError
from pokermodel.dashboard.widgets.kept import Watched, connection_values, use_watched

Refusals = dict[object, tuple[str, str]]  # Each field's label, and what is wrong.


def refusals() -> Watched[Refusals]:
    return connection_values().setdefault("refusals", Watched({}))


def set_refusal(field: object, label: str = "", error: str = "") -> None:
    """Without an error, the field is accepted. Without a label, its error shows but blocks nothing."""
    if error or field in refusals().value:
        others = {other: why for other, why in refusals().value.items() if other is not field}
        refusals().set(others | ({field: (label, error)} if error else {}))


def check_fields() -> None:
    """Raise an InputError if a field is refused. Call it first in an action that runs or saves the form."""
    for label, error in refusals().value.values():
        if label:
            raise InputError(f"Correct “{label}” first. {error}")


def clear_fields() -> None:
    """Make every refused field show the value in use again. Call it on Reset, or on choosing a preset."""
    if refusals().value:
        refusals().set({})


def use_refused() -> list[str]:
    """The labels of the refused fields."""
    return [label for label, _ in use_watched(refusals()).values() if label]
