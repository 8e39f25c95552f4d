"""A local best response (Lisý and Bowling, 2017): a reply to one strategy, in heads-up hold'em of any size.

At each turn it guesses holdings for its opponent, takes a copy of the strategy through the hand with each,
and keeps those that play as the opponent did. It asks these what they would do after each of its moves, and
values the move as if the rest of the hand were checked down. It is given the public hand and its own cards.
"""

import ctypes
import math
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from pokermodel._compile import (
    Array,
    HookRunner,
    Rng,
    Struct,
    array,
    call,
    compiled,
    copy_bytes,
    heed_stop,
    part,
)
from pokermodel.cards.cards import DECK_SIZE, HOLDINGS, card_mask
from pokermodel.cards.evaluator import evaluate
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.betting import clear_table, nearest_legal, next_street, post_blinds, sit, take_action
from pokermodel.game.deck import FULL_BOARD, board_mask
from pokermodel.game.hand import LOGGED_MOVES, NOBODY, Hand
from pokermodel.strategies.failures import blaming
from pokermodel.strategies.policy_player import action_words, by_pot_odds
from pokermodel.strategies.probes.player import AskedPlayer, number_agents
from pokermodel.strategies.strategy import Explanation, Strategy, span_fields
from pokermodel.strategies.view import TableSupply, View
from pokermodel.table.compiled_players import compile_strategy, filled_record
from pokermodel.table.dealer import Seat, StrategyHooks, StrategyState
from pokermodel.table.python_players import PythonPlayers

SIZES: Sequence[float] = (0, 0.5, 1, 2, math.inf)  # Its raises, in pots: from the least allowed to all-in.
_MOST_OPTIONS = 32
_HOLDING_COUNT, _STRIDE = len(HOLDINGS), 821  # Steps of this length visit every holding, evenly spread.
_TRIES = 12  # For each guess that it would like to keep.
_SHOWDOWNS = 2048  # Shared among the guesses.
_NEAR, _NEAR_WEIGHT = 0.7, 0.02  # A raise of nearly the size that was seen counts for a little.


class Schedule(NamedTuple):
    """Valuing one move at a time, it would bet and fold too early. So it waits for these streets."""

    raises_from: int
    folds_from: int


class Turn(Struct):
    hand: Hand
    action: int


class Candidate(Turn):
    """A move, and the hand after it. The rest are sums over the guesses."""

    folds: float
    gain: float  # From those that fold, call or check.
    calling: float  # From those that raise, if it then calls,
    folding: float  # and if it folds.


class Question(Struct):
    now: Hand
    cards: int
    rng: Rng
    guesses: int
    option_count: int
    options: Array[Candidate] = array(_MOST_OPTIONS)
    asked: StrategyHooks
    seat: Seat
    before_options: StrategyState
    forking: bool  # Whether a plain Python player is to start from where the last one stood.
    dealt: Hand
    retraced: Hand
    turn_count: int
    turns: Array[Turn] = array(LOGGED_MOVES)  # The opponent's.
    weight: float
    lead: float  # Showdowns won less those lost, summed over the guesses.


@compiled
def _weigh_options(question: Question) -> None:
    _retrace(question)
    now, view = question.now, question.seat.player_view
    for option in part(question.options, 0, question.option_count):
        option.hand = now
        take_action(option.hand, option.action)
        option.folds = option.gain = option.calling = option.folding = 0.0
    seen, holding = question.cards + board_mask(now, now.board_size), question.rng.below(_HOLDING_COUNT)
    view.seat, question.lead = 1 - now.actor, 0.0
    for _ in range(question.guesses * _TRIES):
        holding, order = (holding + _STRIDE) % _HOLDING_COUNT, question.rng.below(2)
        view.cards[0], view.cards[1] = HOLDINGS[holding, order], HOLDINGS[holding, 1 - order]
        guess = card_mask(view.cards[0]) + card_mask(view.cards[1])
        weight = 0.0 if guess & seen else _likeness(question)
        if weight:
            _add_guess(question, weight, _lead(question, guess))
            if question.weight >= question.guesses:
                break


def _retrace(question: Question) -> None:
    """Find the hand as it stood at the deal, and at each of the opponent's turns."""
    now, hand = question.now, question.retraced
    hand.rules, question.turn_count = now.rules, 0
    clear_table(hand)
    for player in part(now.players, 0, 2):
        sit(hand, player.agent, player.stack + player.put)
    post_blinds(hand)
    question.dealt = hand
    for move in part(now.moves, 0, now.move_count):
        while hand.street < move.street:
            next_street(hand)
            hand.board_size = hand.rules.board_sizes[hand.street]
            for index in range(hand.board_size):
                hand.board[index] = now.board[index]
        action = move.bet if move.kind == Kind.RAISE else CALL
        if move.seat != now.actor:
            turn = question.turns[question.turn_count]
            turn.hand, turn.action = hand, action
            question.turn_count += 1
        take_action(hand, action)


def _likeness(question: Question) -> float:
    """1 if a new copy of the strategy, with this guess and new draws, plays as the opponent did."""
    asked, seat, weight = question.asked, question.seat, 1.0
    copy_bytes(seat.state, asked.initial_state, asked.size)
    seat.player_view._scratch.rng.key, question.forking = question.rng.below(2**53), False
    if asked.deal.address:
        seat.player_view._hand = question.dealt
        call(asked.deal, seat.state, seat.player_view)
    for turn in part(question.turns, 0, question.turn_count):
        answer = _ask(question, turn.hand)
        if answer != turn.action:
            if min(answer, turn.action) <= _NEAR * max(answer, turn.action):
                return 0.0
            weight *= _NEAR_WEIGHT
    return weight


def _ask(question: Question, hand: Hand) -> Action:
    heed_stop()
    question.seat.player_view._hand = hand
    return nearest_legal(hand, call(question.asked.act, question.seat.state, question.seat.player_view))


def _lead(question: Question, guess: int) -> float:
    """The share of showdowns that it wins against the guess, less the share that it loses."""
    now, lead = question.now, 0
    shown = board_mask(now, now.board_size)
    showdowns = 1 if now.board_size == FULL_BOARD else 1 + _SHOWDOWNS // question.guesses
    for _ in range(showdowns):
        board, size = shown, now.board_size
        while size < FULL_BOARD:
            card = card_mask(question.rng.below(DECK_SIZE))
            if not card & (board + guess + question.cards):
                board, size = board + card, size + 1
        lead += showdown_lead(question.cards, guess, board)
    return lead / showdowns


def showdown_lead(own: int, other: int, board: int) -> int:
    """1, 0 or -1, if the first two cards win, tie or lose."""
    return max(-1, min(1, evaluate(own + board) - evaluate(other + board)))


def _add_guess(question: Question, weight: float, lead: float) -> None:
    state, size, seat = question.seat.state, question.asked.size, question.now.actor
    question.weight += weight
    question.lead += weight * lead
    question.forking, state.begun = state.begun, False
    copy_bytes(question.before_options, state, size)
    for option in part(question.options, 0, question.option_count):
        hand = option.hand
        own, other = hand.players[seat], hand.players[1 - seat]
        copy_bytes(state, question.before_options, size)
        answer = CALL if hand.actor == NOBODY else _ask(question, hand)
        if answer == FOLD:
            option.folds += weight
            option.gain += weight * other.put
        elif answer == CALL:
            option.gain += weight * lead * min(own.put, hand.effective_stack)
        else:
            option.calling += weight * lead * min(other.put - other.bet + answer, hand.effective_stack)
            option.folding -= weight * own.put


def is_asked_compiled(player: AskedPlayer) -> bool:
    """Machine code cannot be given its own copy of an array that it changes during a hand."""
    kind = type(player.strategy)
    return kind._compilable and player.written.isdisjoint(span_fields(kind))


def freeze(
    player: AskedPlayer, hooks: StrategyHooks, runner: HookRunner, begin: Callable[[], Strategy]
) -> Any:
    """Have these hooks start every hand from the player as it stands. Keep the result while they are used."""
    if not (runner.compiled and is_asked_compiled(player)):
        players: Any = SimpleNamespace(prototype=player, begin_hand=lambda agent: begin())
        (kept := PythonPlayers(players, hooks, runner)).load_players()
        return kept
    record, addresses = compile_strategy(type(player.strategy))
    hooks.deal.address, hooks.act.address = addresses.get("deal", 0), addresses["act"]
    initial = filled_record(record, player.copy())
    hooks.size = ctypes.sizeof(initial)
    ctypes.memmove(ctypes.byref(hooks.initial_state), bytes(initial), hooks.size)
    return initial


class LocalReply:
    """It keeps about so many `guesses`, and raises by these shares of the pot."""

    def __init__(self, player: AskedPlayer, guesses: int, sizes: Sequence[float] = SIZES) -> None:
        self.player, self.sizes, self.schedule = player, sizes, Schedule(0, 0)
        self._runner, self._question = HookRunner(compiled=True), Question(guesses=guesses)
        view = self._question.seat.player_view
        view._reserve, self._equities = player.reserve, TableSupply([view._scratch.chances])
        self._kept = freeze(player, self._question.asked, self._runner, self._begin)

    def _begin(self) -> Strategy:
        if self._question.forking:
            return self.player.fork(self._guessed)
        self._guessed: Strategy = self.player.copy()
        return self._guessed

    def act(self, view: View) -> Action:
        """Call it in the player's `seeded`."""
        if self._waits(view):
            return CALL
        gains = self._gains(view)
        return max(gains, key=gains.__getitem__) if gains else by_pot_odds(view)

    def act_in_play(self, view: View) -> Action:
        """Among other players, whose random numbers its questions must leave alone."""
        with self.player.seeded(int(view.random() * 2**53)):
            return self.act(view)

    def _waits(self, view: View) -> bool:
        may_fold = view.call and view.street >= self.schedule.folds_from
        return not may_fold and not (view.can_raise and view.street >= self.schedule.raises_from)

    def _gains(self, view: View) -> dict[Action, float]:
        """What it expects from the hand after each move, or nothing if no guess plays as the opponent did."""
        question, hand, actions = self._question, view._hand, [CALL]
        question.weight = 0
        if hand.move_count == LOGGED_MOVES:
            return {}
        if hand.street >= self.schedule.raises_from:
            raises = (raise_to(hand.bet + size * (hand.pot + hand.call)) for size in self.sizes)
            actions = sorted({CALL, *(nearest_legal(hand, action) for action in raises)})
        question.now, question.option_count = hand, len(actions)
        number_agents(question.now, 1 - view.seat)
        question.cards = card_mask(view.cards[0]) + card_mask(view.cards[1])
        question.rng.key = int(view.random() * 2**53)
        for place, action in enumerate(actions):
            question.options[place].action = action
        self._equities.refresh()
        with blaming(self.player.strategy):
            self._runner.run(_weigh_options, question)
        if not question.weight:
            return {}
        gains = {
            option.action: (option.gain + max(option.calling, option.folding)) / question.weight
            for option in part(question.options, 0, len(actions))
        }
        if hand.call and hand.street >= self.schedule.folds_from:
            gains[FOLD] = -hand.players[view.seat].put
        return gains

    def explain(self, view: View, action: Action) -> Explanation:
        """Of the move that it has just chosen."""
        question, move, target = self._question, action_words(view, action), self.player.strategy
        numbers = {"pot odds": view.pot_odds}
        if self._waits(view):
            return Explanation(f"Against {target!r} it pays to wait for a later street, and {move}.", numbers)
        if not question.weight:
            return Explanation(f"{target!r} would hardly play so. By the pot odds, it will {move}.", numbers)
        numbers["equity against that range"] = equity = (1 + question.lead / question.weight) / 2
        text = f"It has {equity:.0%} equity against the hands that {target!r} holds here. It will {move}"
        for option in part(question.options, 0, question.option_count):
            if option.action == action > CALL:
                text += f", and expects a fold {option.folds / question.weight:.0%} of the time"
        return Explanation(f"{text}.", numbers)
