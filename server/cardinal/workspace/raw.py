"""Read a file's bytes without screening or decoding them, for guesses that must be quick."""

from __future__ import annotations

import os

_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read_raw(file: str, count: int, start: int = 0) -> bytes:
    """Empty for what cannot be read as text, which the text stage will report."""
    try:
        descriptor = os.open(file, os.O_RDONLY | _FLAGS)
        try:
            if start:
                os.lseek(descriptor, start, os.SEEK_SET)
            data = os.read(descriptor, count)
        finally:
            os.close(descriptor)
    except OSError:
        return b""
    return b"" if b"\0" in data else data
