"""Plain tuples, lists and dicts as the blobs of the graph's tables."""

from __future__ import annotations

import marshal
import zlib
from typing import Any

# Marshal is the fastest codec for plain tuples. This version is the same in every Python 3.
_MARSHAL_VERSION = 4


def encode(value: Any, compress: bool = True) -> bytes:
    data = marshal.dumps(value, _MARSHAL_VERSION)
    # Setting up the compressor costs more than tiny values would save, and a small window less.
    window = 15 if len(data) > 4096 else 12
    return b"z" + zlib.compress(data, 1, window) if compress and len(data) > 256 else b"m" + data


def decode(data: bytes) -> Any:
    return marshal.loads(zlib.decompress(data[1:]) if data[:1] == b"z" else data[1:])
