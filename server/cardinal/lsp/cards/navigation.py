"""Go to definition, references and rename on card IDs."""

from __future__ import annotations

from lsprotocol import types

from cardinal.cards.editing.occurrences import IdOccurrence, occurrence_at, occurrences_of
from cardinal.cards.editing.rename import rename
from cardinal.cards.model import Edit
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.sources import write_file
from cardinal.cards.vocabulary import REGISTRY_PATH
from cardinal.lsp.cards.client import can_create_files
from cardinal.lsp.cards.sessions import Place, Sessions
from cardinal.lsp.server import Server

AtPosition = (
    types.DefinitionParams | types.ReferenceParams | types.PrepareRenameParams | types.RenameParams
)


def register(server: Server, sessions: Sessions) -> None:
    async def pointed_at(params: AtPosition) -> tuple[Place, IdOccurrence] | None:
        place = await sessions.place(params.text_document.uri)
        if place is None:
            return None
        line, column = place.view.locate(place.path, params.position)
        occurrence = await server.run(occurrence_at, place.deck, place.path, line, column)
        return (place, occurrence) if occurrence else None

    @server.request(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        found = await pointed_at(params)
        return await server.run(_definitions, *found) if found else None

    async def references(params: types.ReferenceParams) -> list[types.Location]:
        found = await pointed_at(params)
        wanted = params.context.include_declaration
        return await server.run(_references, *found, wanted) if found else []

    server.reference_sources.append(references)

    @server.request(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        found = await pointed_at(params)
        return found[0].view.range(found[0].path, found[1].span) if found else None

    @server.request(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    async def rename_id(params: types.RenameParams) -> types.WorkspaceEdit | None:
        found = await pointed_at(params)
        if found is None:
            return None
        place, occurrence = found
        edits = await server.run(rename, place.deck, occurrence.id, params.new_name.strip())
        return _workspace_edit(place, edits)


def _definitions(place: Place, occurrence: IdOccurrence) -> list[types.Location]:
    lookup = CardGraph(place.deck).find(occurrence.id)
    if lookup.node:
        cards = [lookup.node.card]
    else:
        successors = lookup.resolution.candidates if lookup.resolution else ()
        cards = [place.deck.by_id.get(place.deck.resolve(id).id) for id in successors]
    return [place.view.location(card.path, card.id_span) for card in cards if card]


def _references(
    place: Place, occurrence: IdOccurrence, with_definition: bool
) -> list[types.Location]:
    """Relations that reach the card through a redirect count too."""
    deck = place.deck
    id = occurrence.id if occurrence.id in deck.by_id else deck.resolve(occurrence.id).id
    former = [each for each in deck.registry.records if each != id and deck.resolve(each).id == id]
    return [
        place.view.location(found.path, found.span)
        for each in (id, *former)
        for found in occurrences_of(deck, each)
        if with_definition or not found.is_definition
    ]


def _workspace_edit(place: Place, edits: dict[str, list[Edit]]) -> types.WorkspaceEdit:
    view = place.view
    changes = {view.uri(path): view.text_edits(path, edits[path]) for path in edits}
    if REGISTRY_PATH not in edits or REGISTRY_PATH in place.deck.texts:
        return types.WorkspaceEdit(changes)
    if not can_create_files(view.server):
        # The redirect needs a file to go in. An empty registry means the same as none.
        if not (view.folder.root / REGISTRY_PATH).exists():
            write_file(view.folder.root, REGISTRY_PATH, b"")
        return types.WorkspaceEdit(changes)
    creation = types.CreateFile(
        view.uri(REGISTRY_PATH), options=types.CreateFileOptions(ignore_if_exists=True)
    )
    rewrites = (
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), text_edits)
        for uri, text_edits in changes.items()
    )
    return types.WorkspaceEdit(document_changes=[creation, *rewrites])
