"""Completion of templates, keys, vocabularies and IDs."""

from __future__ import annotations

import re

from lsprotocol import types

from cardinal.engine import Completion, LiveCards
from cardinal.lsp.cards.client import is_vscode, takes_snippets
from cardinal.lsp.cards.folder_cards import FolderCards
from cardinal.lsp.cards.followers import CardFollowers
from cardinal.lsp.server import Server

_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "id": types.CompletionItemKind.Reference,
    "template": types.CompletionItemKind.Module,
}
_SUGGEST_AGAIN = types.Command("Suggest", "editor.action.triggerSuggest")
# Beyond this many choices the server narrows them, and the client asks again as the user types.
_MAX_ITEMS = 200


def register(server: Server, followers: CardFollowers) -> None:
    options = types.CompletionOptions(trigger_characters=["=", ">", "|"])

    @server.request(types.TEXT_DOCUMENT_COMPLETION, options)
    async def completion(params: types.CompletionParams) -> types.CompletionList | None:
        uri = params.text_document.uri
        document = server.documents.get(uri)
        if document is None:
            return None
        row, offset = document.lines.locate(params.position)
        text = "".join(document.text.split("\n")[row - 1 : row])[:offset].removeprefix("\ufeff")
        found = await followers.current(uri, is_asked=LiveCards.begins_card(text))
        if found is None:
            return None
        here, path = found
        choices = await server.run(here.cards.complete, path, *here.locate(path, params.position))
        is_incomplete = len(choices) > _MAX_ITEMS
        if is_incomplete:
            typed = text[choices[0].span.column :]
            choices = [choice for choice in choices if typed in choice.label][:_MAX_ITEMS]
        items = [_item(here, path, each, index, text) for index, each in enumerate(choices)]
        return types.CompletionList(is_incomplete, items) if items or is_incomplete else None


def _item(
    here: FolderCards, path: str, choice: Completion, index: int, before: str
) -> types.CompletionItem:
    text, span, blank = choice.text, choice.span, choice.blank
    item = types.CompletionItem(
        choice.label,
        kind=_KINDS[choice.kind],
        detail=choice.detail or None,
        sort_text=f"{index:03}",
        command=_SUGGEST_AGAIN if choice.continues and is_vscode(here.server) else None,
    )
    if choice.kind == "template":
        item.filter_text = before[span.column :]
        item.insert_text_mode = types.InsertTextMode.AsIs
    if blank is not None and takes_snippets(here.server):
        item.insert_text_format = types.InsertTextFormat.Snippet
        parts = (re.sub(r"[\\$}]", r"\\\g<0>", part) for part in (text[:blank], text[blank:]))
        text = "$0".join(parts)
    item.text_edit = types.TextEdit(here.range(path, span), text)
    return item
