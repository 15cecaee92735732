from lsprotocol import types

from tests.lsp.editor import editor_on
from tests.support import write_files

CARD = "# llmnav/1 file\n# id=shop.page\n# role=Show a page.\n# stability=contract\n# /llmnav\n"
OFF, ON = {"enabled": False}, {"enabled": True}
AS_NEEDED = {"registerAsNeeded": True, "callHierarchy": OFF, "references": OFF}
RENAME, CALLS = types.TEXT_DOCUMENT_RENAME, types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY


async def test_a_provider_is_registered_only_while_and_where_it_has_something_to_say(tmp_path):
    root = write_files(tmp_path, {"[id]/page.py": "", "page.py": ""})
    async with editor_on(root, options=AS_NEEDED) as editor:
        offered, registered = editor.initialized.capabilities, editor.registered
        assert not (offered.call_hierarchy_provider or offered.rename_provider)
        await editor.until(lambda: types.TEXT_DOCUMENT_HOVER in registered)
        assert registered[types.TEXT_DOCUMENT_CODE_LENS]["resolveProvider"]
        assert not registered.keys() & {RENAME, CALLS, types.TEXT_DOCUMENT_REFERENCES}

        editor.open("page.py")
        editor.open("[id]/page.py", CARD)
        (only,) = (await editor.until(lambda: registered.get(RENAME)))["documentSelector"]
        assert only["pattern"].endswith(f"{root.name}/?id?/page.py")
        editor.change("[id]/page.py", "")
        await editor.until(lambda: RENAME not in registered)

        settings = {"callHierarchy": ON, "hover": OFF}
        editor.client.workspace_did_change_configuration(
            types.DidChangeConfigurationParams(settings)
        )
        await editor.until(lambda: CALLS in registered)
        assert types.TEXT_DOCUMENT_HOVER not in registered


async def test_a_client_that_cannot_register_later_is_offered_what_is_on(tmp_path):
    nothing, options = types.ClientCapabilities(), {**AS_NEEDED, "cards": OFF}
    async with editor_on(tmp_path, capabilities=nothing, options=options) as editor:
        offered = editor.initialized.capabilities
        assert offered.hover_provider
        assert not (offered.call_hierarchy_provider or offered.references_provider)
        assert not (offered.rename_provider or offered.completion_provider)


async def test_by_default_all_are_offered_at_the_start(tmp_path):
    async with editor_on(tmp_path, options={"callHierarchy": OFF}) as editor:
        assert editor.initialized.capabilities.call_hierarchy_provider
