"""Quick fixes, and adding a card."""

from __future__ import annotations

from lsprotocol import types

from cardinal.engine import Fix
from cardinal.lsp.cards.client import can_create_files
from cardinal.lsp.cards.folder_cards import FolderCards
from cardinal.lsp.cards.followers import CardFollowers
from cardinal.lsp.server import Server

_FIX, _REFACTOR = types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor
# A client that asks for this kind alone gets every card that could be added at the position.
ADD_CARD = "refactor.addCard"


def register(server: Server, followers: CardFollowers) -> None:
    options = types.CodeActionOptions([_FIX, _REFACTOR])

    @server.request(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        first, last = params.range.start.line + 1, params.range.end.line + 1
        if list(only or ()) == [ADD_CARD]:
            found = await followers.current(uri, is_asked=True)
            return await server.run(_drafts, *found, first, ADD_CARD) if found else []
        actions: list[types.CodeAction] = []
        # A coverage rule marks the first line of a file that may not mention cards at all.
        if (not only or _FIX in only) and (
            found := await followers.current(uri, in_code=first == 1)
        ):
            actions += _quick_fixes(*found, first, last)
        if (not only or _REFACTOR in only) and (
            found := await followers.current(uri, in_code=True)
        ):
            # In a repository without cards, a light bulb on every definition would be a prompt.
            is_asked = only or params.context.trigger_kind == types.CodeActionTriggerKind.Invoked
            if is_asked or found[0].cards.is_in_use:
                actions += await server.run(_drafts, *found, first, _REFACTOR)
        return actions


def _quick_fixes(here: FolderCards, path: str, first: int, last: int) -> list[types.CodeAction]:
    actions: dict[Fix, types.CodeAction] = {}
    for finding in here.cards.findings.get(path, ()):
        if finding.span.line <= last and first <= finding.span.end_line:
            for index, fix in enumerate(finding.fixes):
                if fix not in actions and _can_apply(here, fix):
                    action = actions[fix] = _action(here, path, fix, _FIX)
                    action.diagnostics, action.is_preferred = [here.diagnostic(finding)], index == 0
    offers = (_action(here, path, fix, _FIX) for fix in here.cards.offers(path, first, last))
    return [*actions.values(), *offers]


def _can_apply(here: FolderCards, fix: Fix) -> bool:
    return not fix.path or not here.missing([fix.path]) or can_create_files(here.server)


def _drafts(here: FolderCards, path: str, line: int, kind: str) -> list[types.CodeAction]:
    return [
        _action(here, path, fix, kind) for fix in here.cards.drafts(path, line, kind == ADD_CARD)
    ]


def _action(here: FolderCards, path: str, fix: Fix, kind: str) -> types.CodeAction:
    action = types.CodeAction(
        fix.title, kind, edit=here.workspace_edit({fix.path or path: fix.edits})
    )
    # An edit cannot place the cursor, so a client that wants to is told where it belongs.
    if not fix.path and (line := fix.blank_line):
        action.data = {"blankLine": line - 1}
    return action
