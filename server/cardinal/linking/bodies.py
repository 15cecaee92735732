"""Read a stored file's body, in a parse worker."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import NamedTuple

from cardinal.store import links
from cardinal.store.links import EncodedBody
from cardinal.store.links_work import WaitingFile
from cardinal.syntax.links.facts import Body, SourceFile, Surface, checksum_of
from cardinal.workspace.screening import Skip, read_unscreened, screen


class BodyToRead(NamedTuple):
    root: str
    file: WaitingFile
    # As they were stored with the file's text.
    outline: bytes | None
    surface: bytes | None


def read_body(request: BodyToRead) -> tuple[int | None, EncodedBody]:
    """The checksum of a file's present text, and its encoded body."""
    from cardinal.linking.facts import body_facts
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    file = request.file
    try:
        text = read_unscreened(Path(request.root), file.path)
        # Screening leaves most files as they are, and need not be repeated for those.
        if checksum_of(text) != file.checksum:
            text = screen(file.path, text)
    except Skip:
        return -1, links.encode_body(Body())
    parsed, checksum = parse(file.path, text), checksum_of(text)
    if request.outline and (stored := links.decode_outline(request.outline, checksum)):
        source = SourceFile(file.path, text, parsed, stored, partial(_surface, request.surface))
    else:
        source = SourceFile(file.path, text, parsed, outline(file.path, text, parsed))
    body = body_facts(file.family, source)
    encoded = links.encode_body(body)
    # A framework's terms form cycles that hold the body, and the collector is slow to free it.
    body.references.clear()
    return checksum, encoded


def _surface(encoded: bytes | None) -> Surface:
    tables = links.decode_surface(encoded)
    return Surface([], tables.bindings, tables.exports, tables.traits)
