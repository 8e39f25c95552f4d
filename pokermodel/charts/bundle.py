"""The Vega scripts that draw a chart in a browser, so that no page needs a network."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version

import vl_convert

from pokermodel._compile import cache_folder
from pokermodel.base.errors import InputError
from pokermodel.files.writing import write_file


@cache
def vega_bundle() -> str:
    """A script that sets `window.vegaEmbed`. It takes seconds to make, so it is kept on disk."""
    path = cache_folder() / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text(encoding="utf-8")
    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, script)
    return script
