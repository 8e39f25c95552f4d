"""Solara's server, made safe to open to a class: no outside request, no traceback, no file but our own."""

import logging
import secrets
import threading
from collections.abc import Callable
from functools import cache
from json import dumps
from pathlib import Path
from typing import Any

import solara.server.settings as settings
import solara.server.starlette as solara_site
from solara.server import kernel_context, server
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from pokermodel import _limits
from pokermodel.charts._bundle import vega_bundle
from pokermodel.charts._theme import theme
from pokermodel.dashboard._compiling import compile_everything
from pokermodel.dashboard._messages import adjust_messaging
from pokermodel.dashboard._pages import PAGES

_STATIC = Path(__file__).parent / "static"
_TAB_LIFETIME = "30s"  # How long a tab that lost its connection may take to come back.
# Vue and Vega compile templates and expressions in the browser, which needs `unsafe-eval`.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' ws: wss:"
_bundle_lock = threading.Lock()


def take_over_server() -> None:
    """Called as the server starts, by `pokermodel serve` and `solara run server.py` alike."""
    settings.telemetry.mixpanel_enable = False
    settings.main.mode = "production"
    settings.kernel.cull_timeout = _TAB_LIFETIME
    solara_site.app.router.routes[:] = _routes()
    adjust_messaging()
    logging.getLogger("reacton").setLevel(logging.CRITICAL)  # It logs even the errors that a page handles.
    with kernel_context.without_context():
        for preparation in (_vega, compile_everything):
            threading.Thread(target=preparation, daemon=True).start()


def _routes() -> list[Any]:
    """Solara's own routes would fetch missing files from the internet, and serve folders beside the app."""
    extensions = [
        Mount(f"/jupyter/nbextensions/{name}", StaticFiles(directory=_extension(name), follow_symlink=True))
        for name in ("jupyter-vue", "jupyter-vuetify")
    ]
    return [
        *(Route(f"/{page.path}", _page) for page in PAGES),
        Route("/readyz", solara_site.readyz),
        Route("/jupyter/api/kernels/{id}", solara_site.kernels),
        WebSocketRoute("/jupyter/api/kernels/{kernel_id}/{name}", solara_site.kernel_connection),
        Route("/_solara/api/close/{kernel_id}", solara_site.close, methods=["POST"]),
        Route("/static/solara.js", lambda _: FileResponse(server.solara_static / "main-vuetify.js")),
        Route("/static/vega.js", _text(_vega, "text/javascript")),
        Route("/static/all.js", _text(_scripts, "text/javascript")),
        Route("/static/all.css", _text(lambda: _joined("*.css"), "text/css")),
        Route("/static/icon.svg", lambda _: FileResponse(_STATIC / "icon.svg")),
        Mount("/_solara/cdn", StaticFiles(directory=settings.assets.proxy_cache_dir, follow_symlink=True)),
        *extensions,
    ]


def _extension(name: str) -> Path:
    folders = [Path(settings.prefix, "share/jupyter/nbextensions"), *server.nbextensions_directories]
    return next(folder / name for folder in folders if (folder / name).is_dir())


def _page(request: Request) -> Response:
    if len(kernel_context.contexts) >= _limits.TABS.most:
        return PlainTextResponse(
            f"This server is full, with {_limits.TABS.most} tabs open. Try again soon.", 503
        )
    response = HTMLResponse(
        (_STATIC / "index.html").read_bytes(), headers={"Content-Security-Policy": _POLICY}
    )
    if server.COOKIE_KEY_SESSION_ID not in request.cookies:
        response.set_cookie(server.COOKIE_KEY_SESSION_ID, secrets.token_hex(16), httponly=True)
    return response


def _text(content: Callable[[], str], media_type: str) -> Callable[[Request], Response]:
    return lambda _: Response(content(), media_type=media_type)


def _vega() -> str:
    with _bundle_lock:
        return vega_bundle()


def _scripts() -> str:
    themes = {"light": theme(), "dark": theme(dark=True)}
    return f"const pm = {{ chartThemes: {dumps(themes)} }};\n{_joined('*.js')}"


@cache
def _joined(pattern: str) -> str:
    """Every such file in static/, so that a page adds its styles or scripts by adding a file."""
    paths = sorted(_STATIC.glob(pattern), key=lambda path: (not path.name.startswith("base"), path.name))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
