"""The lines of a hand history of any length, read a little at a time."""

import io
from collections.abc import Iterator

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.files.reading import decode, likely_encodings

_ZIP = b"PK\x03\x04"


def lines_of(file: io.BufferedReader, place: str) -> Iterator[str]:
    """Each line, with a plain line end. A byte order mark starts a line, as it does in joined files."""
    if (start := file.peek(400)).startswith(_ZIP):
        raise InputError(f"{place}: this is a zip archive. Unpack it, and open the files inside.")
    encoding, most = likely_encodings(start)[0], limits.HAND_TEXT.most
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    try:
        with io.TextIOWrapper(file, encoding, errors) as text:
            while line := text.readline(most + 1):
                if line.isascii() and "\0" not in line and "\x1a" not in line and len(line) <= most:
                    yield line
                else:
                    limits.HAND_TEXT.check(len(line), place)
                    if "\0" in line:
                        raise InputError(
                            f"{place}: this is not a text file, or is damaged: it has a zero byte."
                        )
                    plain = decode(line.encode(errors=errors), place)
                    yield from filter(None, plain.split("\ufeff"))
    except UnicodeError:
        raise InputError(f"{place}: the text is not all in one encoding. Save it as UTF-8 text.") from None
