"""How the compiled table calls a plain Python strategy: through Python's C API, since ctypes is slow.

`PythonPlayers` says what a call does, and does the same in Python when nothing is compiled.
"""

import ctypes
import functools
import sys
from collections.abc import Callable

from pokermodel._compile import Ref, Struct, copy_bytes, cpython
from pokermodel._compile.descriptors import use_compiled_members
from pokermodel._compile.hooks import compile_hook
from pokermodel.game.hand import used_bytes
from pokermodel.strategies.failures import nearest_action
from pokermodel.strategies.view import DetachedView, View
from pokermodel.table.dealer import SelfReport

_VIEW_BYTES, _HAND_START = ctypes.sizeof(View), DetachedView._layout["_own_hand"].offset


class _Objects(Struct):
    """The addresses of the Python objects that one strategy's calls need."""

    seated: int  # A list: for each seat, the player in it.
    begin_hand: int
    as_action: int
    view_class: int
    deal: int  # From here on, the names of attributes.
    act: int
    observe: int
    perceived_equity: int
    represented_rank: int
    is_bluffing: int


class _PlainState(SelfReport):
    """What a seat holds for a plain Python strategy."""

    objects: Ref[_Objects]


def initial_state(**given: object) -> _PlainState:
    """The state in which a strategy with these `_Objects` starts each hand. It keeps them alive."""
    held = {name: sys.intern(name) for name in _Objects._layout} | {"view_class": view_class()} | given
    objects = _Objects(**{name: id(value) for name, value in held.items()})
    state = _PlainState()
    state.objects, vars(state)["held"] = objects, held
    return state


@functools.cache
def view_class() -> type[View]:
    kind = type(DetachedView.__name__, (DetachedView,), {"__module__": __name__})
    use_compiled_members(kind, View)
    return kind


@functools.cache
def hook_address(name: str) -> int:
    """The compiled hook that calls the method of this name."""
    hooks: dict[str, Callable[[_PlainState, View], int]] = {"deal": _deal, "act": _act, "observe": _observe}
    return compile_hook(hooks[name], _PlainState, View, answers=True)


def _deal(state: _PlainState, view: View) -> int:
    return _call(state, view, state.objects.deal)


def _act(state: _PlainState, view: View) -> int:
    return _call(state, view, state.objects.act)


def _observe(state: _PlainState, view: View) -> int:
    return _call(state, view, state.objects.observe)


def _call(state: _PlainState, view: View, name: int) -> int:
    objects, lock = state.objects, cpython.take_lock()
    strategy, action = _playing(state, view), 0
    answer = _ask(strategy, name, view, objects.view_class) if strategy else 0
    if answer and _report(strategy, state) and name == objects.act:
        action = _as_action(answer, objects)
    cpython.release(answer)
    failed = cpython.has_failed() != 0
    cpython.give_lock(lock)
    cpython.raise_if(failed)
    return action


def _playing(state: _PlainState, view: View) -> int:
    if not state.begun:
        agent = cpython.new_int(view._hand.players[view.seat].agent)
        player = cpython.call_with(state.objects.begin_hand, agent) if agent else 0
        cpython.release(agent)
        if not player:
            return 0
        cpython.put_in_list(state.objects.seated, view.seat, player)
        state.begun = True
    return cpython.list_item(state.objects.seated, view.seat)


def _ask(strategy: int, name: int, view: View, view_class: int) -> int:
    """Call a method with a detached copy of the view."""
    seen = cpython.call_bare(view_class)
    if not seen:
        return 0
    copy, hand = cpython.record_in(seen, 0, view), cpython.record_in(seen, _HAND_START, view._hand)
    copy_bytes(copy, view, _VIEW_BYTES)
    copy_bytes(hand, view._hand, used_bytes(view._hand))
    copy._hand = hand
    answer = cpython.call_method(strategy, name, seen)
    if answer:
        view._scratch = copy._scratch
    cpython.release(seen)
    return answer


def _report(strategy: int, state: _PlainState) -> bool:
    """Whether the strategy's report could be read."""
    value = cpython.attribute(strategy, state.objects.perceived_equity)
    if value:
        state.perceived_equity = cpython.as_float(value)
        cpython.release(value)
    if cpython.has_failed():
        return False
    value = cpython.attribute(strategy, state.objects.represented_rank)
    if value:
        state.represented_rank = cpython.as_wrapped_int(value)
        cpython.release(value)
    if cpython.has_failed():
        return False
    value = cpython.attribute(strategy, state.objects.is_bluffing)
    if value:
        state.is_bluffing = cpython.is_true(value) > 0
        cpython.release(value)
    return not cpython.has_failed()


def _as_action(answer: int, objects: _Objects) -> int:
    if cpython.is_int(answer):
        return nearest_action(cpython.as_clipped_int(answer, 0))
    checked = cpython.call_with(objects.as_action, answer)
    action = cpython.as_clipped_int(checked, 0) if checked else 0
    cpython.release(checked)
    return action
