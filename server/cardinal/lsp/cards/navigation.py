"""Go to definition, references and rename on card IDs."""

from __future__ import annotations

from lsprotocol import types

from cardinal.engine import IdOccurrence
from cardinal.lsp.cards.client import can_create_files
from cardinal.lsp.cards.folder_cards import FolderCards
from cardinal.lsp.cards.followers import CardFollowers
from cardinal.lsp.server import Server

AtPosition = (
    types.DefinitionParams | types.ReferenceParams | types.PrepareRenameParams | types.RenameParams
)


def register(server: Server, followers: CardFollowers) -> None:
    async def pointed_at(params: AtPosition) -> tuple[FolderCards, IdOccurrence] | None:
        found = await followers.current(params.text_document.uri)
        if found is None:
            return None
        here, path = found
        id = await server.run(here.cards.id_at, path, *here.locate(path, params.position))
        return (here, id) if id else None

    @server.request(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        found = await pointed_at(params)
        if found is None:
            return None
        here, at = found
        return [here.location(*each) for each in await server.run(here.cards.definitions, at.id)]

    async def references(params: types.ReferenceParams) -> list[types.Location]:
        found = await pointed_at(params)
        if found is None:
            return []
        here, at = found
        places = await server.run(here.cards.references, at.id, params.context.include_declaration)
        return [here.location(*each) for each in places]

    server.reference_sources.append(references)

    @server.request(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        found = await pointed_at(params)
        return found[0].range(found[1].path, found[1].span) if found else None

    @server.request(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        found = await pointed_at(params)
        if found is None:
            return None
        here, at = found
        edits = await server.run(here.cards.rename, at.id, params.new_name.strip())
        if not can_create_files(server):
            # The redirect needs a file to go in.
            for path in here.missing(edits):
                followers.create_empty(here.folder, path)
        return here.workspace_edit(edits)
