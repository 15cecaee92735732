"""A parse worker's part of the text and gist stages: from a path to what is stored for it."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

from cardinal.analysis.source import FileText, analyse, analyse_as_text, gists_in
from cardinal.store import links
from cardinal.store.file_rows import FileRows, rows_of
from cardinal.store.gist_queue import QueuedFile
from cardinal.store.records import Gist
from cardinal.syntax.links.facts import checksum_of
from cardinal.workspace.identity import digest_of
from cardinal.workspace.roles import Role
from cardinal.workspace.screening import Skip, read_source, read_unscreened, screen


class FileToRead(NamedTuple):
    root: str
    path: str
    # The role that the workspace's settings give it, if they do.
    role: Role | None
    with_gists: bool = True


class GistsToMake(NamedTuple):
    root: str
    file: QueuedFile
    # As it was stored with the file's text, unless its body has been read since.
    outline: bytes | None


# The digest of the file's text with its rows, or the reason to skip it.
Reading = tuple[str, FileRows] | str
# Making a `Path` costs as much as reading a small file.
_path_of = cache(Path)


def load_readers() -> None:
    """Import what every language needs."""
    analyse(FileText("empty.txt", ""))


def read_file(file: FileToRead, parses: bool = True) -> Reading:
    """Unless it `parses`, this is safe in any process."""
    try:
        source = FileText(file.path, read_source(_path_of(file.root), file.path), file.role)
    except Skip as skip:
        return str(skip)
    analysis = analyse(source, file.with_gists) if parses else analyse_as_text(source).analysis
    return digest_of(source.text), rows_of(analysis)


def make_gists(request: GistsToMake) -> tuple[Gist, ...] | None:
    """None if the file no longer has the text that was stored."""
    file = request.file
    try:
        text = read_unscreened(_path_of(request.root), file.path)
        # Screening leaves most files as they are, and need not be repeated for those.
        if digest_of(text) != file.digest:
            text = screen(file.path, text)
            if digest_of(text) != file.digest:
                return None
    except Skip:
        return None
    source = FileText(file.path, text, file.role)
    if not file.is_parsed:
        return analyse_as_text(source).analysis.gists
    outline = request.outline and links.decode_outline(request.outline, checksum_of(text))
    return gists_in(source, outline or None)
