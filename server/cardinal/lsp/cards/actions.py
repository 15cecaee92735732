"""Quick fixes, and adding a card to a definition."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from cardinal.cards.editing.actions import add_card, cards_for_coverage, redirects_to_follow
from cardinal.cards.findings import Fix
from cardinal.lsp.cards.sessions import Place, Sessions
from cardinal.lsp.cards.view import View
from cardinal.lsp.server import Server

_FIX, _REFACTOR = types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor


def register(server: Server, sessions: Sessions) -> None:
    options = types.CodeActionOptions([_FIX, _REFACTOR])

    @server.request(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        first, last = params.range.start.line + 1, params.range.end.line + 1
        actions: list[types.CodeAction] = []
        # A coverage rule marks the first line of a file that may not mention cards at all.
        if (not only or _FIX in only) and (found := await sessions.view(uri, in_code=first == 1)):
            actions += _quick_fixes(*found, first, last)
        if (not only or _REFACTOR in only) and (place := await sessions.place(uri, in_code=True)):
            # In a repository without cards, a light bulb on every definition would be a prompt.
            is_asked = only or params.context.trigger_kind == types.CodeActionTriggerKind.Invoked
            is_wanted = is_asked or place.deck.is_in_use
            if is_wanted and (fix := await server.run(_draft, place, first)):
                actions.append(_action(place.view, place.path, fix, _REFACTOR))
        return actions


def _quick_fixes(view: View, path: str, first: int, last: int) -> Iterator[types.CodeAction]:
    offered = set()
    for finding in view.findings.get(path, ()):
        if finding.span.line <= last and first <= finding.span.end_line:
            for index, fix in enumerate(finding.fixes):
                if fix not in offered:
                    offered.add(fix)
                    action = _action(view, path, fix, _FIX)
                    action.diagnostics, action.is_preferred = [view.diagnostic(finding)], index == 0
                    yield action
    if view.deck is None:
        return
    offers = list(redirects_to_follow(view.deck, path, first, last))
    if first == 1 and path in view.documents and path in view.deck.files:
        offers += cards_for_coverage(view.deck, path, _text(view, path))
    yield from (_action(view, path, fix, _FIX) for fix in offers)


def _draft(place: Place, line: int) -> Fix | None:
    view, deck, path, pool = place
    return add_card(deck, path, _text(view, path), line, pool) if path in view.documents else None


def _text(view: View, path: str) -> str:
    return view.documents[path].text.removeprefix("\ufeff")


def _action(view: View, path: str, fix: Fix, kind: types.CodeActionKind) -> types.CodeAction:
    edit = types.WorkspaceEdit({view.uri(path): view.text_edits(path, fix.edits)})
    return types.CodeAction(fix.title, kind, edit=edit)
