"""Everything that decides a match, checked before any hand is dealt."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import Setting, match_keys
from pokermodel.game.rules import Rules, Stakes, parse_game
from pokermodel.population.scenario.lists import split_items
from pokermodel.population.scenario.scenario import SETTINGS, Scenario, parse_setting
from pokermodel.strategies.registry import check_needs_no_model, check_plays, parse_strategy, strategy_classes
from pokermodel.strategies.strategy import Strategy, result_label

# The settings that a match takes from `Scenario`, with their names, defaults and checks.
MATCH_SETTINGS = ("game", *Stakes._fields, "stack", "buy_in_bb", "seed")
DEFAULT_HANDS = 10_000
MATCH_EVENT = "pokermodel.match"  # The audit event by which a tournament knows a student's test script.
_MOST_HANDS = limits.MATCH_HANDS.most
_HANDS_HELP = "Hands in a session, rounded up to whole rotations of the seats."
_DUPLICATE_HELP = (
    "Play each deal again with the seats rotated. By default, only if no strategy is plain Python."
)
_OPTIONS = (
    Setting("hands", int, DEFAULT_HANDS, _HANDS_HELP, 1, _MOST_HANDS),
    Setting("sessions", int, 1, "Times to play, each with new cards and no memory.", 1, limits.SESSIONS.most),
    Setting("warm_up", int, 0, "Hands before each session that teach but are not counted.", 0, _MOST_HANDS),
    Setting("duplicate", bool, None, _DUPLICATE_HELP, optional=True),
)
MATCH_OPTIONS = {option.name: option for option in _OPTIONS}


@dataclass(frozen=True)
class MatchPlan:
    """A rotation is one hand with each player in each seat, and a session is a whole number of them."""

    strategies: tuple[Strategy, ...]
    game: str
    rules: Rules
    stack: int  # What every player brings to every hand.
    reserve: int  # The rest of its bankroll, which the buy-in keeps off the table.
    seed: int
    rotations: int
    warm_up_rotations: int
    sessions: int
    duplicate: bool
    fresh_deals_for: tuple[str, ...] = ()  # The plain Python strategies for whose sake it is not duplicate.

    @property
    def compiled(self) -> bool:
        return not plain_python(self.strategies)

    @property
    def seats(self) -> int:
        return len(self.strategies)

    @property
    def hands(self) -> int:
        """The hands counted in one session."""
        return self.rotations * self.seats

    @property
    def warm_up(self) -> int:
        return self.warm_up_rotations * self.seats

    @property
    def hands_dealt(self) -> int:
        return (self.hands + self.warm_up) * self.sessions

    @property
    def names(self) -> list[str]:
        return player_names(map(result_label, self.strategies))

    @property
    def unit(self) -> str:
        return unit_name(self.rules)


def unit_name(rules: Rules) -> str:
    """What winnings are counted in."""
    return "big blinds" if rules.big_blind else "antes"


def playable(game: str, seats: int) -> list[str]:
    """The strategies that can sit at such a table."""
    kinds = strategy_classes()
    return sorted(name for name, kind in kinds.items() if game in kind.games and seats <= kind.most_seats)


def spelt_out(given: Mapping[str, Any], names: Iterable[str] = MATCH_SETTINGS) -> dict[str, Any]:
    """Each of these settings, as given or by default, for the record of a result."""
    return {name: parse_setting(name, given.get(name, SETTINGS[name].default)) for name in names}


def plain_python(strategies: Iterable[Strategy]) -> tuple[str, ...]:
    """The labels of those that are not compiled. They can keep notes anywhere, so must see no deal twice."""
    return tuple(dict.fromkeys(result_label(each) for each in strategies if not each._compilable))


def player_names(labels: Iterable[str]) -> list[str]:
    """A different name for each player.

    >>> player_names(["rational", "bluffer", "rational"])
    ['rational', 'bluffer', 'rational #2']
    """
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if seen[label] == 1 else f"{label} #{seen[label]}")
    return names


def parse_players(given: Sequence[object]) -> tuple[Strategy, ...]:
    """Strategies that were given one by one, or as one list."""
    if len(given) == 1 and isinstance(given[0], list | tuple):
        given = given[0]
    if len(given) < 2:
        joined = any(isinstance(text, str) and split_items(text)[1:] for text in given)
        advice = "Give each as an argument of its own." if joined else "One may be named twice."
        raise InputError(f"Name at least two strategies, not {len(given)}. {advice}")
    return tuple(map(parse_strategy, given))


def plan_match(strategies: Sequence[object], settings: Mapping[str, Any], **options: object) -> MatchPlan:
    """`options` are among `MATCH_OPTIONS`."""
    players = parse_players(strategies)
    seats, given = len(players), match_keys(settings, MATCH_SETTINGS, "match setting")
    game = parse_setting("game", given.get("game", Scenario.model_fields["game"].default))
    if seats > (most := parse_game(game).most_seats):
        raise InputError(f"{game} seats at most {most} players, not {seats}. A round robin takes more.")
    for strategy in players:
        check_needs_no_model(strategy)
        check_plays(strategy, game, seats)
    scenario = Scenario(population={"always-call": seats}, seats=seats, **given)._seeded()
    rules = scenario._rules_by_round()[0]
    hands, sessions, warm_up, asked = (each.parse(options.get(each.name, each.default)) for each in _OPTIONS)
    fresh_deals_for = plain_python(players) if asked is None else ()
    plan = MatchPlan(
        strategies=players,
        game=game,
        rules=rules,
        stack=rules.usual_stack,
        reserve=scenario.stack - rules.usual_stack,
        seed=scenario.seed or 0,
        rotations=-(-hands // seats),
        warm_up_rotations=-(-warm_up // seats),
        sessions=sessions,
        duplicate=not fresh_deals_for if asked is None else asked,
        fresh_deals_for=fresh_deals_for,
    )
    limits.MATCH_HANDS.check(plan.hands_dealt)
    limits.MATCH_CHIPS.check(
        plan.hands_dealt * seats * rules.most_lost(plan.stack), advice="Lower the stakes or play fewer hands."
    )
    return plan
