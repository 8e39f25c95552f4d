"""Everything that we replace inside Solara and ipyvue. Check this file first when either has a new release.

The patches make the server safe to share, quick enough for a class of thirty, and usable under a path prefix.
"""

import asyncio
import logging
import math
import sys
import time
from collections.abc import Awaitable, Callable
from types import SimpleNamespace
from typing import Any

import ipyvue
from ipyvue.VueTemplateWidget import Events
from solara.server import kernel_context, patch, server, settings
from solara.server.starlette import WebsocketWrapper, app
from solara.widgets import Navigator
from starlette.routing import BaseRoute

from pokermodel._compile import Stopped, stop_when
from pokermodel.dashboard.widgets import explain_error, notify

_TAB_LIFETIME = "30s"  # How long a tab that lost its connection may take to come back.
# For a closed tab's last frame. After a reload its run goes on, if it was not cut short.
_SECONDS_TO_FINISH = 0.5
_page_close = kernel_context.VirtualKernelContext.page_close
_process_messages = server.process_kernel_messages
_NO_EVENTS = SimpleNamespace(trigger=lambda *_: None, register=lambda *_: None)


def patch_solara(routes: list[BaseRoute]) -> None:
    """Make Solara's server answer these routes and no others."""
    settings.telemetry.mixpanel_enable = False
    settings.main.mode = "production"
    settings.kernel.cull_timeout = _TAB_LIFETIME
    app.router.routes[:] = routes
    app.router.redirect_slashes = False  # Its redirects name our own address, and not the proxy's.
    Navigator.template_file = (__file__, "navigator.vue")  # type: ignore[assignment]
    logging.getLogger("reacton").setLevel(logging.CRITICAL)  # It logs even the errors that a page handles.
    Events._handle_event = _handle_event
    kernel_context.VirtualKernelContext.page_close = _close_page  # type: ignore[method-assign,assignment]
    server.process_kernel_messages = _process_until_closed  # type: ignore[assignment]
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


def _close_page(context: kernel_context.VirtualKernelContext, page: str) -> Any:
    """Solara closes a page only once its last message is answered, so first tell that work to stop."""
    vars(context)["stop_at"] = time.monotonic() + _SECONDS_TO_FINISH
    try:
        return _page_close(context, page)
    finally:
        vars(context).pop("stop_at", None)


def _process_until_closed(kernel: Any, message: dict[str, Any]) -> bool:
    state = vars(kernel_context.get_current_context())
    try:
        with stop_when(lambda: time.monotonic() > state.get("stop_at", math.inf)):
            return _process_messages(kernel, message)
    except Stopped:
        return True


def _post(socket: WebsocketWrapper, send: Callable[[Any], Awaitable[None]], data: str | bytes) -> None:
    """Send in order, without waiting. Frames and charts wait for the browser, so no backlog builds up."""

    async def in_turn() -> None:
        async with vars(socket).setdefault("sending", asyncio.Lock()):
            await send(data)

    asyncio.run_coroutine_threadsafe(in_turn(), socket.event_loop)
