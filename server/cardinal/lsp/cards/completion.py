"""Completion of keys, vocabularies and IDs."""

from __future__ import annotations

from lsprotocol import types

from cardinal.cards.editing.completion import complete
from cardinal.lsp.cards.client import is_vscode
from cardinal.lsp.cards.sessions import Sessions
from cardinal.lsp.server import Server

_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "id": types.CompletionItemKind.Reference,
}
_SUGGEST_AGAIN = types.Command("Suggest", "editor.action.triggerSuggest")
# Beyond this many choices the server narrows them, and the client asks again as the user types.
_MAX_ITEMS = 200


def register(server: Server, sessions: Sessions) -> None:
    options = types.CompletionOptions(trigger_characters=["=", ">", "|"])

    @server.request(types.TEXT_DOCUMENT_COMPLETION, options)
    async def completion(params: types.CompletionParams) -> types.CompletionList | None:
        place = await sessions.place(params.text_document.uri)
        if place is None:
            return None
        view, deck, path, _ = place
        line, column = view.locate(path, params.position)
        choices = await server.run(complete, deck, path, line, column)
        is_incomplete = len(choices) > _MAX_ITEMS
        if is_incomplete:
            typed = deck.text_of(path).split("\n")[line - 1][choices[0].span.column : column]
            choices = [choice for choice in choices if typed in choice.label][:_MAX_ITEMS]
        items = [
            types.CompletionItem(
                choice.label,
                kind=_KINDS[choice.kind],
                detail=choice.detail or None,
                sort_text=f"{index:03}",
                text_edit=types.TextEdit(view.range(path, choice.span), choice.text),
                command=_SUGGEST_AGAIN if choice.continues and is_vscode(server) else None,
            )
            for index, choice in enumerate(choices)
        ]
        return types.CompletionList(is_incomplete, items) if items or is_incomplete else None
