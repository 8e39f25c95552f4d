"""The program that an entry runs in. It is sent the entry's own cards and what the whole table can see."""

import gc
import json
import os
import pickle
import struct
import sys
import traceback
from pathlib import Path
from typing import Any

from pokermodel.base.errors import InputError, StrategyError, gathered_warnings
from pokermodel.cards.cards import card_mask
from pokermodel.cards.postflop.building import Table
from pokermodel.cards.postflop.store import STORE
from pokermodel.experiments.tournaments.loading import load_entry
from pokermodel.experiments.tournaments.messages import HEADER_BYTES, Request, Task
from pokermodel.experiments.tournaments.sentry import Sentry
from pokermodel.game.rules import Rules
from pokermodel.strategies.chances import Chances
from pokermodel.strategies.failures import as_action, describe_error
from pokermodel.strategies.fields import fresh_copy, overridden_methods
from pokermodel.strategies.plain_view import detached
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View

_METHODS = ("deal", "act", "observe")
_REPLY = struct.Struct("qq")  # A `Reply`.
_ACT, _OBSERVE = int(Task.ACT), int(Task.OBSERVE)
_LONGEST_MESSAGE = 500


class Host:
    """Answers the dealer's requests."""

    def __init__(self, path: Path, sentry: Sentry) -> None:
        self._path, self._sentry, self.request = path, sentry, Request()
        self._view = View(first_observer=True, _hand=self.request.hand)
        self._key: int | None = None
        self._playing: Strategy

    def answer(self) -> tuple[int, dict[str, Any] | None]:
        """To the present request: an action, and whatever more there is to say."""
        request = self.request
        task = request.task
        self._sentry.begin()
        try:
            if task > _OBSERVE:
                serve: Any = {Task.WARM_UP: self._warm_up, Task.LOAD: self._load}.get(task, self._apply)
                return 0, serve(*pickle.loads(bytes(request.hand)))
            if request.key != self._key:
                self._playing, self._key = fresh_copy(self._prototype), request.key
                self._view.seat, self._view.cards = request.seat, request.cards
                self._view._scratch.rng.key = request.key
            view = detached(self._view)
            answer = getattr(self._playing, _METHODS[task])(view)
            self._view._scratch = view._scratch
            action = as_action(self._prototype, answer) if task == _ACT else 0
        except BaseException as error:
            return 0, self._fault(error)
        finally:
            seconds = self._sentry.end()
        if seconds > self._time_limit:
            line = self._first_line(_METHODS[task])
            return 0, {"fault": "time", "message": f"It took more than {self._time_limit:g} s.", "def": line}
        return action, None

    def _warm_up(self, has_flop: bool, reserve: int, time_limit: float) -> dict[str, Any]:
        self._view._reserve, self._time_limit = reserve, time_limit
        if has_flop and (table := load_equities()) is not None:
            self._view._scratch.chances.table = table
        return {"pid": os.getpid()}

    def _load(self, game: str, rules: bytes, key: int) -> dict[str, Any]:
        for earlier in "_lineup", "_prototype", "_playing":
            vars(self).pop(earlier, None)
        with gathered_warnings() as warnings:
            self._lineup = load_entry(self._path, game, Rules.from_buffer_copy(rules), key)
        self._prototype, self._key = self._lineup.strategies[0], None
        return {"methods": overridden_methods(type(self._prototype)), "warnings": warnings}

    def _apply(self, function: Any) -> dict[str, Any]:
        return {"value": function(type(self._prototype))}

    def _first_line(self, method: str) -> int:
        code = getattr(getattr(type(self._prototype), method), "__code__", None)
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
        elif isinstance(cause, SystemExit):
            kind = "exit"
        elif frames and frames[-1].name == as_action.__name__:
            kind, message, lines = "wrong answer", str(cause), [self._first_line("act")]
        message = message.replace(f"{self._path.parent}{os.sep}", "")[:_LONGEST_MESSAGE]
        return {"fault": kind, "message": message, "line": (lines and lines[-1]) or 0}


def load_equities() -> Table | None:
    """Load the code that counts equities, and their table, so that no decision is charged for it."""
    chances = Chances()
    chances.look(0, 1, card_mask(10) + card_mask(20) + card_mask(30))
    chances.strength(1)
    chances.equity(1, 3)
    return STORE.get()


def main(path: str, scratch: str, dealer: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):  # So `input` and `print` cannot touch the messages.
        os.dup2(nowhere, standard)
    leave, sys.argv = os._exit, [path]
    host = Host(Path(path), Sentry(Path(scratch), int(dealer)))
    os.chdir(Path(path).parent)
    gc.freeze()
    request, room = host.request, memoryview(host.request).cast("B")
    heard = 0
    while arrived := requests.readinto(room[heard:] if heard else room):
        heard += arrived
        if heard >= HEADER_BYTES and heard == request.size:
            heard, (action, more) = 0, host.answer()
            text = b"" if more is None else json.dumps(more).encode()
            replies.write(_REPLY.pack(action, len(text)) + text)
    leave(0)  # Even if the entry has left threads running.


if __name__ == "__main__":
    main(*sys.argv[1:])
