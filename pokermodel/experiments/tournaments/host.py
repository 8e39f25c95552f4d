"""The program that an entry runs in. It is sent the entry's own cards and what the whole table can see."""

import gc
import json
import os
import pickle
import struct
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pokermodel._compile import Generators
from pokermodel.base.errors import InputError, StrategyError, gathered_warnings
from pokermodel.experiments.tournaments.loading import forget_entry, load_entry
from pokermodel.experiments.tournaments.messages import HEADER_BYTES, NO_STRATEGY, Request, Task
from pokermodel.experiments.tournaments.sentry import Sentry
from pokermodel.experiments.tournaments.views import Views
from pokermodel.game.rules import Rules
from pokermodel.strategies.failures import as_action, describe_error, nearest_action, place
from pokermodel.strategies.fields import overridden_methods
from pokermodel.strategies.plugins import Plugin
from pokermodel.strategies.registry import NothingDefined
from pokermodel.strategies.strategy import Strategy

_METHODS = ("deal", "act", "observe")
_REPLY = struct.Struct("qq")  # A `Reply`.
_ACT, _OBSERVE = int(Task.ACT), int(Task.OBSERVE)
_LONGEST_MESSAGE = 500


class Host:
    """Answers the dealer's requests."""

    def __init__(self, path: Path, sentry: Sentry) -> None:
        self._path, self._sentry, self.request = path, sentry, Request()
        self.room = memoryview(self.request).cast("B")
        self.plugin = Plugin.at(str(path))
        self._key: int | None = None
        self._playing: Strategy
        self._match = ExitStack()  # Within it, the match's key decides `random`.

    def answer(self, size: int) -> bytes:
        """The reply to the present request."""
        request = self.request
        task, key = request.task, request.key
        self._sentry.begin()
        try:
            if task > _OBSERVE:
                serve: Any = {Task.WARM_UP: self._warm_up, Task.LOAD: self._load}.get(task, self._apply)
                return _saying(serve(*pickle.loads(self.room[HEADER_BYTES:size])))
            if key != self._key:
                self._key = key
                self._prototype.begin_hand(self._playing)
                self._views.begin_hand(request, self.room)
            answer = getattr(self._playing, _METHODS[task])(self._views.make(self.room, size))
            if task != _ACT:
                action = 0
            else:
                action = nearest_action(answer) if type(answer) is int else as_action(self._playing, answer)
        except BaseException as error:
            return _saying(self._fault(error))
        finally:
            seconds = self._sentry.end()
        if seconds > self._time_limit:
            message = f"It took more than {self._time_limit:g} s."
            return _saying({"fault": "time", "message": message, "def": self._first_line(_METHODS[task])})
        return _REPLY.pack(action, 0)

    def _warm_up(self, has_flop: bool, reserve: int, time_limit: float) -> dict[str, Any]:
        self._views, self._time_limit = Views(has_flop, reserve), time_limit
        gc.freeze()
        return {"pid": os.getpid()}

    def _load(self, game: str, rules: bytes, key: int) -> dict[str, Any]:
        for earlier in "_prototype", "_playing":
            vars(self).pop(earlier, None)
        forget_entry(self._path)
        self._match.close()
        self._match.enter_context(Generators(key))
        with gathered_warnings() as warnings:
            self._prototype = load_entry(self._path, game, Rules.from_buffer_copy(rules))
            self._playing, self._key = self._prototype.new_player(), None
        methods = overridden_methods(type(self._playing))
        return {"methods": methods, "warnings": warnings, "imported": [*self._helpers()]}

    def _helpers(self) -> set[str]:
        return self.plugin.sources.keys() - {self.plugin.file}

    def _apply(self, function: Any) -> dict[str, Any]:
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


def main(path: str, scratch: str, dealer: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):  # So `input` and `print` cannot touch the messages.
        os.dup2(nowhere, standard)
    leave, sys.argv = os._exit, [path]
    host = Host(Path(path), Sentry(Path(scratch), int(dealer)))
    request, room = host.request, host.room
    heard = 0
    with host.plugin.in_folder():
        while arrived := requests.readinto(room[heard:] if heard else room):
            heard += arrived
            if heard >= HEADER_BYTES and heard == request.size:
                replies.write(host.answer(heard))
                heard = 0
    leave(0)  # Even if the entry has left threads running.


if __name__ == "__main__":
    main(*sys.argv[1:])
