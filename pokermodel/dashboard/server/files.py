"""The static files that the server serves. No other file on the disk can be requested."""

import gzip
import hashlib
import json
import threading
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from jupyter_core.paths import jupyter_path
from solara.server import server
from starlette.requests import Request
from starlette.responses import Response

from pokermodel.base.errors import InputError
from pokermodel.cards.cards import CLASS_NAMES, CLASS_SIZES
from pokermodel.cards.preflop import RANKED_CLASSES
from pokermodel.charts.saving import vega_bundle
from pokermodel.charts.theme import theme
from pokermodel.dashboard.server.serving import vendored

FOLDER = Path(__file__).parent
_KINDS = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def extension(package: str, name: str) -> Path:
    """A widget library's script. Jupyter's own folders come last, since they may hold another version."""
    script = f"nbextensions/{name}/nodeps.js"
    recorded = [Path(file.locate()) for file in metadata.files(package) or [] if str(file).endswith(script)]
    for path in [*recorded, *map(Path, jupyter_path(script))]:
        if path.is_file():
            return path
    raise InputError(f"The dashboard's script {script} is missing. Install {package} again.")


class File:
    """A static file. It is built and compressed only once, since a whole class may ask for it together."""

    def __init__(self, read: Callable[[], bytes]) -> None:
        self._read = read
        self._lock = threading.Lock()
        self._packed = b""

    def packed(self) -> bytes:
        with self._lock:
            self._packed = self._packed or gzip.compress(self._read(), compresslevel=6, mtime=0)
            return self._packed

    def respond(self, request: Request) -> Response:
        packed = self.packed()
        headers = {"ETag": f'W/"{hashlib.sha256(packed).hexdigest()[:16]}"', "Cache-Control": "no-cache"}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        kind = _KINDS[Path(request.url.path).suffix]
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return Response(packed, headers={**headers, "Content-Encoding": "gzip"}, media_type=kind)
        return Response(gzip.decompress(packed), headers=headers, media_type=kind)


def _joined(*patterns: str, **pm: object) -> File:
    """The dashboard's files that match, so a new one needs no registering. A script starts with its `pm`."""
    paths = [path for pattern in patterns for path in sorted(FOLDER.parent.glob(pattern))]
    start = [f"const pm = {json.dumps(pm)};".encode()] * bool(pm)
    return File(lambda: b"\n".join([*start, *(path.read_bytes() for path in paths)]))


def _solara_script() -> bytes:
    """Older releases hang up at `beforeunload`, which also comes when the page stays, as for a download."""
    script = (server.solara_static / "main-vuetify.js").read_bytes()
    return script.replace(b"addEventListener('beforeunload'", b"addEventListener('pagehide'")


_CLASSES = {"names": list(CLASS_NAMES), "sizes": CLASS_SIZES.tolist(), "ranked": RANKED_CLASSES.tolist()}
_PHONE_SCRIPTS = (f"server/phone/{name}.js" for name in ("elements", "builder", "reports", "phone"))
_THEMES = {"light": theme(), "dark": theme(dark=True)}
FILES = {
    "all.css": _joined("widgets/*.css", "pages/*/*.css"),
    "all.js": _joined("widgets/*.js", "pages/*/*.js", chartThemes=_THEMES),
    "phone.css": _joined("widgets/base*.css", "widgets/range_grid.css", "*/room/paints.css", "*/phone/*.css"),
    "phone.js": _joined("widgets/strokes.js", "pages/room/client.js", *_PHONE_SCRIPTS, classes=_CLASSES),
    "icon.svg": File((FOLDER / "icon.svg").read_bytes),
    "widgets.js": File(vendored("widgets.js").read_bytes),
    "require.js": File(vendored("require.js").read_bytes),
    "solara.js": File(_solara_script),
    "jupyter-vue.js": File(extension("ipyvue", "jupyter-vue").read_bytes),
    "jupyter-vuetify.js": File(extension("ipyvuetify", "jupyter-vuetify").read_bytes),
    "vega.js": File(lambda: vega_bundle().encode()),
}
