"""A pytest-lsp client on a real server, with the moves that an editor makes."""

import asyncio
import contextlib

from lsprotocol import types
from pytest_lsp import LanguageClient, client_capabilities, make_test_lsp_client

from cardinal.lsp.protocol import make_converter
from tests.support import CARDINAL

WAIT_SECONDS = 60


class Editor:
    """Paths are relative to the first folder. Custom requests take and give plain JSON."""

    def __init__(self, client: LanguageClient, root):
        self.client = client
        self.root = root
        self.statuses = []
        # The options of each provider that is registered at present, by its method.
        self.registered = {}
        self._versions = {}
        self._heard = asyncio.Event()
        handle = client.protocol.handle_message

        def listen(message):
            handle(message)
            self._heard.set()

        client.protocol.handle_message = listen

        @client.feature("cardinal/status")
        def on_status(params):
            self.statuses.append(params)

        @client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def on_register(params):
            self.registered |= {each.method: each.register_options for each in params.registrations}

        @client.feature(types.CLIENT_UNREGISTER_CAPABILITY)
        def on_unregister(params):
            for each in params.unregisterations:
                del self.registered[each.method]

        client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda *_: None)

    def uri(self, path):
        return path if path.startswith(("file:", "untitled:")) else (self.root / path).as_uri()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def open(self, path, text=None, language="plaintext"):
        text = (self.root / path).read_bytes().decode() if text is None else text
        self._versions[path] = 1
        item = types.TextDocumentItem(self.uri(path), language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return text

    def change(self, path, text, span=None):
        """Replace the whole text, or a range of it."""
        self._versions[path] += 1
        change = (
            types.TextDocumentContentChangePartial(span, text)
            if span
            else types.TextDocumentContentChangeWholeDocument(text)
        )
        version = self._versions[path]
        document = types.VersionedTextDocumentIdentifier(version=version, uri=self.uri(path))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, path):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    async def request(self, method, **params):
        return await self.client.protocol.send_request_async(method, params)

    async def search(self, query, **params):
        return await self.request("workspace/semanticSearch", query=query, **params)

    async def hover(self, path, line, character):
        """The hover's Markdown at a 0-based position, or None."""
        params = types.HoverParams(self.document(path), types.Position(line, character))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    def diagnostics(self, path):
        return list(self.client.diagnostics.get(self.uri(path), ()))

    async def until(self, holds):
        """Wait until `holds()` is true, looking again after each message from the server."""
        async with asyncio.timeout(WAIT_SECONDS):
            while not (result := holds()):
                self._heard.clear()
                await self._heard.wait()
        return result

    async def until_status(self, holds):
        return await self.until(lambda: self.statuses and holds(self.statuses[-1]))

    async def until_ready(self):
        await self.until_status(lambda status: status["state"] == "ready")


@contextlib.asynccontextmanager
async def editor_on(*folders, capabilities=None, options=None, command=(*CARDINAL, "lsp")):
    """By default the client has VS Code's capabilities."""
    client = make_test_lsp_client()
    client.protocol._converter = make_converter()
    editor = Editor(client, folders[0] if folders else None)
    await client.start_io(*command)
    try:
        editor.initialized = await client.initialize_session(
            types.InitializeParams(
                capabilities=capabilities or client_capabilities("visual-studio-code"),
                workspace_folders=[types.WorkspaceFolder(f.as_uri(), f.name) for f in folders],
                initialization_options=options,
            )
        )
        yield editor
    finally:
        await client.shutdown_session()
        await client.stop()
