"""A parse worker's part of the text stage: from a path to the rows that are stored for it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from cardinal.analysis.source import FileText, analyse, analyse_as_text
from cardinal.store.file_rows import FileRows, rows_of
from cardinal.workspace.identity import digest_of
from cardinal.workspace.roles import Role
from cardinal.workspace.screening import Skip, read_source


class FileToRead(NamedTuple):
    root: str
    path: str
    # The role that the workspace's settings give it, if they do.
    role: Role | None


# The digest of the file's text with its rows, or the reason to skip it.
Reading = tuple[str, FileRows] | str


def load_readers() -> None:
    """Import what every language needs."""
    analyse(FileText("empty.txt", ""))


def read_file(file: FileToRead, parses: bool = True) -> Reading:
    """Unless it `parses`, this is safe in any process."""
    try:
        source = FileText(file.path, read_source(Path(file.root), file.path), file.role)
    except Skip as skip:
        return str(skip)
    analysis = analyse(source) if parses else analyse_as_text(source).analysis
    return digest_of(source.text), rows_of(analysis)
