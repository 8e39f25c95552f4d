"""A worker's side: it plays tasks, and exits at once when one would leave a trace. `crew` says why."""

import gc
import os
import pickle
import sys
import warnings
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from pokermodel._compile import cache_folder
from pokermodel.base.errors import gathered_warnings
from pokermodel.experiments.processes.job import Job
from pokermodel.experiments.processes.lifetime import exit_with_parent

_WRITING = os.O_WRONLY | os.O_RDWR


def serve(pipe: Connection, parcel: Job | bytes, parent: int) -> NoReturn:
    try:
        gc.freeze()  # What a fork inherits is then neither copied nor finalised.
        exit_with_parent(parent)
        _give_up_at_any_trace()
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
