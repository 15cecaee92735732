"""A folder's cards with the documents that they were read from, in the client's coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from lsprotocol import types

from cardinal.engine import CardSnapshot, Edit, Finding, Span, explanation_uri
from cardinal.lsp.cards.client import can_create_files, is_vscode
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
_RELEVANCE = {"CRD005": "Depends on it.", "CRD007": "The card."}


@dataclass(frozen=True, slots=True)
class FolderCards:
    server: Server
    folder: Folder
    documents: Mapping[str, Document]
    cards: CardSnapshot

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
            newline = "\r\n" if self.cards.uses_crlf(path) else "\n"
        return [
            types.TextEdit(self.range(path, s), text.replace("\n", newline)) for s, text in edits
        ]

    def workspace_edit(self, edits: Mapping[str, Iterable[Edit]]) -> types.WorkspaceEdit:
        """With the creation of any file that is missing, if the client can do that."""
        changes = {self.uri(path): self.text_edits(path, edits[path]) for path in edits}
        missing = self.missing(edits)
        if not missing or not can_create_files(self.server):
            return types.WorkspaceEdit(changes)
        options = types.CreateFileOptions(ignore_if_exists=True)
        creations = (types.CreateFile(self.uri(path), options=options) for path in missing)
        rewrites = (
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), text_edits)
            for uri, text_edits in changes.items()
        )
        return types.WorkspaceEdit(document_changes=[*creations, *rewrites])

    def missing(self, paths: Iterable[str]) -> list[str]:
        return [
            path
            for path in paths
            if path not in self.documents and not (self.folder.root / path).exists()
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
        if text := self.cards.text_of(path):
            return _lines_of(text, self.server.documents.encoding)
        return self.server.lines(self.folder, path)

    def _mark(self, path: str, line: int) -> int:
        """A byte-order mark takes a column in the client, and none in a card."""
        document = self.documents.get(path)
        return int(line == 1 and document is not None and document.text.startswith("\ufeff"))


_lines_of = lru_cache(maxsize=16)(Lines)


def _relevance(finding: Finding) -> str:
    return _RELEVANCE.get(finding.code, "The ID is also here.")
