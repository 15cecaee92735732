# llmnav/1 module
# id=cards.format
# role=Rewrite cards in canonical form in place.
# invariant=No byte outside a card changes.
# invariant=A card that would lose a line is left alone.
# effect=fs.read|fs.write
# rel=workflow>cards.load
# stability=contract
# /llmnav
"""Rewrite cards in canonical form, and no other byte."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardinal.cards.canonical import canonical_text, refusals
from cardinal.cards.deck import CardFile
from cardinal.cards.findings import Finding
from cardinal.cards.loader import load_deck
from cardinal.cards.model import FILE_START, Card
from cardinal.cards.sources import is_within, requested_paths, stored_text, write_file
from cardinal.errors import CardinalError
from cardinal.workspace.text import Encoding, detect_encoding


@dataclass(frozen=True, slots=True)
class Formatting:
    # The files that were rewritten, or would be.
    changed: tuple[str, ...]
    # What kept a card or a file from being formatted.
    refusals: tuple[Finding, ...]


def format_files(root: Path, paths: Sequence[str] = (), *, write: bool = True) -> Formatting:
    """Format the cards on disk, or those below `paths`."""
    wanted = requested_paths(root, paths)
    changed, refused = [], []
    for path, file in load_deck(root, wanted).files.items():
        if wanted and not any(is_within(path, top) for top in wanted):
            continue
        untidy = []
        for card in file.cards:
            reasons = refusals(card)
            for span, reason in reasons:
                message = f"This card was left as it is, because {reason}."
                refused.append(Finding(path, "LNV010", message, span))
            if not reasons and canonical_text(card, card.newline) != card.text:
                untidy.append(card)
        try:
            if file.refusal:
                raise CardinalError(file.refusal)
            if untidy:
                data = _rewritten(root, file, untidy)
                if write:
                    write_file(root, path, data)
                changed.append(path)
        except CardinalError as error:
            refused.append(Finding(path, "LNV010", str(error), FILE_START))
    return Formatting(tuple(changed), tuple(refused))


def _rewritten(root: Path, file: CardFile, cards: Sequence[Card]) -> bytes:
    try:
        data = (root / file.path).read_bytes()
    except OSError as error:
        raise CardinalError(f"{file.path} cannot be read: {error.strerror}.") from error
    if stored_text(data) != file.text:
        raise CardinalError("The file changed while it was being formatted. Run format again.")
    return splice(data, file.text, cards)


def splice(data: bytes, text: str, cards: Sequence[Card]) -> bytes:
    """`data`, which decodes to `text`, with each of `cards` in canonical form.

    Decoding can be lossy, so the bytes between cards are copied and never encoded again.
    """
    encoding = detect_encoding(data) or Encoding()
    parts, position = [], 0
    for card in cards:
        try:
            old = card.text.encode(encoding.codec)
            new = canonical_text(card, card.newline).encode(encoding.codec)
        except UnicodeError:
            old = new = b""
        # In a file of mixed encodings, half of a letter can pass for a space and be trimmed.
        if not encoding.codec.startswith("utf") and _high_bytes(old) != _high_bytes(new):
            old = b""
        start = _find(data, old, position, text[: card.offset], encoding) if old else -1
        if start < 0:
            raise CardinalError(
                f"The card on line {card.start_line} has bytes that are not valid"
                f" {encoding.codec}, so the file was left as it is. Correct them first."
            )
        parts += [data[position:start], new]
        position = start + len(old)
    return b"".join([*parts, data[position:]])


def _high_bytes(data: bytes) -> int:
    return sum(byte > 0x7F for byte in data)


def _find(data: bytes, old: bytes, position: int, before: str, encoding: Encoding) -> int:
    """Where `old` follows the text `before`. The same bytes may also stand in a string."""
    while (position := data.find(old, position)) >= 0:
        if data[len(encoding.mark) : position].decode(encoding.codec, "replace") == before:
            break
        position += 1
    return position
