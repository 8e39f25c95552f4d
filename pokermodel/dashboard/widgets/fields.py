"""Labelled fields, each with its value, a line of help, and room for an error.

All take `(label, value, on_value)`, and the options `help`, `error`, `disabled`, `placeholder`, `badge`
(a word beside the label) and `hide_label`. If `on_value` raises an InputError, the field shows it and keeps
what was typed, and `check_fields` knows of it. A field that is not typed in goes back to the value in use.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number, spell
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.dashboard.widgets.layout import vue
from pokermodel.dashboard.widgets.tab import Setter, T, Watched, connection_values, use_watched

OnValue = Callable[[Any], object]
Options = Mapping[Any, str] | Iterable[Any]
_Refusals = dict[object, tuple[str, str]]  # Each field's label, and what is wrong.


@dataclass(frozen=True, eq=False)
class Form(Generic[T]):
    """A page's state, which is a named tuple, and its setter."""

    value: T
    set: Setter[Any]

    def change(self, **values: Any) -> None:
        self.set(lambda old: old._replace(**values))

    def field(self, kind: Callable[..., Any], label: str, name: str, *more: Any, **options: Any) -> Any:
        """A field for one of its values: `form.field(Slider, "Stack", "stack", most=50)`."""
        return kind(
            label, getattr(self.value, name), lambda new: self.change(**{name: new}), *more, **options
        ).key(name)


def TextField(label: str, value: str, on_value: OnValue, **options: Any) -> solara.Element:
    """Reports its text on Enter, or when the focus leaves it."""
    return _Field("text", label, value, on_value, options)


def TextArea(label: str, value: str, on_value: OnValue, *, rows: int = 8, **options: Any) -> solara.Element:
    """Reports its text at each pause in typing."""
    return _Field("area", label, value, on_value, {**options, "rows": rows})


def NumberField(
    label: str,
    value: float | None,
    on_value: OnValue,
    *,
    least: float | None = None,
    most: float | None = None,
    optional: bool = False,
    **options: Any,
) -> solara.Element:
    """Reports an int, or None if it is `optional` and left empty."""

    def read(text: str) -> None:
        is_empty = optional and not text.strip()
        on_value(None if is_empty else parse_number(text, label, minimum=least, maximum=most))

    return TextField(label, "" if value is None else spell(value), read, numeric=True, **options)


def Slider(
    label: str,
    value: float,
    on_value: OnValue,
    *,
    least: float = 0,
    most: float = 1,
    step: float = 0.01,
    shown: str = "",
    **options: Any,
) -> solara.Element:
    """Reports its value while it is dragged: an int if `step` is one. `shown` is the value in words."""

    def read(text: str) -> None:
        on_value(min(max(parse_number(text, label, whole=isinstance(step, int)), least), most))

    scale = {"least": least, "most": most, "step": step, "shown": shown}
    return _Field("slider", label, value, read, {**options, **scale})


def Checkbox(label: str, value: bool, on_value: OnValue, **options: Any) -> solara.Element:
    return _Field("checkbox", label, value, lambda text: on_value(text == "true"), options)


def Select(label: str, value: Any, on_value: OnValue, choices: Options, **options: Any) -> solara.Element:
    """A drop-down list. `choices` holds values, or maps each to the words that show it."""
    words = dict(choices) if isinstance(choices, Mapping) else {choice: str(choice) for choice in choices}
    by_words, kind = {text: choice for choice, text in words.items()}, options.pop("kind", "select")
    options = {**options, "choices": list(by_words)}
    return _Field(kind, label, words.get(value, ""), lambda text: on_value(by_words[text]), options)


def Choice(label: str, value: Any, on_value: OnValue, choices: Options, **options: Any) -> solara.Element:
    """As `Select`, for a few choices that are all in view."""
    return Select(label, value, on_value, choices, kind="choice", **options)


@solara.component
def _Field(kind: str, label: str, value: Any, on_text: OnValue, options: dict[str, Any]) -> solara.Element:
    field = solara.use_memo(object, [])
    _, refused = use_watched(refusals()).get(field, ("", ""))
    is_typed = kind in ("text", "area")
    answers, set_answers = solara.use_state(0)
    solara.use_effect(lambda: lambda: _set_refusal(field), [label, value])

    def receive(text: object) -> None:
        try:
            limits.FIELD_LENGTH.check(len(str(text)), label)
            on_text(str(text))
            _set_refusal(field)
        except InputError as error:
            _set_refusal(field, label if is_typed else "", str(error))
        finally:
            set_answers(lambda count: count + 1)

    shown = {**options, "error": refused or options.get("error", "")}
    state = {"value": value, "refused": is_typed and bool(refused), "answers": answers}
    return vue("widgets/field.vue", kind=kind, label=label, state=state, options=shown, event_receive=receive)


@solara.component
def RangeGrid(
    label: str, weights: Mapping[str, float], on_paint: OnValue, *, brush: float = 1.0
) -> solara.Element:
    """The 13×13 grid of starting hands. Each is filled up to its weight, which is 0 if not in `weights`.

        RangeGrid("Hands to raise", raising, lambda stroke: set_raising({**raising, **stroke}))

    A stroke of the mouse, a finger or the keys gives its classes the weight `brush`, or 0 if the first had
    that weight already. `on_paint` gets their new weights when the stroke ends.
    """
    answers, set_answers = solara.use_state(0)

    def receive(stroke: dict[str, Any]) -> None:
        try:
            weight = 0.0 if stroke["erase"] else brush
            on_paint({name: weight for name in CLASS_NAMES if name in stroke["names"]})
        finally:
            set_answers(lambda count: count + 1)

    state = {"weights": [weights.get(name, 0) for name in CLASS_NAMES], "answers": answers}
    return vue(
        "widgets/range_grid.vue",
        label=label,
        names=list(CLASS_NAMES),
        state=state,
        brush=brush,
        event_receive=receive,
    )


def refusals() -> Watched[_Refusals]:
    """The fields that show a value which was refused, and so is not the value in use."""
    return connection_values().setdefault("refusals", Watched({}))


def _set_refusal(field: object, label: str = "", error: str = "") -> None:
    """Without an error, the field is accepted. Without a label, its error shows but blocks nothing."""
    if error or field in refusals().value:
        others = {other: why for other, why in refusals().value.items() if other is not field}
        refusals().set(others | ({field: (label, error)} if error else {}))


def check_fields() -> None:
    """Raise an InputError if a field is refused. A `checked` button calls it first."""
    for label, error in refusals().value.values():
        if label:
            raise InputError(f"Correct “{label}” first. {error}")


def clear_fields() -> None:
    """Make every refused field show the value in use again. Call it on Reset, or on choosing a preset."""
    if refusals().value:
        refusals().set({})
