"""A card's meaning on its ID, and wherever its definition is used."""

from __future__ import annotations

from lsprotocol import types

from cardinal.engine import Card
from cardinal.lsp import markdown
from cardinal.lsp.cards.folder_cards import FolderCards
from cardinal.lsp.cards.followers import CardFollowers
from cardinal.lsp.server import Server


def register(server: Server, followers: CardFollowers) -> None:
    async def section(uri: str, position: types.Position) -> tuple[str, types.Range] | None:
        found = await followers.current(uri, in_code=True)
        if found is None:
            return None
        here, path = found
        line, column = here.locate(path, position)
        hover = await server.run(here.cards.hover, path, line, column, here.folder.engine)
        if hover is None:
            return None
        parts = [markdown.escape(hover.note), *(_describe(here, card) for card in hover.cards)]
        return "\n\n".join(filter(None, parts)), here.range(path, hover.span)

    server.hover_sections.append(section)


def _describe(here: FolderCards, card: Card) -> str:
    title = markdown.link(card.id or "Card", here.folder.uri_of(card.path), card.start_line)
    stability = f" ({markdown.escape(card.stability)})" if card.stability else ""
    items = [f"- Invariant: {markdown.escape(text)}" for text in card.get("invariant") if text]
    for key, label in (("risk", "Risks"), ("effect", "Effects")):
        if values := card.get(key):
            items.append(f"- {label}: {', '.join(map(markdown.code, values))}")
    parts = (f"**{title}**{stability}", markdown.escape(card.role), "\n".join(items))
    return "\n\n".join(filter(None, parts))
