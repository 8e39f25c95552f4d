"""The path prefix under which a proxy, such as a JupyterHub's, shows the dashboard."""

import re
from urllib.parse import quote as percent_encode

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote

ROOT_PATH_VARIABLE = "POKERMODEL_ROOT_PATH"  # Carries the flag to the app, which the server imports by name.
_SEGMENT = re.compile(r"(?!\.\.?$)([\w.~@+=,-]|%(?!7[BD])[0-9A-F]{2})+", re.IGNORECASE)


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
