"""Offer each provider only while it is switched on, and only where it can have something to say.

One that answers nothing still adds menu items and messages, and for some features an editor asks no
other. A client chooses this with `registerAsNeeded`. Any other is told of all of them at the start.
"""

from __future__ import annotations

import asyncio
import re
from contextlib import suppress
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cardinal.lsp import uris
from cardinal.lsp.cards.client import is_vscode
from cardinal.lsp.documents import Document
from cardinal.lsp.server import Server
from cardinal.lsp.switches import Feature

Selector = list[types.DocumentFilter]

_CARD = re.compile(r"llmnav/\d", re.IGNORECASE)
_GLOB_SIGNS = re.compile(r"[*\[\]{},\\]")


class _Provider(NamedTuple):
    # Its name among the client's capabilities.
    name: str
    # The feature that it serves in every file.
    feature: Feature | None = None
    # Whether it serves files with cards.
    serves_cards: bool = False
    # Whether a language's own provider is to come first.
    yields: bool = False


_PROVIDERS = {
    "textDocument/hover": _Provider("hover", "hover", yields=True),
    "textDocument/prepareCallHierarchy": _Provider("call_hierarchy", "callHierarchy", yields=True),
    "textDocument/codeLens": _Provider("code_lens", "codeLens"),
    "textDocument/completion": _Provider("completion", "cards"),
    "textDocument/codeAction": _Provider("code_action", "cards"),
    "textDocument/semanticTokens": _Provider("semantic_tokens", serves_cards=True),
    "textDocument/definition": _Provider("definition", serves_cards=True),
    "textDocument/rename": _Provider("rename", serves_cards=True),
    "textDocument/references": _Provider("references", "references", serves_cards=True),
    "workspace/symbol": _Provider("symbol", "workspaceSymbols"),
}


def register(server: Server) -> None:
    providers = _Providers(server)
    server.protocol.amend_capabilities = providers.hold_back
    server.listeners.initialized.append(providers.review)
    server.listeners.switches_changed.append(providers.review)
    server.listeners.document_changed.append(providers.on_edit)
    server.listeners.document_closed.append(providers.on_close)


class _Providers:
    def __init__(self, server: Server) -> None:
        self._server = server
        # By method, the options of each provider that is registered as needed.
        self._held: dict[str, dict[str, Any]] = {}
        self._registered: dict[str, Selector] = {}
        # The URIs of the open files that have cards.
        self._with_cards: set[str] = set()
        self._turn = asyncio.Lock()

    def hold_back(self, params: types.InitializeParams, offer: types.ServerCapabilities) -> None:
        options, is_on = params.initialization_options, self._server.switches.is_on
        if not (isinstance(options, dict) and options.get("registerAsNeeded") is True):
            return
        for method, provider in _PROVIDERS.items():
            in_workspace, client = method.startswith("workspace/"), params.capabilities
            name = f"{'workspace_' * in_workspace}{provider.name}_provider"
            group = client.workspace if in_workspace else client.text_document
            ability, offered = getattr(group, provider.name, None), getattr(offer, name)
            if offered and ability and ability.dynamic_registration:
                self._held[method] = {} if offered is True else self._server.protocol.plain(offered)
            is_wanted = provider.feature and is_on(provider.feature)
            if method in self._held or not (
                is_wanted or (provider.serves_cards and is_on("cards"))
            ):
                setattr(offer, name, None)

    def on_edit(self, document: Document) -> None:
        if self._held and _has_cards(document) != (document.uri in self._with_cards):
            self._with_cards ^= {document.uri}
            self.review()

    def on_close(self, document: Document) -> None:
        if document.uri in self._with_cards:
            self._with_cards.remove(document.uri)
            self.review()

    def review(self) -> None:
        if self._held:
            self._server.spawn(self._update())

    async def _update(self) -> None:
        async with self._turn:
            wanted = {method: self._selector(_PROVIDERS[method]) for method in self._held}
            changed = [each for each in wanted if wanted[each] != self._registered.get(each, [])]
            old = [types.Unregistration(m, m) for m in changed if self._registered.get(m)]
            new = [self._registration(m, wanted[m]) for m in changed if wanted[m]]
            self._registered = wanted
            if old:
                with suppress(JsonRpcException):
                    await self._server.client_unregister_capability_async(
                        types.UnregistrationParams(old)
                    )
            if new:
                await self._server.client_register_capability_async(types.RegistrationParams(new))

    def _registration(self, method: str, selector: Selector) -> types.Registration:
        return types.Registration(
            method, method, {**self._held[method], "documentSelector": selector}
        )

    def _selector(self, provider: _Provider) -> Selector:
        is_on = self._server.switches.is_on
        if provider.feature and is_on(provider.feature):
            # VS Code ranks "any language" below a selector that names a language or a scheme.
            if provider.yields and is_vscode(self._server):
                return [types.TextDocumentFilterLanguage("*")]
            return [types.TextDocumentFilterScheme("file")]
        if provider.serves_cards and is_on("cards"):
            return [_only(uri) for uri in sorted(self._with_cards)]
        return []


def _has_cards(document: Document) -> bool:
    names_cards = "/.llmnav/" in document.uri or _CARD.search(document.text)
    return bool(names_cards and uris.to_path(document.uri))


def _only(uri: str) -> types.DocumentFilter:
    """Without its drive, which clients spell in several ways. A glob has no escapes."""
    file = uris.to_path(uri)
    names = (_GLOB_SIGNS.sub("?", name) for name in (file.parts[1:] if file else ()))
    return types.TextDocumentFilterPattern("/".join(["**", *names]), scheme="file")
