"""The documents that the client has open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from lsprotocol import types

from cardinal.engine import language_named, normalize
from cardinal.lazy import lazy
from cardinal.lsp import uris
from cardinal.lsp.positions import Lines


@dataclass(frozen=True, eq=False)
class Document:
    """One version. An edit makes a new object, so any thread may hold this one."""

    uri: str
    version: int
    # With LF line ends. `newline` is the one to use in edits.
    text: str
    newline: str
    encoding: str
    # The client's name for the language.
    language: str = ""

    @lazy
    def lines(self) -> Lines:
        return Lines(self.text, self.encoding)


class Documents:
    def __init__(self) -> None:
        # The position encoding that was agreed with the client.
        self.encoding = "utf-16"
        self._open: dict[str, Document] = {}

    def __iter__(self) -> Iterator[Document]:
        return iter(list(self._open.values()))

    def get(self, uri: str) -> Document | None:
        return self._open.get(uris.key_of(uri))

    def untitled(self) -> dict[str, Document]:
        """The documents that are no files yet, each under a name that ends as its language's do."""
        found = {}
        for document in self:
            if document.uri.startswith("untitled:") and document.text.strip():
                name = unquote(document.uri).removeprefix("untitled:").rpartition("/")[2]
                language = language_named(document.language.removesuffix("react"))
                ending = language.endings[0] if language and language.endings else ".txt"
                found[name if "." in name else name + ending] = document
        return found

    def open(self, uri: str, version: int, text: str, language: str = "") -> Document:
        newline = "\r\n" if "\r\n" in text else "\n"
        return self._keep(Document(uri, version, _clean(text), newline, self.encoding, language))

    def change(
        self, uri: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]
    ) -> Document | None:
        document = self.get(uri)
        for change in changes:
            if not isinstance(change, types.TextDocumentContentChangePartial):
                uri, language = (document.uri, document.language) if document else (uri, "")
                document = self.open(uri, version, change.text, language)
            elif document:
                ends = (change.range.start, change.range.end)
                start, end = sorted(map(document.lines.offset, ends))
                text = document.text[:start] + _clean(change.text) + document.text[end:]
                document = replace(document, version=version, text=text)
        return document and self._keep(document)

    def close(self, uri: str) -> Document | None:
        return self._open.pop(uris.key_of(uri), None)

    def _keep(self, document: Document) -> Document:
        self._open[uris.key_of(document.uri)] = document
        return document


def _clean(text: str) -> str:
    # JSON can carry half a surrogate pair, which cannot be encoded. U+FFFD takes the same room.
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    # The prefix keeps a leading byte-order mark, which counts in the client's columns.
    return normalize(f" {text}")[1:]
