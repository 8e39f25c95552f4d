"""The sliders that set the prior."""

from fractions import Fraction
from functools import partial

import solara

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions.chances import Chances, ChanceSet, percent, with_chance
from pokermodel.dashboard.pages.decisions.question import DecisionQuestion
from pokermodel.dashboard.widgets.kept import Setter
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.decisions.poker_trees import REPLIES, prior_from_counts
from pokermodel.decisions.trees import TreePath
from pokermodel.decisions.working import place_name

_MOST_SLIDERS = 12
_REPLY_LABELS = {"raise": "Opponent raises", "check": "Opponent checks or calls", "fold": "Opponent folds"}


@solara.component
def Prior(
    question: DecisionQuestion, sets: list[ChanceSet], on_question: Setter[DecisionQuestion]
) -> solara.Element:
    latest, set_latest = ui.use_kept("decisions sliders", dict[str, list[str]]())  # Each set's, latest first.
    counts, set_counts = ui.use_kept("decisions counts", "")
    movable = [each for each in sets if len(each.chances) > 1]
    moved = {each.key: each.chances for each in sets if each.key in question.moved}

    def put(each: ChanceSet, chances: Chances, order: list[str]) -> None:
        set_latest({key: latest.get(key, []) for key in moved} | {each.key: order})
        on_question(lambda old: old.moving(moved | {each.key: chances}))

    def move(each: ChanceSet, event: str, value: float) -> None:
        earlier = [name for name in latest.get(each.key, []) if name != event and each.key in moved]
        chances = with_chance(each.chances, event, Fraction(round(100 * value), 100), earlier)
        put(each, chances, [event, *earlier])

    def count(text: str) -> None:
        if text.strip():
            put(sets[0], _counted(text), [])
        else:
            reset()
        set_counts(text)

    def reset() -> None:
        ui.clear_fields()
        on_question(lambda old: old.moving({}))

    def sliders(each: ChanceSet) -> Child:
        labels = _REPLY_LABELS if question.is_poker else {}
        fields = [
            ui.Slider(
                labels.get(event, event), float(chance), partial(move, each, event), shown=percent(chance)
            )
            for event, chance in each.chances.items()
        ]
        title = _where(each.paths) if movable[1:] else ""
        heading = ui.tag("h3", title, classes="muted") if title else None
        return ui.tag("div", heading, *fields, classes="stack", role="group", aria_label=title or None)

    if sum(len(each.chances) for each in movable) > _MOST_SLIDERS:
        fields: list[Child] = [ui.Text(f"For more than {_MOST_SLIDERS} chances, edit the text.", muted=True)]
    else:
        fields = [sliders(each) for each in movable]
    if question.is_poker and sets:
        shown = counts if counts.strip() and _counted(counts) == sets[0].chances else ""
        hint = "Raises, checks or calls, and folds that you have seen."
        fields.append(ui.TextField("Or count hands", shown, count, placeholder="2, 3, 2", help=hint))
    source = "" if question.is_poker else _source(movable, bool(moved))
    return ui.Details(
        "Prior",
        ui.Stack(*fields),
        ui.Text(source, muted=True) if source else None,
        ui.Row(ui.Button("Reset the prior", reset, icon="reset")) if moved else None,
        open=True,
    )


def _where(paths: list[TreePath]) -> str:
    first = f"After {place_name(paths[0])}" if paths[0] else "At the start"
    return first + (f", and {len(paths) - 1:,} more like it" if paths[1:] else "")


def _counted(text: str) -> Chances:
    prior = prior_from_counts(text)
    return {reply: prior[reply] for reply in REPLIES}


def _source(sets: list[ChanceSet], is_moved: bool) -> str:
    if is_moved:
        return "The sliders overrule the text. Save writes their chances into the file."
    return "" if all(each.written for each in sets) else "Chances that the text leaves out are taken as even."
