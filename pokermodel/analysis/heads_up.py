"""Measuring against a best reply, heads-up: the exploitability of a strategy or population, and charts."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.game.actions import Action
from pokermodel.game.position import Position, Step
from pokermodel.game.rules import Rules, Sizing, Stakes, parse_game
from pokermodel.population.scenario.ignored import has_learners
from pokermodel.population.scenario.lists import check_blinds
from pokermodel.population.scenario.scenario import Scenario, parse_setting
from pokermodel.solving.behaviour import Behaviour, chances_at
from pokermodel.solving.best_reply import FULL_WORK, QUICK_WORK
from pokermodel.strategies.probes.player import USUAL_BANKROLL, WarmUp
from pokermodel.strategies.probes.policies import asked_player, behaviour_of, learns, reply_to
from pokermodel.strategies.registry import kept_if_built_in, parse_strategy
from pokermodel.strategies.strategy import Strategy
from pokermodel.table.yardstick import FULL, QUICK, Yardstick

if TYPE_CHECKING:
    import pandas as pd


class Measure(NamedTuple):
    exploitability: float  # In big blinds a hand, or antes where there are no blinds.
    exact: bool  # Otherwise it is a lower bound.
    learns: bool = False  # If so, it is as the strategy stands after the usual warm-up.
    stderr: float = 0.0  # Of a bound that comes from played hands.


class HandChances(NamedTuple):
    """What a strategy does at one point of the betting, by class of hand."""

    reach: dict[str, float]  # The chance that its own moves so far were these.
    chances: dict[Action, dict[str, float]]  # Of each action that it takes, once it is here.
    learns: bool = False  # If so, it is as the strategy stands after the usual warm-up.


def parse_stakes(game: object, stack_bb: object, settings: dict[str, Any]) -> tuple[Rules, float]:
    """The rules, and each player's stack in big blinds. By default that is the game's usual stack."""
    (chosen := parse_game(game)).check_measurable()
    settings = match_keys(settings, chosen.stakes, f"{chosen.name} setting")
    stakes = Stakes(**{name: parse_setting(name, value) for name, value in settings.items()})
    check_blinds(stakes.small_blind, stakes.big_blind)
    rules = chosen.rules(stakes)
    given, least = chosen.usual_stack_bb if stack_bb is None else stack_bb, 1.0
    if rules.sizing == Sizing.ALL_IN:
        least = 0.001  # Push-fold is solved exactly, however short the stacks.
    size = parse_number(given, "stack_bb", whole=False, minimum=least)
    limits.SOLVED_STACK.check(math.ceil(size))
    return rules, size


def set_up(game: object, stack_bb: object, settings: dict[str, Any]) -> tuple[Rules, int]:
    """The rules, and each player's chips."""
    rules, size = parse_stakes(game, stack_bb, settings)
    return rules, whole_chips(size, rules.unit)


def whole_chips(stack_bb: float, big_blind: int) -> int:
    if not math.isclose(stack := stack_bb * big_blind, round(stack)):
        raise InputError(
            f"The stack must be whole chips, and {stack_bb:g} times {big_blind} is {stack:g}. "
            "Change the stack, or use larger stakes."
        )
    return round(stack)


def exploitability(
    strategy: object,
    game: str = "preflop",
    *,
    stack_bb: object = None,
    quick: bool = False,
    bankroll: int = USUAL_BANKROLL,
    **settings: Any,
) -> Measure:
    """What a best reply wins, and nothing more. A `quick` search settles for a lower bound much sooner.

    >>> round(exploitability("always-call", stack_bb=20).exploitability, 5)
    1.52374
    """
    given, (rules, stack) = parse_strategy(strategy), set_up(game, stack_bb, settings)
    return _kept_measure(given, bytes(rules), stack, quick, bankroll)


def _measure(given: Strategy, stored_rules: bytes, stack: int, quick: bool, bankroll: int) -> Measure:
    rules = Rules.from_buffer_copy(stored_rules)
    if not rules.game.solvable:
        player = asked_player(given, rules, stack, WarmUp(bankroll=bankroll))
        bound = Yardstick(player, QUICK if quick else FULL).bound()
        return Measure(max(0.0, bound.gain), False, player.learns, bound.stderr)
    behaviour = behaviour_of(given, rules, stack, WarmUp(bankroll=bankroll))
    reply = reply_to(given, behaviour, QUICK_WORK if quick else FULL_WORK)
    return Measure(max(0.0, float(reply.exploitability) / rules.unit), reply.exact, learns(behaviour))


_kept_measure = kept_if_built_in(_measure, 1024)


def chart_at(
    strategy: object, steps: Iterable[Step] = (), game: str = "preflop", *, stack_bb: object = None
) -> HandChances:
    """A strategy's chances after these legal steps: CALL, the chips that a raise is to, or a board card.

    >>> chart_at("equilibrium", [100]).chances[0]["AA"]
    1.0
    """
    behaviour = behaviour_of(parse_strategy(strategy), *set_up(game, stack_bb, {}), WarmUp())
    return chart_of(behaviour, reduce(Position.after, steps, behaviour.root))


def chart_of(behaviour: Behaviour, position: Position) -> HandChances:
    taken, deals = chances_at(behaviour, position), behaviour.deals
    free = np.array([cards[0] not in position.board for cards in deals.cards])
    by_class = {action: deals.by_class(chances * free) for action, chances in sorted(taken.items())}
    reach = sum(by_class.values(), np.zeros(len(deals.names)))

    def named(shares: Any) -> dict[str, float]:
        return dict(zip(deals.names, shares.round(12).tolist(), strict=True))

    chances = {action: named(each / reach.clip(1e-300)) for action, each in by_class.items()}
    return HandChances(named(reach / deals.by_class(free).clip(1)), chances, learns(behaviour))


def check_heads_up(scenario: Scenario) -> None:
    if scenario.seats != 2:
        raise InputError(f"Best replies are known only heads-up, and these tables seat {scenario.seats}.")


def check_measurable(scenario: Scenario) -> None:
    parse_game(scenario.game).check_measurable()
    check_heads_up(scenario)
    if has_learners(scenario):
        raise InputError("Learners change their play as the run goes on, so they have no fixed figure.")
    if scenario._evolving():
        raise InputError("Parameters evolve here, so each agent plays a strategy of its own.")


def starting_stakes(scenario: Scenario) -> dict[str, Any]:
    """The game of the first round, as `exploitability` takes it."""
    rules = scenario._rules_by_round()[0]
    stakes = {name: getattr(scenario, name) for name in rules.game.stakes}
    return {
        "game": scenario.game,
        "stack_bb": rules.usual_stack / rules.unit,
        "bankroll": scenario.stack,
        **stakes,
    }


def measure_mix(
    scenario: Scenario, *, progress: Callable[[int, int], None] = lambda *_: None
) -> dict[str, Measure]:
    """Each strategy's exploitability, by label, at the starting stakes and with no rake."""
    check_measurable(scenario)
    quick = not parse_game(scenario.game).solvable  # There a longer search too would end in a lower bound.
    stakes, measures = starting_stakes(scenario), dict[str, Measure]()
    for label, strategy in zip(scenario._labels, scenario._strategies(), strict=True):
        progress(len(measures), len(scenario.population))
        measures[label] = exploitability(strategy, quick=quick, **stakes)
    return measures


def share_weighted(frame: "pd.DataFrame", measures: Mapping[str, Measure]) -> "pd.Series":
    """By run and round: what is won from a random agent by an opponent who knows which strategy it plays."""
    each = frame["strategy"].astype(str).map({name: found.exploitability for name, found in measures.items()})
    return (frame["share"] * each).groupby([frame["run"], frame["round"]]).sum().rename("exploitability")
