"""Starting the dashboard's server, and printing the addresses at which it can be reached.

This module must not import Solara, which reads its settings as it is imported.
"""

import errno
import ipaddress
import os
import re
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from importlib.resources.abc import Traversable
from urllib.parse import quote as percent_encode

import psutil
import uvicorn

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote

ROOT_PATH_VARIABLE = "POKERMODEL_ROOT_PATH"  # Carries the flag to the app, which the server imports by name.
_SEGMENT = re.compile(r"(?!\.\.?$)([\w.~@+=,-]|%(?!7[BD])[0-9A-F]{2})+", re.IGNORECASE)
SHARED_VARIABLE = "POKERMODEL_SHARED_ADDRESSES"  # Tells a room where phones can reach the server.


def clean_root_path(text: str) -> str:
    """The prefix as a browser sends it, with a slash before it and none after.

    >>> clean_root_path("user/zoë/proxy/8765/")
    '/user/zo%C3%AB/proxy/8765'
    """
    limits.ROOT_PATH_LENGTH.check(len(text), "--root-path")
    segments = [segment for segment in text.split("/") if segment]
    if not all(map(_SEGMENT.fullmatch, segments)):
        raise InputError(f"--root-path {quote(text)} is not a path such as /user/NAME/proxy/8765.")
    return "".join(f"/{percent_encode(segment, safe='%@+=,')}" for segment in segments)


def serve(
    host: str, port: int, *, root_path: str = "", open_browser: bool, say: Callable[[str], None]
) -> None:
    """Serve the dashboard until Ctrl-C. Port 0 takes any free one."""
    root = clean_root_path(root_path)
    vendored("widgets.js")  # Fail now, in one line, and not as the server starts.
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        bound = addresses(*listener.getsockname()[:2])
        own, *shared = (f"{address}{root}/" if root else address for address in bound)
        say(f"The dashboard is at {own} (Ctrl-C stops it).")
        for address in shared:
            say(f"A class on this network can join at {address}")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()
        os.environ[ROOT_PATH_VARIABLE], os.environ[SHARED_VARIABLE] = root, " ".join(shared)
        os.environ["SOLARA_APP"] = "pokermodel.dashboard.server.entry"
        os.environ["SOLARA_TELEMETRY_MIXPANEL_ENABLE"] = "False"
        os.environ["SOLARA_ASSETS_PROXY"] = "False"  # Or Solara makes a folder for its downloads.
        config = uvicorn.Config(
            "solara.server.starlette:app",
            loop="asyncio",
            log_level="error",
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Ends as Ctrl-C does, which saves rooms.
        uvicorn.Server(config).run([listener])


def vendored(name: str) -> Traversable:
    """A script that the build put into our wheel. `hatch_build.py` lists them."""
    try:
        return resources.files("pokermodel_vendor") / name
    except ModuleNotFoundError:
        raise InputError(
            "The dashboard's scripts are missing. Install pokermodel again: `pip install -e .` in a clone."
        ) from None


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("--host is empty. Use 0.0.0.0 to let other computers join.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        causes = {
            errno.EADDRINUSE: f"Port {port} is in use. `pokermodel serve --port 0` takes any free one.",
            errno.EACCES: f"Port {port} needs special rights. Choose one above 1023 with --port.",
        }
        other = f"--host {quote(host)} is not an address of this computer. Use 0.0.0.0 to let others join."
        raise InputError(causes.get(getattr(error, "errno", 0), other)) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or small frames wait 40 ms each.
    return listener


def addresses(bound: str, port: int) -> list[str]:
    """The address to open on this computer, then any that other computers can use."""
    address = ipaddress.ip_address(bound)
    if address.is_unspecified:
        hosts = ["127.0.0.1" if address.version == 4 else "::1", *_network_addresses(address.version)]
    else:
        hosts = [bound] if address.is_loopback else [bound, bound]
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def _network_addresses(version: int) -> list[str]:
    family = socket.AF_INET if version == 4 else socket.AF_INET6
    found = (
        entry for entries in psutil.net_if_addrs().values() for entry in entries if entry.family == family
    )
    own = (ipaddress.ip_address(entry.address) for entry in found)
    return [str(ip) for ip in own if not (ip.is_loopback or ip.is_link_local)] or [socket.gethostname()]
