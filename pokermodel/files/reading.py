"""Reading users' text and TOML files, in any common encoding and with any line ends."""

import codecs
import re
import tomllib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What other encodings look like when read as Windows-1252: a word of accents alone, or a sign inside a word.
_GARBLED = re.compile(
    r"\b[À-ÖØ-öø-ÿ]{2,}\b|[¡-ÿ]{4}|[a-z][ŽŠŒŸ‚ƒ„†‡ˆ‰]|[A-Za-z][³¹¿¾¼£¥][a-z]|Ã[¡-¿]|[‚ƒ][^\0-\x7f]"
)
_TOML_TEXT = re.compile(r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?|#.*""")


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


def decode(data: bytes, place: str, *, check_names: bool = False) -> str:
    """The text of a file or upload in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends.

    Almost any bytes are valid Windows-1252. `check_names` refuses those that make no Western words.
    """
    limits.FILE_BYTES.check(len(data), place)
    for encoding in likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            if check_names and encoding == "cp1252" and (garbled := _GARBLED.search(text)):
                line = len(text[: garbled.end()].splitlines())
                raise InputError(
                    f"{place}, line {line}: the encoding is unknown, so names would be garbled, like "
                    f"{quote(garbled[0])}. Save the file as UTF-8 (in Excel, 'CSV UTF-8') or as .xlsx."
                )
            return re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    raise InputError(f"{place}: this is not a text file, or its encoding is unknown. Save it as UTF-8 text.")


def likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    even_zeros, odd_zeros = data[:400:2].count(0), data[1:400:2].count(0)
    if even_zeros != odd_zeros:
        return ["utf-16-be" if even_zeros > odd_zeros else "utf-16-le"]
    return ["utf-8", "cp1252"]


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
