"""The app that Solara loads, for `pokermodel serve` and `solara run server.py` alike.

Importing it sets the server up for a classroom: it makes no outside request, and serves only our files.
"""

import gc
import os
import secrets
import threading
import warnings
from functools import partial
from urllib.parse import unquote

import solara
import solara.server.starlette as solara_site
from solara.server import kernel_context, server
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute

from pokermodel.base import limits
from pokermodel.base.errors import InputWarning
from pokermodel.dashboard.frame import Frame
from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.server.files import FILES, FOLDER
from pokermodel.dashboard.server.patches import patch_solara
from pokermodel.dashboard.server.room_routes import RoomRoutes
from pokermodel.dashboard.server.serving import ROOT_PATH_VARIABLE, clean_root_path
from pokermodel.dashboard.widgets.jobs import compile_everything

# Vue and Vega compile templates and expressions in the browser, which needs `unsafe-eval`.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' ws: wss:"
_PHONE_POLICY = "default-src 'self'"


def _routes(root: str) -> list[BaseRoute]:
    """Solara's own routes would fetch missing files from the internet, and serve folders beside the app."""
    index = partial(_page, root)
    routes: list[BaseRoute] = [
        *(Route(f"/{page.path}", index) for page in PAGES),
        *(Route(f"/{page.path}/", partial(_drop_slash, page.path)) for page in PAGES if page.path),
        Route("/join", partial(_html, "phone/phone.html", root, policy=_PHONE_POLICY)),
        Route("/join/", partial(_drop_slash, "join")),
        *RoomRoutes(root).routes(),
        *(Route(f"/static/{name}", file.respond) for name, file in FILES.items()),
        Route("/readyz", solara_site.readyz),
        Route("/jupyter/api/kernels/{id}", solara_site.kernels),
        WebSocketRoute("/jupyter/api/kernels/{kernel_id}/{name}", solara_site.kernel_connection),
        Route("/_solara/api/close/{kernel_id}", solara_site.close, methods=["POST"]),
    ]
    missing = Route("/{path:path}", partial(_missing_page, root))
    if not root:
        return [*routes, missing]
    # Some proxies strip the prefix from a request and some leave it, so both forms are answered.
    return [*routes, Route(unquote(root), index), Mount(unquote(root), routes=[*routes, missing]), missing]


def _page(root: str, request: Request) -> Response:
    if len(kernel_context.contexts) >= (most := limits.TABS.most):
        return PlainTextResponse(f"This server is full, with {most} tabs open. Try again soon.", 503)
    response = _html("index.html", root, request)
    if server.COOKIE_KEY_SESSION_ID not in request.cookies:
        response.set_cookie(server.COOKIE_KEY_SESSION_ID, secrets.token_hex(16), httponly=True)
    return response


def _missing_page(root: str, request: Request) -> Response:
    if "text/html" in request.headers.get("accept", ""):
        return _html("missing.html", root, request, 404)
    return PlainTextResponse("Not Found", 404)


def _html(name: str, root: str, request: Request, status: int = 200, policy: str = _POLICY) -> Response:
    root = root or clean_root_path(request.scope["root_path"])  # From `solara run --root-path`.
    html = (FOLDER / name).read_text(encoding="utf-8").replace("$root", root)
    return HTMLResponse(html, status, headers={"Content-Security-Policy": policy})


def _drop_slash(path: str, request: Request) -> Response:
    return RedirectResponse(f"../{path}?{request.url.query}".removesuffix("?"))


@solara.component
def _NoLayout(children: list[solara.Element]) -> solara.Element:
    return children[0]


patch_solara(_routes(clean_root_path(os.environ.get(ROOT_PATH_VARIABLE, ""))))
gc.freeze()  # The imported libraries are never freed, so let garbage collection skip them.
with kernel_context.without_context():
    for task in (FILES["vega.js"].packed, compile_everything):
        threading.Thread(target=task, daemon=True).start()
warnings.simplefilter("ignore", InputWarning)  # What visitors set is no news for the server's log.

routes = [
    solara.Route(
        page.path or "/", component=Frame, layout=None if page.path else _NoLayout, label=page.tab_title
    )
    for page in PAGES
]
