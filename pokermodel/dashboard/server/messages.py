"""Patches to Solara's messaging, for safety and so that one server can keep up with a class of thirty.

They depend on internals of Solara and ipyvue, which is one reason why pyproject.toml pins their versions.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from types import SimpleNamespace
from typing import Any

import ipyvue
from ipyvue.VueTemplateWidget import Events
from solara.server import patch
from solara.server.starlette import WebsocketWrapper

from pokermodel.dashboard.widgets import explain_error, notify

_NO_EVENTS = SimpleNamespace(trigger=lambda *_: None, register=lambda *_: None)


def adjust_messaging() -> None:
    Events._handle_event = _handle_event
    # Solara makes a mock of IPython's events for every message, which takes longer than a frame of the model.
    patch.mock = SimpleNamespace(MagicMock=lambda: _NO_EVENTS)  # type: ignore[assignment]
    WebsocketWrapper.send_text = lambda self, data: _post(self, self._send_text_exc, data)  # type: ignore[method-assign]
    WebsocketWrapper.send_bytes = lambda self, data: _post(self, self._send_bytes_exc, data)  # type: ignore[method-assign]
    sys.setswitchinterval(0.001)  # A job in plain Python must not hold up the other tabs' messages.


def _handle_event(
    widget: ipyvue.VueTemplate, _: object, content: dict[str, Any], buffers: list[bytes]
) -> None:
    """Accept events only: ipyvue would also let a browser name any Python class to be imported and called."""
    if handler := getattr(widget, f"vue_{content.get('event')}", None):
        try:
            handler(content.get("data"), *([buffers] if buffers else []))
        except Exception as error:
            notify(explain_error(error), error=True)


def _post(socket: WebsocketWrapper, send: Callable[[Any], Awaitable[None]], data: str | bytes) -> None:
    """Send in order, without waiting. Frames and charts wait for the browser, so no backlog builds up."""

    async def in_turn() -> None:
        async with vars(socket).setdefault("sending", asyncio.Lock()):
            await send(data)

    asyncio.run_coroutine_threadsafe(in_turn(), socket.event_loop)
