"""Read a stored file's body, in a parse worker."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from cardinal.store import links
from cardinal.store.links import EncodedBody
from cardinal.store.links_work import WaitingFile
from cardinal.syntax.links.facts import Body, SourceFile, checksum_of
from cardinal.workspace.screening import Skip, read_source


class BodyToRead(NamedTuple):
    root: str
    file: WaitingFile
    encoded_outline: bytes | None


def read_body(request: BodyToRead) -> tuple[int | None, EncodedBody]:
    """The checksum of a file's present text, and its encoded body."""
    from cardinal.linking.facts import body_facts
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    root, file, encoded_outline = request
    try:
        text = read_source(Path(root), file.path)
    except Skip:
        return -1, links.encode_body(Body())
    parsed, checksum = parse(file.path, text), checksum_of(text)
    stored = links.decode_outline(encoded_outline, checksum) if encoded_outline else None
    source = SourceFile(file.path, text, parsed, stored or outline(file.path, text, parsed))
    body = body_facts(file.family, source)
    encoded = links.encode_body(body)
    # A framework's terms form cycles that hold the body, and the collector is slow to free it.
    body.references.clear()
    return checksum, encoded
