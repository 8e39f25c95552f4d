"""The program that an entry runs in. It is sent the entry's own cards and what the whole table can see."""

import ctypes
import faulthandler
import gc
import io
import json
import os
import pickle
import signal
import socket
import struct
import sys
import threading
import time
import traceback
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import psutil

from pokermodel._compile import Generators
from pokermodel._compile.entry import compiling_is_off
from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError, gathered_warnings
from pokermodel.cards.cards import card_mask
from pokermodel.cards.postflop import STORE
from pokermodel.experiments.matches.plan import MATCH_EVENT
from pokermodel.experiments.tournaments.process import (
    HEADER_BYTES,
    LONGEST_ORDER,
    PRINTED,
    TOO_SLOW,
    TRACE,
    Request,
    Task,
)
from pokermodel.experiments.tournaments.records import NO_STRATEGY
from pokermodel.game.rules import GAMES, Rules
from pokermodel.solving.policy import SUFFIX, Policy
from pokermodel.strategies.failures import as_action, describe_error, place
from pokermodel.strategies.players import Prototype, heads_up_supplies
from pokermodel.strategies.plugins import Plugin, is_installed
from pokermodel.strategies.registry import (
    NothingDefined,
    check_needs_no_model,
    check_plays,
    import_installed,
    load_plugin,
    parse_strategy,
)
from pokermodel.strategies.strategy import DEFINED, Strategy, forget_classes, is_built_in, overridden_methods
from pokermodel.strategies.view import DetachedView, View
from pokermodel.table.python_players import compiled_view_class

_TICK_SECONDS = 0.05
_METHODS = ("deal", "act", "observe")
_REPLY = struct.Struct("qq")  # An `Answer`.
_ACT, _OBSERVE = int(Task.ACT), int(Task.OBSERVE)
_LONGEST_MESSAGE = 500


class _SeveralDefined(InputError):
    """A file has strategies of which none is clearly the entry."""


def _load_entry(path: Path, game: str, rules: Rules) -> Prototype:
    """Its strategy, prepared."""
    Strategy._yields_name = True  # An entry is known by its file, so its class may have any name.
    GAMES[rules.game.name] = rules.game  # The entry may declare it by name.
    if path.suffix.lower() == SUFFIX:
        strategy = parse_strategy(replace(Policy.load(path), name="its-policy"))
    else:
        load_plugin(path)
        strategy = parse_strategy(_class_in(path))
    check_needs_no_model(strategy)
    check_plays(strategy, game, 2)
    prototype = Prototype(strategy, heads_up_supplies(strategy, rules))
    prototype.prepare(rules)
    return prototype


def _forget_entry(path: Path) -> None:
    """Leave no variable of an earlier match, so that their order does not matter. Libraries stay imported."""
    for name in [name for name, kind in DEFINED.items() if not is_built_in(kind)]:
        del DEFINED[name]
    Plugin.at(str(path)).reset()
    forget_classes()
    gc.collect()


def _users_classes() -> list[type[Strategy]]:
    return [kind for kind in DEFINED.values() if not is_built_in(kind)]


def _own_classes(path: Path) -> list[type[Strategy]]:
    return [kind for kind in _users_classes() if kind.__module__ == Plugin.at(str(path)).main]


def _class_in(path: Path) -> type[Strategy]:
    own = _own_classes(path)
    if not own and (made := _users_classes()) and all(issubclass(made[-1], kind) for kind in made):
        own = made  # As by a function that the file calls.
    if not own:
        raise NothingDefined(
            f"{path.name} defines no strategy. It needs a subclass of Strategy with an `act`."
        )
    if not all(issubclass(own[-1], kind) for kind in own):
        finals = [kind.__name__ for kind in own if sum(issubclass(other, kind) for other in own) == 1]
        raise _SeveralDefined(
            f"It is unclear whether {' or '.join(finals)} is to play. "
            "Keep one, and start the other classes' names with an underscore."
        )
    return own[-1]


class _PrintedFile(io.RawIOBase):
    """Writes the start of what is printed to a file, and drops the rest."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        if (room := limits.ENTRY_PRINTED.most - os.fstat(self._file.fileno()).st_size) > 0:
            self._file.write(data[:room])
        return len(data)


class _Watchdog:
    """Keeps the stack of any call that lasts in the trace file. It ends the process if the dealer dies."""

    def __init__(self, scratch: Path, dealer: int) -> None:
        self._trace, self._dealer = (scratch / TRACE).open("ab", buffering=0), psutil.Process(dealer)
        self._began, self._used, self._written, self._exit = 0.0, 0.0, True, os._exit
        printed = _PrintedFile(scratch / PRINTED)
        sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
        faulthandler.enable(self._trace)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self._trace)  # For a loop in C, which stalls `_watch`.
            _limit_resources()
        os._exit = self._exit_with_trace
        threading.Thread(target=self._watch, daemon=True).start()

    def begin(self) -> None:
        if self._written:
            self._trace.truncate(0)
        self._began, self._used, self._written = time.perf_counter(), time.process_time(), False

    def end(self, allowed: float) -> bool:
        """Whether it took more processor time than this. Windows counts that in steps of 16 ms."""
        began, self._began = self._began, 0.0
        return time.perf_counter() - began > allowed and time.process_time() - self._used > allowed

    def _write_trace(self) -> None:
        self._written = True
        self._trace.truncate(0)
        faulthandler.dump_traceback(self._trace)

    def _exit_with_trace(self, status: int) -> NoReturn:
        self._write_trace()
        self._exit(status)

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            if (began := self._began) and time.perf_counter() - began > _TICK_SECONDS / 2:
                self._write_trace()
                if not self._dealer.is_running():
                    self._exit(1)


def _limit_resources() -> None:
    """The dealer watches memory on every system. Where this works, it also stops one huge request."""
    if sys.platform != "win32":
        import resource

        for kind, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, 2 * limits.ENTRY_BYTES.most):
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


_HAND, _POINTER = DetachedView._layout["_own_hand"].offset, View._layout["_hand"].offset
_ADDRESS, _CARDS = struct.Struct("P"), Request._layout["cards"].offset
_OWN_CARDS, _CARD_BYTES = View._layout["cards"].offset, ctypes.sizeof(ctypes.c_int64 * 2)


class _ViewMaker:
    """Each view is a copy that the entry may keep. Only its random numbers carry on to the hand's next."""

    def __init__(self, has_flop: bool, reserve: int = 0) -> None:
        """This loads all the compiled code and tables that a view can need, so no decision pays for them."""
        self._kind = DetachedView if compiling_is_off() else compiled_view_class()
        self._model = self._last = self._kind(first_observer=True, _reserve=reserve)
        self._bytes, self._rng = memoryview(self._model).cast("B"), self._model._scratch.rng
        if has_flop:
            chances = self._model._scratch.chances
            chances.look(0, 1, card_mask(10) + card_mask(20) + card_mask(30))
            chances.strength(1)
            chances.equity(1, 3)
            if (table := STORE.get()) is not None:
                chances.table = table

    def begin_hand(self, request: Request, room: memoryview) -> None:
        self._model.seat, self._rng.key, self._last = request.seat, request.key, self._model
        self._bytes[_OWN_CARDS : _OWN_CARDS + _CARD_BYTES] = room[_CARDS : _CARDS + _CARD_BYTES]

    def make(self, room: memoryview, size: int) -> View:
        """The view of the hand in a request's bytes."""
        self._bytes[_HAND : _HAND + size - HEADER_BYTES] = room[HEADER_BYTES:size]
        view = self._kind.from_buffer_copy(self._bytes)
        _ADDRESS.pack_into(view, _POINTER, ctypes.addressof(view) + _HAND)
        if self._last is not self._model:
            view._scratch = self._last._scratch
        self._last = view
        return view


class _Host:
    """Answers the dealer's requests."""

    def __init__(self, path: Path, watchdog: _Watchdog) -> None:
        self._path, self._watchdog, self.request = path, watchdog, Request()
        self.room = memoryview(self.request).cast("B")
        self.plugin = Plugin.at(str(path))
        self.plugin.reset()  # Any import in its folder looks in its package, even before it has loaded.
        self._key: int | None = None
        self._playing: Strategy
        self._match = ExitStack()  # Within it, the match's key decides `random`.
        self._opened, self._plays, self._time_limit = set[str](), False, 0.0
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._key is None and not isinstance(arguments[0], int):
            self._opened.add(str(Path(os.fsdecode(arguments[0])).absolute()))
        elif event == MATCH_EVENT:
            self._plays = True

    def _deeds(self) -> dict[str, Any]:
        """What the file has done while it loaded, even if it then failed."""
        data = [file for file in list(self._opened) if not (file.endswith(".py") or is_installed(file))]
        defines = self._path.suffix.lower() == SUFFIX or bool(_own_classes(self._path))
        return {"used": [*self._helpers(), *data], "defines": defines, "plays": self._plays}

    def answer(self, size: int) -> bytes:
        """The reply to the present request."""
        request = self.request
        task, key = request.task, request.key
        self._watchdog.begin()
        try:
            if task > _OBSERVE:
                method, arguments = pickle.loads(self.room[HEADER_BYTES:size])
                return _saying(getattr(self, method)(*arguments))
            if key != self._key:
                self._key = key
                self._prototype.begin_hand(self._playing)
                self._views.begin_hand(request, self.room)
            answer = getattr(self._playing, _METHODS[task])(self._views.make(self.room, size))
            action = as_action(self._playing, answer) if task == _ACT else 0
        except BaseException as error:
            return _saying(self._fault(error) | (self._deeds() if task == Task.CALL else {}))
        finally:
            is_too_slow = self._watchdog.end(self._time_limit)
        if is_too_slow:
            message = TOO_SLOW.format(self._time_limit)
            return _saying({"fault": "time", "message": message, "def": self._first_line(_METHODS[task])})
        return _REPLY.pack(action, 0)

    def warm_up(self, has_flop: bool, reserve: int, time_limit: float) -> dict[str, Any]:
        self._views, self._time_limit = _ViewMaker(has_flop, reserve), time_limit
        gc.freeze()
        return {"pid": os.getpid()}

    def load(self, game: str, rules: bytes, key: int) -> dict[str, Any]:
        for earlier in "_prototype", "_playing":
            vars(self).pop(earlier, None)
        _forget_entry(self._path)
        self._opened.clear()
        self._match.close()
        self._match.enter_context(Generators(key))
        with gathered_warnings() as warnings:
            self._prototype = _load_entry(self._path, game, Rules.from_buffer_copy(rules))
            self._playing, self._key = self._prototype.new_player(), None
        methods = overridden_methods(type(self._playing))
        return {"methods": methods, "warnings": warnings, **self._deeds()}

    def _helpers(self) -> set[str]:
        return self.plugin.sources.keys() - {self.plugin.file}

    def apply(self, function: Any) -> dict[str, Any]:
        return {"value": function(type(self._playing))}

    def _first_line(self, method: str) -> int:
        code = getattr(getattr(type(self._playing), method), "__code__", None)
        return code.co_firstlineno if code and code.co_filename == str(self._path) else 0

    def _fault(self, error: BaseException) -> dict[str, Any]:
        ours = isinstance(error, InputError | StrategyError)
        cause = (ours and error.__cause__) or error
        frames = traceback.extract_tb(cause.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        if isinstance(cause, SyntaxError) and cause.filename == str(self._path):
            lines.append(cause.lineno)
        kind, message = "exception", describe_error(cause)
        if isinstance(cause, MemoryError):
            kind, message = "memory", "It asked for more memory than an entry may have."
        elif isinstance(cause, NothingDefined):
            kind = NO_STRATEGY
        elif isinstance(cause, _SeveralDefined):
            kind = "several strategies"
        elif isinstance(cause, SystemExit):
            kind = "exit"
        elif frames and frames[-1].name == as_action.__name__:
            kind, message, lines = "wrong answer", str(cause), [self._first_line("act")]
        message = message.replace(f"{self._path.parent}{os.sep}", "")[:_LONGEST_MESSAGE]
        if in_helpers := [frame for frame in frames if frame.filename in self._helpers()]:
            message += place(in_helpers[-1].filename, in_helpers[-1].lineno)
        return {"fault": kind, "message": message, "line": (lines and lines[-1]) or 0}


def _saying(more: dict[str, Any]) -> bytes:
    text = json.dumps(more).encode()
    return _REPLY.pack(0, len(text)) + text


def _host(path: str, scratch: str, dealer: str) -> None:
    """Answer requests on standard input until it closes."""
    requests, replies = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):  # So `input` and `print` cannot touch the messages.
        os.dup2(nowhere, standard)
    leave, sys.argv = os._exit, [path]
    host = _Host(Path(path), _Watchdog(Path(scratch), int(dealer)))
    request, room = host.request, host.room
    heard = 0
    with host.plugin.in_folder():
        while arrived := requests.readinto(room[heard:] if heard else room):
            heard += arrived
            if heard >= HEADER_BYTES and heard == request.size:
                replies.write(host.answer(heard))
                heard = 0
    leave(0)  # Even if the entry has left threads running.


def _template(has_flop: str) -> None:
    """Be the process that hosts are copied from. It runs no entry, and is told nothing of the cards or seed.

    An order is a host's arguments with its two pipes, or the id of a host to wait for.
    """
    if sys.platform != "linux":
        return
    import_installed()
    _ViewMaker(bool(has_flop))
    gc.freeze()  # Or each copy's collector would write to all the memory that they share.
    orders = socket.socket(fileno=os.dup(0))
    while True:
        order, pipes, *_ = socket.recv_fds(orders, LONGEST_ORDER, 2)
        if not order:
            return
        if not pipes:
            answer = os.waitstatus_to_exitcode(os.waitpid(json.loads(order), 0)[1])
        elif not (answer := os.fork()):
            os.setsid()
            orders.close()
            for standard, pipe in enumerate(pipes):
                os.dup2(pipe, standard)
                os.close(pipe)
            _host(*json.loads(order))
        for pipe in pipes:
            os.close(pipe)
        orders.send(str(answer).encode())


if __name__ == "__main__":
    (_host if sys.argv[1] == "host" else _template)(*sys.argv[2:])
