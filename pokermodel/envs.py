"""Poker for reinforcement learning: Gymnasium and PettingZoo environments, on the table that matches use.

An episode is one hand, and its reward is in big blinds, or antes where there are no blinds.
"""

import inspect
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, ClassVar

import numpy as np

from pokermodel._compile import compiled
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import LARGEST_SEED, run_key, subkey
from pokermodel.base.settings import parse_number
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.betting import nearest_legal, take_action
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.rules import Rules, Sizing, Street
from pokermodel.solving.summaries import ALL_CHIPS, LEAST_RAISE, sized
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.dealer import PokerTable, finish_hand, seat_players, start_hand
from pokermodel.table.lineup import Lineup

try:
    import gymnasium
    from gymnasium.spaces import Box, Dict, Discrete
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('The environments need an extra: pip install -e ".[envs]"') from error

__all__ = ["aec_env", "as_strategy"]

_STEPS = (FOLD, CALL, LEAST_RAISE, -50, -100, ALL_CHIPS)  # By action. -50 raises by half the pot.
_STREETS, _MOVES, _MOVE_SIZE, _PLAYER_SIZE = len(Street), 24, 6, 4
_DEAL = -1  # In place of an action.


def _parts(rules: Rules, seats: int) -> dict[str, slice]:
    """Where an observation has each of its parts. `_observe` fills them in this order."""
    sizes = {"cards": rules.deck, "board": rules.deck, "equity": 1, "street": _STREETS, "position": seats}
    sizes |= {"pot_odds": 1, "players": seats * _PLAYER_SIZE, "moves": _MOVES * _MOVE_SIZE}
    return dict(
        zip(sizes, (slice(*ends) for ends in pairwise([0, *accumulate(sizes.values())])), strict=True)
    )


def _blank(rules: Rules, seats: int) -> tuple[np.ndarray, np.ndarray]:
    """An observation and a mask, of zeros."""
    actions = 3 if rules.sizing in (Sizing.FIXED, Sizing.ALL_IN) else len(_STEPS)
    return np.zeros(_parts(rules, seats)["moves"].stop, np.float32), np.zeros(actions, np.int8)


@compiled
def _observe(view: View, seen: Any, mask: Any) -> None:
    """It reads only the view, so it holds no hidden card. Chips are shares of a starting stack."""
    hand, deck, seats = view._hand, view.rules.deck, view._hand.seats
    stack, is_turn = float(max(view.rules.usual_stack, 1)), hand.actor == view.seat
    for card in range(view.rules.hole_cards):
        seen[view.cards[card]] = 1
    for card in view.board:
        seen[deck + card] = 1
    at = 2 * deck
    seen[at], seen[at + 1 + hand.street], seen[at + 1 + _STREETS + view.seat] = view.equity_against(1), 1, 1
    at += 1 + _STREETS + seats
    seen[at] = view.pot_odds if is_turn else 0.0
    at += 1
    for turn in range(seats):
        player = hand.players[(view.seat + turn) % seats]
        seen[at], seen[at + 1] = min(player.stack / stack, 1), min(player.bet / stack, 1)
        seen[at + 2], seen[at + 3] = min(player.put / stack, 1), player.folded
        at += _PLAYER_SIZE
    for back in range(min(hand.move_count, _MOVES)):
        move = hand.moves[hand.move_count - 1 - back]
        seen[at], seen[at + 1] = (move.seat - view.seat) % seats / (seats - 1), move.street / (_STREETS - 1)
        seen[at + (2 if move.kind == Kind.FOLD else 4 if move.kind == Kind.RAISE else 3)] = 1
        seen[at + 5] = min(move.bet / stack, 1)
        at += _MOVE_SIZE
    mask[0], mask[1] = is_turn and hand.call > 0, not is_turn or hand.can_call
    for action in range(2, len(mask)):
        mask[action] = is_turn and hand.min_raise > 0


def _action_at(hand: Hand, action: int) -> Action:
    """An action that is masked becomes the nearest that is not."""
    return nearest_legal(hand, sized(_STEPS[action], hand) if action or hand.call else CALL)


def _parse_action(action: Any, count: int) -> int:
    number = np.asarray(action)
    if number.size != 1 or number.dtype.kind not in "iu" or not 0 <= number.item() < count:
        raise InputError(f"The action is {quote(action)}. Give a whole number from 0 to {count - 1}.")
    return int(number.item())


@compiled
def _play(table: PokerTable, agents: int, key: int, action: int) -> int:
    """Deal, or take an agent's action, and play on. Returns the agent whose turn it then is, or NOBODY."""
    hand = table.hand
    if action == _DEAL:
        start_hand(table, key)
    else:
        take_action(hand, _action_at(hand, action))
    finish_hand(table, agents)
    return NOBODY if hand.actor == NOBODY else hand.players[hand.actor].agent


class _Hands:
    """A table at which the first so many players are the caller's agents. The button moves each hand."""

    def __init__(self, agents: int, opponents: object, settings: dict[str, Any]) -> None:
        others = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        self._plan = plan = plan_match(["always-call"] * agents + others, settings)
        self._lineup, self._agents = Lineup(plan.strategies, plan.rules, plan.seats), agents
        self._table, self._seen, self._mask = self._lineup.table, *_blank(plan.rules, plan.seats)
        self._views = [seat.player_view for seat in self._table.seats]
        self.parts, self.actions = _parts(plan.rules, plan.seats), len(self._mask)
        self._start(plan.seed)

    def space(self) -> Box:
        return Box(0, 1, self._seen.shape, np.float32)

    def _start(self, seed: int) -> None:
        """The opponents forget what they have learned."""
        self._key, self._dealt = run_key(seed % (LARGEST_SEED + 1), 0), 0
        self._lineup.restart(self._key)

    def deal(self, seed: int | None) -> None:
        if seed is not None:
            self._start(int(seed))
        plan, self._dealt = self._plan, self._dealt + 1
        self._first = (self._key + self._dealt) % plan.seats
        seat_players(self._table, range(plan.seats), plan.stack, plan.reserve, first=self._first)
        self.actor = self._lineup.run(_play, self._table, self._agents, subkey(self._key, self._dealt), _DEAL)

    def act(self, action: Any) -> None:
        """A hand that ended before any agent's turn takes one action too, which changes nothing."""
        number = _parse_action(action, self.actions)
        if self.actor != NOBODY:
            self.actor = self._lineup.run(_play, self._table, self._agents, 0, number)

    def observe(self, agent: int) -> tuple[np.ndarray, np.ndarray]:
        seen, mask = self._seen.copy(), self._mask.copy()
        _observe(self._views[(agent - self._first) % self._plan.seats], seen, mask)
        return seen, mask

    def reward(self, agent: int) -> float:
        return self._table.hand.players[(agent - self._first) % self._plan.seats].gain / self._plan.rules.unit


class PokerEnv(gymnasium.Env[np.ndarray, Any]):
    """One agent against `opponents`: a strategy, or a list of them. The `settings` are those of a match."""

    def __init__(self, opponents: object = "always-call", render_mode: None = None, **settings: Any) -> None:
        self._hands, self._is_dealt = _Hands(1, opponents, settings), False
        self.observation_space, self.action_space = self._hands.space(), Discrete(self._hands.actions)
        self.parts = self._hands.parts

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._hands.deal(seed)
        self._is_dealt, (seen, self._mask) = True, self._hands.observe(0)
        return seen, {"action_mask": self._mask}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if not self._is_dealt:
            raise InputError("No hand is being played. Call reset() to deal one.")
        self._hands.act(action)
        self._is_dealt, (seen, self._mask) = self._hands.actor != NOBODY, self._hands.observe(0)
        reward = 0.0 if self._is_dealt else self._hands.reward(0)
        return seen, reward, not self._is_dealt, False, {"action_mask": self._mask}

    def action_masks(self) -> np.ndarray:
        """The mask, under the name that sb3-contrib asks for."""
        return self._mask.astype(bool)


class PokerAECEnv(AECEnv):
    metadata: ClassVar[dict[str, Any]] = {"name": "pokermodel_v0", "render_modes": []}

    def __init__(self, hands: _Hands, agents: int) -> None:
        super().__init__()
        self._hands, self.parts = hands, hands.parts
        self.possible_agents = [f"player_{number}" for number in range(agents)]
        mask = Box(0, 1, (hands.actions,), np.int8)
        self.action_spaces = {agent: Discrete(hands.actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(observation=hands.space(), action_mask=mask) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        self._hands.deal(seed)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[max(self._hands.actor, 0)]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        seen, mask = self._hands.observe(self.possible_agents.index(agent))
        return {"observation": seen, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._hands.act(action)
        self.agent_selection = self.agents[max(self._hands.actor, 0)]
        if self._hands.actor == NOBODY:
            self.rewards = {agent: self._hands.reward(number) for number, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()


def aec_env(agents: int = 2, opponents: object = (), **settings: Any) -> PokerAECEnv:
    """So many agents at one table, with any `opponents` beside them. The `settings` are those of a match."""
    count = parse_number(agents, "agents", minimum=1, maximum=MOST_SEATS)
    return PokerAECEnv(_Hands(count, opponents, settings), count)


def as_strategy(function: Callable[[np.ndarray, np.ndarray], Any], name: str | None = None) -> type[Strategy]:
    """A strategy that plays `function(observation, action_mask)`. By default it has the function's name."""
    if not callable(function):
        raise InputError(f"as_strategy needs a function of an observation and a mask, not {quote(function)}.")

    def prepare(self: Strategy, rules: Rules) -> None:
        """One observation compiles the code, for which a tournament's first decision has no time."""
        _observe(View(_hand=Hand(rules=rules, seats=2)), *_blank(rules, 2))

    def act(self: Strategy, view: View) -> Action:
        seen, mask = _blank(view.rules, len(view.players))
        if issubclass(type(view), View):
            _observe(View.from_buffer(view), seen, mask)
        else:  # The solver's stand-in, which notes what is read.
            inspect.unwrap(_observe)(view, seen, mask)
        return _action_at(view._hand, _parse_action(function(seen, mask), len(mask)))

    own = getattr(function, "__name__", "trained").strip("<>_")
    members = {"__module__": getattr(function, "__module__", "trained"), "__doc__": function.__doc__}
    members |= {"name": name or own, "games": "any", "prepare": prepare, "act": act}
    return type("Trained", (Strategy,), members)


gymnasium.register("Poker-v0", f"{__name__}:PokerEnv")
