"""Cards in the editor: diagnostics, fixes, completion, navigation and hover."""

from __future__ import annotations

from cardinal.lsp.cards import actions, completion, highlights, hover, navigation
from cardinal.lsp.cards.followers import CardFollowers
from cardinal.lsp.server import Server


def register(server: Server) -> None:
    followers = CardFollowers(server)
    for feature in (actions, completion, highlights, hover, navigation):
        feature.register(server, followers)
