"""Serve the tools through the MCP SDK until the client leaves."""

from __future__ import annotations

import io
import json
import logging
import os
import threading
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from cardinal import __version__
from cardinal.engine import cancellable
from cardinal.errors import Cancelled, CardinalError
from cardinal.mcp.shapes import ContextOutput
from cardinal.mcp.tools import TOOLS, USAGE, Tool
from cardinal.mcp.workspace import Workspace

_VS_CODE_NAMES = ("Visual Studio Code", "Code - OSS", "VSCodium", "code-server")
_log = logging.getLogger(__name__)


class _JsonLines(io.TextIOWrapper):
    """The SDK passes over a line that is not JSON, and its sender would wait for ever."""

    def __init__(self, reader: BinaryIO, writer: BinaryIO) -> None:
        super().__init__(reader, "utf-8", "replace")
        self._writer = writer

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        while (line := super().readline(size)).strip():
            try:
                json.loads(line)
                break
            except (ValueError, RecursionError) as error:
                fault = {"code": types.PARSE_ERROR, "message": f"That is not JSON: {error}."}
                reply = json.dumps({"jsonrpc": "2.0", "id": None, "error": fault})
                self._writer.write(f"{reply}\n".encode())
                self._writer.flush()
        return line


def create_server(workspace: Workspace) -> Server[Any]:
    async def list_tools(context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        tools = [types.Tool.model_validate(tool.definition()) for tool in TOOLS.values()]
        for each in tools:
            if _is_text_only(TOOLS[each.name], context):
                each.output_schema = None
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no tool {params.name!r:.60}. Use one of {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        tool, is_over = TOOLS[params.name], threading.Event()

        def call() -> types.CallToolResult:
            with cancellable(is_over.is_set):
                result = _call(tool, workspace, params.arguments or {})
            if _is_text_only(tool, context):
                return types.CallToolResult(content=result.content, is_error=result.is_error)
            return result

        try:
            return await anyio.to_thread.run_sync(call, abandon_on_cancel=True)
        finally:
            # A cancelled call's thread runs on, and this stops it at its next check.
            is_over.set()

    return Server(
        "cardinal",
        version=__version__,
        instructions=USAGE,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve(reader: BinaryIO, writer: BinaryIO, root: Path) -> NoReturn:
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s", level=logging.WARNING)
    workspace = Workspace(root)
    threading.Thread(target=workspace.warm_up, daemon=True).start()

    async def run() -> None:
        server = create_server(workspace)
        incoming = anyio.wrap_file(_JsonLines(reader, writer))
        outgoing = anyio.wrap_file(io.TextIOWrapper(writer, "utf-8", newline="\n"))
        async with stdio_server(incoming, outgoing) as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    try:
        anyio.run(run)
    except* OSError:
        pass  # The client left while an answer was on its way. Windows has no broken pipe for that.
    # Tools may still be running, and nobody wants their answers. Workers end with us.
    os._exit(0)


def _is_text_only(tool: Tool, context: ServerRequestContext[Any]) -> bool:
    """Given both, VS Code shows its model the structure, and Markdown in JSON is hard to read."""
    client = context.session.client_params
    is_editor = client is not None and client.client_info.name.startswith(_VS_CODE_NAMES)
    return is_editor and tool.output is ContextOutput


def _call(tool: Tool, workspace: Workspace, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        output = tool.call(workspace, arguments)
        values = output.model_dump(mode="json", exclude_defaults=True)
        is_markdown = isinstance(output, ContextOutput)
        text = values["markdown"] if is_markdown else output.model_dump_json(exclude_defaults=True)
    except CardinalError as error:
        return _failure(str(error))
    except Cancelled:
        return _failure("Cancelled.")
    except Exception as error:
        _log.exception("%s failed", tool.name)
        return _failure(f"{tool.name} failed ({error!r}). `cardinal doctor` may say why.")
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=values)


def _failure(message: str) -> types.CallToolResult:
    text = message.encode("utf-8", "replace").decode()
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
