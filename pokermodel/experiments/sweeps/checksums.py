"""A Parquet file that carries its own SHA-256, in metadata that other readers pass over."""

import hashlib
import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

_LABEL = b"pokermodel-sha256:"
_BLANK = b"0" * 64  # Stands in the checksum's place while the file is hashed.


def checked_parquet(frame: pd.DataFrame) -> bytes:
    table, file = pa.Table.from_pandas(frame, preserve_index=False), io.BytesIO()
    metadata = {**table.schema.metadata, b"checksum": _LABEL + _BLANK}
    pq.write_table(table.replace_schema_metadata(metadata), file, compression="zstd")
    before, _, after = file.getvalue().rpartition(_LABEL + _BLANK)
    return before + _LABEL + _checksum(before, after) + after


def has_checksum(data: bytes) -> bool:
    return _LABEL in data


def is_intact(data: bytes) -> bool:
    before, _, rest = data.rpartition(_LABEL)
    return rest[: len(_BLANK)] == _checksum(before, rest[len(_BLANK) :])


def _checksum(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + _LABEL + _BLANK + after).hexdigest().encode()
