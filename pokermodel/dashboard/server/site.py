"""Configuring Solara's server for a classroom: it makes no outside request, and serves only our files."""

import gc
import logging
import secrets
import threading
import time
from collections.abc import Callable

import solara.lab
import solara.server.starlette as solara_site
from solara.server import kernel_context, server, settings
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from pokermodel.base import limits
from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.server.files import FILES, FOLDER
from pokermodel.dashboard.server.messages import adjust_messaging
from pokermodel.dashboard.widgets.compiling import compile_everything

_TAB_LIFETIME = "30s"  # How long a tab that lost its connection may take to come back.
_SECONDS_UNTIL_FREED = 3
# Vue and Vega compile templates and expressions in the browser, which needs `unsafe-eval`.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' ws: wss:"
_tab_closed = threading.Event()


def take_over_server() -> None:
    """Called as the server starts, by `pokermodel serve` and `solara run server.py` alike."""
    settings.telemetry.mixpanel_enable = False
    settings.main.mode = "production"
    settings.kernel.cull_timeout = _TAB_LIFETIME
    solara_site.app.router.routes[:] = _routes()
    adjust_messaging()
    logging.getLogger("reacton").setLevel(logging.CRITICAL)  # It logs even the errors that a page handles.
    solara.lab.on_kernel_start(lambda: _tab_closed.set)
    gc.freeze()  # The imported libraries are never freed, so let garbage collection skip them.
    startup_tasks: list[Callable[[], object]] = [
        FILES["vega.js"].packed,
        compile_everything,
        _free_closed_tabs,
    ]
    with kernel_context.without_context():
        for task in startup_tasks:
            threading.Thread(target=task, daemon=True).start()


def _routes() -> list[BaseRoute]:
    """Solara's own routes would fetch missing files from the internet, and serve folders beside the app."""
    return [
        *(Route(f"/{page.path}", _page) for page in PAGES),
        *(Route(f"/static/{name}", file.respond) for name, file in FILES.items()),
        Route("/readyz", solara_site.readyz),
        Route("/jupyter/api/kernels/{id}", solara_site.kernels),
        WebSocketRoute("/jupyter/api/kernels/{kernel_id}/{name}", solara_site.kernel_connection),
        Route("/_solara/api/close/{kernel_id}", solara_site.close, methods=["POST"]),
    ]


def _page(request: Request) -> Response:
    if len(kernel_context.contexts) >= (most := limits.TABS.most):
        return PlainTextResponse(f"This server is full, with {most} tabs open. Try again soon.", 503)
    response = HTMLResponse(
        (FOLDER / "index.html").read_bytes(), headers={"Content-Security-Policy": _POLICY}
    )
    if server.COOKIE_KEY_SESSION_ID not in request.cookies:
        response.set_cookie(server.COOKIE_KEY_SESSION_ID, secrets.token_hex(16), httponly=True)
    return response


def _free_closed_tabs() -> None:
    """A tab's objects refer to each other, so they would wait for Python's next full collection."""
    while _tab_closed.wait():
        time.sleep(_SECONDS_UNTIL_FREED)
        _tab_closed.clear()
        gc.collect()
