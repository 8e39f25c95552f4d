"""Compiling the model and the strategies when the server starts, and what to say meanwhile."""

import threading

import solara

from pokermodel.population.start import warm_up

PLAYABLE, _complete = threading.Event(), threading.Event()


def compile_everything() -> None:
    try:
        for _ in warm_up():
            PLAYABLE.set()
    finally:
        PLAYABLE.set()
        _complete.set()


def _message() -> str:
    if not PLAYABLE.is_set():
        return "Compiling, on the first start only…"
    if not _complete.is_set():
        return "Ready. Compiling more strategies…"
    return ""


def use_compiling_status() -> str:
    message, set_message = solara.use_state(_message())

    def follow(closed: threading.Event) -> None:
        while not (_complete.wait(0.25) or closed.is_set()):
            set_message(_message())
        set_message(_message())

    solara.use_thread(follow, [], intrusive_cancel=False)
    return message
