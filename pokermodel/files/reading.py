"""Reading users' text and TOML files, as Windows, macOS and Linux save them."""

import json
import logging
import re
import tomllib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError

_TOML_TEXT = re.compile(r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?|#.*""")


logging.getLogger("bs4").addHandler(logging.NullHandler())  # It would warn of an empty file.


def read_bytes(path: str | PathLike[str]) -> bytes:
    """A file's content, if it is within the size limit."""
    try:
        limits.FILE_BYTES.check(Path(path).stat().st_size, str(path))
        with Path(path).open("rb") as file:
            data = file.read(limits.FILE_BYTES.most + 1)  # A pipe has no size to check first.
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    limits.FILE_BYTES.check(len(data), str(path))
    return data


def read_text(path: str | PathLike[str]) -> str:
    """A file's text, with plain line ends."""
    return decode(read_bytes(path), str(path))


def decode(data: bytes, place: str) -> str:
    """The text of a file or upload in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    from bs4 import UnicodeDammit

    limits.FILE_BYTES.check(len(data), place)
    # The first that fits is taken. Latin-1 fits any bytes, and so keeps the library from guessing.
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    text = found.unicode_markup or ""
    if found.original_encoding == "latin-1" or "\0" in text:
        raise InputError(
            f"{place}: this is not a text file, or its encoding is unknown. Save it as UTF-8 text."
        )
    return re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def parse_toml(text: str, place: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """TOML as a dict. A syntax error is named with its line."""
    depth, bare = 0, _TOML_TEXT.sub("", text)
    for dotted_key in re.finditer(r"\.[\w \t.-]*", bare):
        limits.NESTING.check(dotted_key[0].count("."), place)
    for bracket in re.finditer(r"[\[\]{}]", bare):
        depth += 1 if bracket[0] in "[{" else -1
        limits.NESTING.check(depth, place)
    try:
        return tomllib.loads(text.replace("\u00a0", " "), parse_float=parse_float)
    except (ValueError, ArithmeticError, RecursionError) as error:
        advice = " Use straight quotes, not curly ones." if re.search("[“”‘’]", text) else ""
        if number := re.search(r"(?m)= *+(?=.{,40}$)(\d+(?:[,' ]\d+|\.\d{3}\.\d{3})+) *$", bare):
            advice += f" Write {number[1]} with no thousands separator, and a point for decimals."
        raise InputError(f"{place}: not valid TOML: {error}.{advice}") from None
