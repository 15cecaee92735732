"""Dependents in the editor: hover, lenses, warnings, navigation and the impact requests."""

from __future__ import annotations

from cardinal.lsp.graph import hover, lenses, navigation, requests, warnings
from cardinal.lsp.server import Server


def register(server: Server) -> None:
    for feature in (hover, lenses, navigation, requests, warnings):
        feature.register(server)
