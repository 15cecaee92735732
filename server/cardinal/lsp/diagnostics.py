"""Publish diagnostics that several features raise on one document."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from lsprotocol import types

from cardinal.lsp import uris
from cardinal.lsp.documents import Documents


class Diagnostics:
    """For the event loop only. A notification replaces all of a document's, so they are merged."""

    def __init__(
        self, documents: Documents, send: Callable[[types.PublishDiagnosticsParams], None]
    ) -> None:
        self._documents = documents
        self._send = send
        self._published: dict[str, dict[str, Sequence[types.Diagnostic]]] = {}

    def publish(
        self, feature: str, uri: str, found: Sequence[types.Diagnostic], always: bool = False
    ) -> None:
        """Sends nothing when nothing has changed, unless `always`."""
        key = uris.key_of(uri)
        by_feature = self._published.get(key, {})
        if list(by_feature.get(feature, ())) == list(found) and not always:
            return
        self._published[key] = by_feature = {**by_feature, feature: found}
        merged = [each for name in sorted(by_feature) for each in by_feature[name]]
        if not merged:
            del self._published[key]
        document = self._documents.get(uri)
        uri, version = (document.uri, document.version) if document else (uri, None)
        self._send(types.PublishDiagnosticsParams(uri, merged, version))
