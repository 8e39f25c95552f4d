"""The panel that walks through a heads-up hand, and charts what strategies do at each point."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import solara

from pokermodel.analysis.heads_up import Chart
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.charts.hands import betting_chart, move_of
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.hands import line as lines
from pokermodel.dashboard.widgets.editors import StrategyList
from pokermodel.game.actions import CALL, Action
from pokermodel.game.position import Position
from pokermodel.strategies.component import split_list
from pokermodel.strategies.probes.warm_up import learning_remark
from pokermodel.strategies.registry import label_in, parse_strategy

_MOST_STRATEGIES, _SHALLOWEST, _DEEPEST = 4, 2, 100
_VERBS = {"fold": "folds", "call": "calls", "raise": "raises", "all-in": "goes all-in"}


def read_betting(given: Mapping[str, Any]) -> dict[str, Any]:
    """The panel's part of a link, checked."""
    depth = parse_number(given["depth"], "depth", minimum=_SHALLOWEST, maximum=_DEEPEST)
    listed = split_list(given["strategies"], ";")
    if not 1 <= len(listed) <= _MOST_STRATEGIES:
        raise InputError(f"strategies must list 1 to {_MOST_STRATEGIES}, not {len(listed)}.")
    strategies = [repr(parse_strategy(text.strip())) for text in listed]
    if len(set(map(label_in, strategies))) < len(strategies):
        raise InputError("strategies has two of one name. Give one a nickname.")
    line = lines.line_of(lines.position_after(given["line"], depth).history)
    return {"strategies": ";".join(strategies), "depth": depth, "line": line}


@solara.component
def Betting(strategies: str, depth: int, line: str, change: Callable[..., None]) -> solara.Element:
    listed, position = split_list(strategies, ";"), lines.position_after(line, depth)
    job = ui.use_result(partial(lines.point_at, listed, line, depth), [strategies, depth, line], "betting")
    point = job.result if job.result and not job.stale else lines.Point(position, {})
    stack = ui.Slider(
        "Both stacks",
        depth,
        lambda new: change(depth=new, line=lines.line_within(line, depth, new)),
        least=_SHALLOWEST,
        most=_DEEPEST,
        step=1,
        shown=f"{depth} big blinds",
        help="The blinds are 1 and 2 chips, and bets are in chips.",
    )
    players = StrategyList(
        "Strategies", listed, lambda new: change(strategies=";".join(new)), most=_MOST_STRATEGIES
    )
    return ui.Panel(
        "At each point of the betting",
        ui.Columns(players, stack, least=280),
        ui.tag("p", ui.tag("strong", lines.story(position)), aria_live="polite"),
        _moves(point, lambda steps: change(line=lines.line_of(steps))),
        ui.JobResult(job, _Charts(job.result) if job.result else None, fields=set()),
        ui.JobStatus(job, "Asking the strategies", floating=bool(job.result)),
        help="Heads-up, with one round of betting. A cell is as full as its hand is likely to come this far.",
    )


def _moves(point: lines.Point, go_to: Callable[[tuple[Action, ...]], None]) -> solara.Element:
    position, steps = point.position, point.position.history
    aim, raises = lines.line_of(steps) or "start", position.spot.raises

    def button(step: Action) -> solara.Element:
        words = "Call" if step == CALL else "All-in" if step == raises[-1] else f"Raise to {step}"
        return ui.Button(words, lambda: go_to((*steps, step)), aim=f"{step} after {aim}")

    other = ui.NumberField(
        "Another raise",
        None,
        lambda to: go_to((*steps, to)) if to else None,
        least=raises.start,
        most=raises.stop - 1,
        optional=True,
        hide_label=True,
        placeholder=f"Raise to {raises.start}…{raises.stop - 1}",
    )
    return ui.Row(
        ui.Button("Back", lambda: go_to(steps[:-1]), disabled=not steps, aim=aim),
        ui.Button("Start again", lambda: go_to(()), icon="reset", disabled=not steps),
        other.key(aim) if len(raises) > 1 else None,
        *map(button, lines.usual_steps(point)),
        classes="betting-moves",
    )


@solara.component
def _Charts(point: lines.Point) -> solara.Element:
    charts = (_Chart(label, chart, point) for label, chart in point.charts.items())
    return ui.Columns(*charts, least=400)


@solara.component
def _Chart(label: str, play: Chart | str, point: lines.Point) -> solara.Element:
    position = point.position
    all_in, seat = lines.all_in_of(position), lines.SEATS[position.spot.actor]
    chart = solara.use_memo(
        lambda: None if isinstance(play, str) else betting_chart(play, all_in, f"{label}, as the {seat}"),
        [label, play, position],
    )
    if isinstance(play, str) or chart is None:
        return ui.Stack(ui.Note(f"{label} has no chart. {play}", kind="warning"))
    if not any(play.reach.values()):
        return ui.Stack(ui.Note(f"{label} never plays this line as the {seat}."))
    return ui.Stack(
        ui.Chart(chart, f"What {label} does", made_by=lambda: {"settings": point.settings}, fit=False),
        ui.Text(summary(play, position)),
    )


def summary(play: Chart, position: Position) -> str:
    moves = Counter[str]()
    for action, share in lines.action_shares(play).items():
        moves.update({move_of(action, lines.all_in_of(position)): share})
    verbs, reach = _VERBS | ({} if position.spot.call else {"call": "checks"}), sum(moves.values())
    told = ", ".join(f"{verb} {moves[move] / reach:.1%}" for move, verb in verbs.items() if moves[move])
    remark = f" {learning_remark()}" * play.learns
    return f"It comes here with {reach:.1%} of hands, and then {told}.{remark}"
