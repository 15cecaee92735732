"""A deck together with the documents that it was read from, in the client's coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from lsprotocol import types

from cardinal.cards.deck import Deck
from cardinal.cards.explanations import explanation_uri
from cardinal.cards.findings import Finding
from cardinal.cards.model import Edit, Span
from cardinal.lsp.cards.client import is_vscode
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.positions import Lines
from cardinal.lsp.server import Server

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_MAX_RELATED = 50


@dataclass(frozen=True, slots=True)
class View:
    server: Server
    folder: Folder
    documents: Mapping[str, Document]
    # None while the configuration is refused. `findings` then says why.
    deck: Deck | None
    findings: Mapping[str, tuple[Finding, ...]]

    def uri(self, path: str) -> str:
        document = self.documents.get(path)
        return document.uri if document else self.folder.uri_of(path)

    def locate(self, path: str, position: types.Position) -> tuple[int, int]:
        line, column = self._lines(path).locate(position)
        return line, max(0, column - self._mark(path, line))

    def range(self, path: str, span: Span) -> types.Range:
        line, column, end_line, end_column = span
        column, end_column = (
            column + self._mark(path, line),
            end_column + self._mark(path, end_line),
        )
        return self._lines(path).range(line, column, end_line, end_column)

    def location(self, path: str, span: Span) -> types.Location:
        return types.Location(self.uri(path), self.range(path, span))

    def text_edits(self, path: str, edits: Iterable[Edit]) -> list[types.TextEdit]:
        if document := self.documents.get(path):
            newline = document.newline
        else:
            newline = "\r\n" if self.deck and self.deck.uses_crlf(path) else "\n"
        return [
            types.TextEdit(self.range(path, s), text.replace("\n", newline)) for s, text in edits
        ]

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.location(path, span), _relevance(finding))
            for path, span in finding.related[:_MAX_RELATED]
        ]
        page = explanation_uri(finding.code, by_line=is_vscode(self.server))
        return types.Diagnostic(
            self.range(finding.path, finding.span),
            finding.message,
            _SEVERITIES[finding.severity],
            finding.code,
            types.CodeDescription(page) if page else None,
            "cardinal",
            related_information=related or None,
        )

    def _lines(self, path: str) -> Lines:
        if document := self.documents.get(path):
            return document.lines
        if self.deck and (text := self.deck.text_of(path)):
            return _lines_of(text, self.server.documents.encoding)
        return self.server.lines(self.folder, path)

    def _mark(self, path: str, line: int) -> int:
        """A byte-order mark takes a column in the client, and none in a card."""
        document = self.documents.get(path)
        return int(line == 1 and document is not None and document.text.startswith("\ufeff"))


_lines_of = lru_cache(maxsize=16)(Lines)


def _relevance(finding: Finding) -> str:
    return "Depends on it." if finding.code == "CRD005" else "The ID is also here."
