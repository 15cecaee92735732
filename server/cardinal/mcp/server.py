"""Serve the tools through the MCP SDK until the client leaves."""

from __future__ import annotations

import io
import logging
import os
import threading
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from cardinal import __version__
from cardinal.engine import cancellable
from cardinal.errors import Cancelled, CardinalError
from cardinal.mcp.shapes import ContextOutput
from cardinal.mcp.tools import TOOLS, USAGE, Tool
from cardinal.mcp.workspace import Workspace

_log = logging.getLogger(__name__)


def create_server(workspace: Workspace) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        tools = [types.Tool.model_validate(tool.definition()) for tool in TOOLS.values()]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no tool {params.name!r:.60}. Use one of {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        tool, is_over = TOOLS[params.name], threading.Event()

        def call() -> types.CallToolResult:
            with cancellable(is_over.is_set):
                return _call(tool, workspace, params.arguments or {})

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
        incoming = anyio.wrap_file(io.TextIOWrapper(reader, "utf-8", "replace"))
        outgoing = anyio.wrap_file(io.TextIOWrapper(writer, "utf-8", newline="\n"))
        async with stdio_server(incoming, outgoing) as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    try:
        anyio.run(run)
    except* BrokenPipeError:
        pass  # The client left while an answer was on its way.
    # Tools may still be running, and nobody wants their answers. Workers end with us.
    os._exit(0)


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
