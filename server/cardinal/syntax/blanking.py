"""Hide text from a grammar, so that what follows keeps its position."""

from __future__ import annotations

_TO_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(source: bytes) -> bytes:
    """Spaces in place of everything but line ends."""
    return source.translate(_TO_BLANKS)
