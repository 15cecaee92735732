"""What the client can do."""

from __future__ import annotations

from lsprotocol import types

from cardinal.lsp.server import Server


def is_vscode(server: Server) -> bool:
    """Whether it is VS Code or a fork. Their client library is known by its Markdown parser."""
    general = server.client_capabilities.general
    return bool(general and general.markdown and general.markdown.parser == "marked")


def can_create_files(server: Server) -> bool:
    workspace = server.client_capabilities.workspace
    edit = workspace.workspace_edit if workspace else None
    operations = edit.resource_operations if edit and edit.document_changes else None
    return types.ResourceOperationKind.Create in (operations or ())


def takes_snippets(server: Server) -> bool:
    documents = server.client_capabilities.text_document
    completion = documents.completion if documents else None
    return bool(
        completion and completion.completion_item and completion.completion_item.snippet_support
    )
