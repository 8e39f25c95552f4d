"""A worker's side: it plays tasks, and exits at once when one would leave a trace. `crew` says why."""

import gc
import os
import pickle
import sys
import threading
import time
import traceback
import warnings
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, NoReturn

from pokermodel._compile import cache_folder
from pokermodel.base.errors import gathered_warnings
from pokermodel.experiments.pools import exit_with_parent
from pokermodel.experiments.processes.job import Job

_WRITING = os.O_WRONLY | os.O_RDWR
_STEPS = {"deal", "act", "observe", "update"}
_SECONDS_A_LOOK, _LOOKS_AT_ONE_STEP = 0.3, 10


def serve(pipe: Connection, parcel: Job | bytes, parent: int) -> NoReturn:
    try:
        gc.freeze()  # What a fork inherits is then neither copied nor finalised.
        exit_with_parent(parent)
        _give_up_at_any_trace()
        threading.Thread(target=_give_up_if_stuck, args=[threading.get_ident()], daemon=True).start()
        with gathered_warnings() as warned:
            job = pickle.loads(parcel) if isinstance(parcel, bytes) else parcel
            before = job.state()
            play = job.make_player()
            while before:
                results = [play(task) for task in pipe.recv()]
                if warned or job.state() != before:
                    break
                pipe.send(results)
    finally:
        _give_up()


def _give_up(*_: object, **__: object) -> NoReturn:
    os._exit(0)


def _give_up_if_stuck(player: int) -> NoReturn:
    """An endless loop is left to the caller too, so that Ctrl-C shows its line."""
    last, looks = None, 0
    while looks < _LOOKS_AT_ONE_STEP:
        time.sleep(_SECONDS_A_LOOK)
        step = _users_step(player)
        last, looks = step, looks + 1 if step and step is last else 0
    _give_up()


def _users_step(thread: int) -> FrameType | None:
    """The call of a user's strategy or rule that the thread is in."""
    steps = [
        frame
        for frame, _ in traceback.walk_stack(sys._current_frames()[thread])
        if frame.f_code.co_name in _STEPS and frame.f_back and _is_ours(frame.f_back) and not _is_ours(frame)
    ]
    return steps[0] if steps else None


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("pokermodel.")


class _Silence:
    write = _give_up

    def flush(self) -> None:
        pass


def _give_up_at_any_trace() -> None:
    cache = str(cache_folder())

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and details[2] & _WRITING and not isinstance(details[0], int):
            path = os.fsdecode(details[0])
            if not path.startswith(cache) and "__pycache__" not in path:
                _give_up()

    _inherited.extend((sys.stdout, sys.stderr))
    sys.stdout = sys.stderr = _Silence()
    warnings.showwarning = _give_up
    sys.addaudithook(audit)


_inherited: list[object] = []  # Streams write out what they hold when they are dropped.
