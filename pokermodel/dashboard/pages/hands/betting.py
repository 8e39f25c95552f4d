"""A line of heads-up betting, in a link and words, and the panels of what strategies do, and lose."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

import solara

from pokermodel.analysis.heads_up import HandChances, chart_at, set_up
from pokermodel.analysis.solution import Assessment, solve
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import parse_number
from pokermodel.charts.hands import betting_chart, leaks_chart, move_of
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import StrategyList
from pokermodel.experiments.matches.plan import playable
from pokermodel.game.actions import CALL, Action
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.deck import card_face
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.game.rules import MEASURABLE, parse_game
from pokermodel.strategies.component import split_list
from pokermodel.strategies.probes.player import learning_remark
from pokermodel.strategies.registry import label_in, parse_strategy

_OFFERED_RAISES = 4
_MOST_STRATEGIES, _SHALLOWEST, _DEEPEST = 4, 2, 100
_VERBS = {"fold": "folds", "call": "calls", "raise": "raises", "all-in": "goes all-in"}


@solara.component
def Leaks(game: str, strategies: str, depth: int) -> solara.Element:
    listed, (chosen, choose) = split_list(strategies, ";"), ui.use_kept("hands measured", "")
    strategy, is_small = chosen if chosen in listed else listed[-1], parse_game(game).solvable
    job = ui.use_job("leaks", settings=(game, strategy, depth))

    def start() -> None:
        job.start(lambda report: solve(game, stack_bb=depth, strategy=strategy, progress=report))

    choice = ui.Select(
        "Strategy to measure", strategy, choose, {text: label_in(text) for text in listed}, hide_label=True
    )
    return ui.Panel(
        "Where it loses",
        ui.Row(choice, ui.Button("Find the leaks", start, kind="primary", disabled=job.running)),
        ui.JobStatus(job, "Finding the best reply"),
        ui.JobResult(job, _Found(job.result) if job.result else None, again=start, fields=set()),
        help="A best reply knows the strategy, but not its cards. The game and stacks are those above."
        + " In this game it has to play many hands, which takes a minute or more." * (not is_small),
    )


class Point(NamedTuple):
    """A position, and each strategy's chart there or the reason that it has none."""

    position: Position
    charts: dict[str, HandChances | str]
    settings: Mapping[str, object] = MappingProxyType({})  # What was asked.


def position_after(line: str, stack_bb: int, game: str = "preflop") -> Position:
    """From text like `call 6 18`, where a number is a raise to so many chips. A board card is like `Ks`."""
    position = Position.start(*set_up(game, stack_bb, {}))
    for word in line.split():
        steps = {_word(position, step).lower(): step for step in next_steps(position)}
        if (step := steps.get(word.lower().replace("check", "call"))) is None:
            raise InputError(f"{quote(word)} is not legal in the line {quote(line)}, or ends the hand.")
        position = position.after(step)
    return position


def _word(position: Position, step: Step) -> str:
    if position.spot.actor == DEALER:
        return card_face(step, position.hand.rules)
    return "call" if step == CALL else str(step)


def line_of(position: Position) -> str:
    return " ".join(_word(before, step) for before, step in _steps_to(position))


def _steps_to(position: Position) -> list[tuple[Position, Step]]:
    return [*_steps_to(position.parent), (position.parent, position.step)] if position.parent else []


def next_steps(position: Position) -> list[Step]:
    """The steps after which there is more to chart. In hold'em that ends at the flop."""
    spot, rules = position.spot, position.hand.rules
    if spot.actor == DEALER:
        return list(range(rules.deck))
    then = position.after(CALL) if spot.can_call else None
    deals = then and then.spot.actor == DEALER and not rules.holdem and then.hand.able == 2
    return [CALL] * bool(deals or (then and then.spot.actor >= 0)) + list(spot.raises)


def seat_name(position: Position) -> str:
    if position.hand.rules.big_blind:
        return "big blind" if position.spot.actor == big_blind_seat(2) else "small blind"
    return "second player" if position.spot.actor else "first player"


def all_in_of(position: Position) -> int:
    player = position.hand.players[position.spot.actor]
    return int(player.bet + player.stack)


def _step_words(position: Position, step: Step) -> tuple[str, str]:
    """Those of its button, and the sentence that tells it."""
    if position.spot.actor == DEALER:
        return _word(position, step), f"The board is {_word(position, step)}."
    player = f"The {seat_name(position)}"
    if step == CALL:
        return position.move_name(step).capitalize(), f"{player} {position.move_name(step)}s."
    if step == all_in_of(position):
        return "All-in", f"{player} goes all-in."
    return f"Raise to {step}", f"{player} raises to {step}."


def story(position: Position) -> str:
    """Such as "The small blind raises to 6. The big blind is to act, with 4 to call."."""
    told = [_step_words(before, step)[1] for before, step in _steps_to(position)]
    price = f"with {position.spot.call} to call" if position.spot.call else "and may check"
    now = f"The {seat_name(position)} is to act, {price}."
    return " ".join([*told, "Choose the board." if position.spot.actor == DEALER else now])


def point_at(
    strategies: Sequence[str], line: str, stack_bb: int, game: str, progress: Callable[[int, int], None]
) -> Point:
    position, charts = position_after(line, stack_bb, game), dict[str, HandChances | str]()
    for strategy in strategies if position.spot.actor != DEALER else ():
        progress(len(charts), len(strategies))
        chart, problem = ui.attempt(chart_at, strategy, position.history, game, stack_bb=stack_bb)
        charts[label_in(strategy)] = chart or problem
    return Point(
        position, charts, {"game": game, "strategies": strategies, "line": line, "stack_bb": stack_bb}
    )


def action_shares(chart: HandChances) -> dict[Action, float]:
    """Of all the hold'em hands that are dealt, the share that comes here and takes each action."""
    dealt = {hand: {"s": 4, "o": 12}.get(hand[-1], 6) / 1326 * reach for hand, reach in chart.reach.items()}
    return {
        action: sum(dealt[hand] * chance for hand, chance in chances.items())
        for action, chances in chart.chances.items()
    }


def usual_steps(point: Point) -> list[Step]:
    """A call, the raises that these strategies make most, and the largest. With a small deck, every step."""
    legal, made = next_steps(point.position), Counter[Action]()
    if not point.position.hand.rules.holdem:
        return legal
    for chart in point.charts.values():
        if not isinstance(chart, str):
            made.update(action_shares(chart))
    ends = {CALL, *legal[-1:]}
    raises = [step for step, share in made.most_common() if share and step in legal and step not in ends]
    return sorted({*raises[:_OFFERED_RAISES], *ends.intersection(legal)})


def read_betting(given: Mapping[str, Any]) -> dict[str, Any]:
    """The panel's part of a link, checked."""
    depth = parse_number(given["depth"], "depth", minimum=_SHALLOWEST, maximum=_DEEPEST)
    listed = split_list(given["strategies"], ";")
    if not 1 <= len(listed) <= _MOST_STRATEGIES:
        raise InputError(f"strategies must list 1 to {_MOST_STRATEGIES}, not {len(listed)}.")
    strategies = [repr(parse_strategy(text.strip())) for text in listed]
    if len(set(map(label_in, strategies))) < len(strategies):
        raise InputError("strategies has two of one name. Give one a nickname.")
    game = str(parse_game(given["game"]))
    line = line_of(position_after(given["line"], depth, game))
    return {"game": game, "strategies": ";".join(strategies), "depth": depth, "line": line}


def strategies_for(game: str, listed: list[str]) -> str:
    """Those that can play another game, or else two that can."""
    usual = [name for name in ("equilibrium", "rational", "always-call") if name in playable(game, 2)][:2]
    return ";".join([text for text in listed if game in parse_strategy(text).games] or usual)


@solara.component
def Betting(game: str, strategies: str, depth: int, line: str, change: Callable[..., None]) -> solara.Element:
    listed, position = split_list(strategies, ";"), position_after(line, depth, game)
    rules = position.hand.rules
    job = ui.use_result(
        partial(point_at, listed, line, depth, game), [game, strategies, depth, line], "betting"
    )
    point = job.current or Point(position, {})
    stack = ui.Slider(
        "Both stacks",
        depth,
        lambda new: change(depth=new, line=""),
        least=_SHALLOWEST,
        most=_DEEPEST,
        step=1,
        shown=f"{depth} {'big blinds' if rules.big_blind else 'antes'}",
        help=f"{'The blinds are 1 and 2 chips. ' * bool(rules.big_blind)}Bets are in chips.",
    )
    games = ui.Select(
        "Game",
        game,
        lambda new: change(game=new, strategies=strategies_for(new, listed), line=""),
        {str(each): each.name for each in map(parse_game, (*MEASURABLE, game))},
        help=rules.game.help,
    )
    players = StrategyList(
        "Strategies", listed, lambda new: change(strategies=";".join(new)), game=game, most=_MOST_STRATEGIES
    )
    charts = [_Chart(label, job.result) for label in job.result.charts] if job.result else []
    cells = " A cell is as full as its hand is likely to come this far." * rules.holdem
    return ui.Panel(
        "At each point of the betting",
        ui.Columns(games, players, stack, least=280),
        ui.tag("p", ui.tag("strong", story(position)), aria_live="polite"),
        _moves(point, lambda to: change(line=line_of(to) if to else "")),
        ui.JobResult(job, ui.Columns(*charts, least=400), fields=set()),
        ui.JobStatus(job, "Asking the strategies", floating=bool(job.result)),
        help=f"Heads-up{', before the flop' * rules.holdem}.{cells}",
    )


def _moves(point: Point, go_to: Callable[[Position | None], None]) -> solara.Element:
    position, steps = point.position, point.position.history
    aim, raises = line_of(position) or "start", position.spot.raises

    def button(step: Step) -> solara.Element:
        words, _ = _step_words(position, step)
        return ui.Button(words, lambda: go_to(position.after(step)), aim=f"{step} after {aim}")

    other = ui.NumberField(
        "Another raise",
        None,
        lambda to: go_to(position.after(to)) if to else None,
        least=raises.start,
        most=raises.stop - 1,
        optional=True,
        hide_label=True,
        placeholder=f"Raise to {raises.start}…{raises.stop - 1}",
    )
    return ui.Row(
        ui.Button("Back", lambda: go_to(position.parent), disabled=not steps, aim=aim),
        ui.Button("Start again", lambda: go_to(None), icon="reset", disabled=not steps),
        other.key(f"{aim} {raises}") if len(raises) > 1 else None,
        *map(button, usual_steps(point)),
        classes="betting-moves",
    )


@solara.component
def _Chart(label: str, point: Point) -> solara.Element:
    position, play = point.position, point.charts[label]
    title = f"{label}, as the {seat_name(position)}"
    if isinstance(play, str):
        return ui.Stack(ui.Note(f"{label} has no chart. {play}", kind="warning"))
    if not any(play.reach.values()):
        return ui.Stack(ui.Note(f"{label} never plays this line as the {seat_name(position)}."))
    if not position.hand.rules.holdem:
        header = ["card", "comes here", *map(position.move_name, play.chances)]
        rows = [
            [card, *(f"{each[card]:.0%}" for each in (play.reach, *play.chances.values()))]
            for card in play.reach
        ]
        return ui.Stack(ui.tag("h3", title), ui.Table(header, rows), ui.Text(learning_remark() * play.learns))
    chart = betting_chart(play, all_in_of(position), title)
    return ui.Stack(
        ui.Chart(chart, f"What {label} does", made_by={"settings": point.settings}, fit=False),
        ui.Text(summary(play, position)),
    )


def summary(play: HandChances, position: Position) -> str:
    moves = Counter[str]()
    for action, share in action_shares(play).items():
        moves.update({move_of(action, all_in_of(position)): share})
    verbs, reach = _VERBS | ({} if position.spot.call else {"call": "checks"}), sum(moves.values())
    told = ", ".join(f"{verb} {moves[move] / reach:.1%}" for move, verb in verbs.items() if moves[move])
    remark = f" {learning_remark()}" * play.learns
    return f"It comes here with {reach:.1%} of hands, and then {told}.{remark}"


@solara.component
def _Found(found: Assessment) -> solara.Element:
    settings = {"game": found.game, "strategy": found.strategy, "stack_bb": found.stack_bb}
    figure, note = f"{'≥ ' * (not found.exact)}{found.exploitability:.3f}", f"{found.unit} a hand"
    if found.losses:
        where = ui.Table(*found.loss_table())
        key = f"Its losses in {note}, over {found.hands:,} hands, with 95% intervals. Below 0 is a gain."
        note += f", with a standard error of {found.stderr:.3f}"
    else:
        rows = [[card, f"{leak:z.3f}"] for card, leak in found.leaks.items()]
        where = ui.Table(["card", f"leak, in {found.unit}"], rows)
        key = "How much less each hand earns against the best reply than in equilibrium."
    if found.leaks and found.unit == "big blinds":
        where = ui.Chart(leaks_chart(found), "Leaks", made_by={"settings": settings}, fit=False)
    headline = ui.Stat(f"Exploitability of {found.strategy} in {found.game}", figure, note)
    words = ui.Stack(
        headline, ui.Text(found.advice or "No leak stands out."), ui.Note(learning_remark() * found.learns)
    )
    # Against a sound strategy many replies do as well, and each would blame other hands.
    leaks = ui.Stack(where, ui.Text(key, muted=True)) if found.advice or found.losses else None
    return ui.Columns(words, leaks, least=400)
