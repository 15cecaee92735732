"""The SDK's own client, which checks every answer against the tool's output schema."""

import contextlib
import json
import os

from mcp import Client, StdioServerParameters, types

from cardinal.mcp.server import create_server
from cardinal.mcp.workspace import Workspace
from tests.support import CARDINAL


class Agent:
    def __init__(self, client):
        self.client = client

    async def ask(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert not result.is_error, content.text
        # Some hosts give their model the text, and others the structure.
        if tool == "context":
            assert content.text == result.structured_content["markdown"]
        else:
            assert json.loads(content.text) == result.structured_content
        return result.structured_content

    async def failure(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    async def names(self, query):
        results = (await self.ask("search", query=query))["results"]
        return [each.get("qualified_name") for each in results]


@contextlib.asynccontextmanager
async def agent_over_stdio(cwd, *arguments, mode="auto"):
    program, *rest = [*CARDINAL, "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=program, args=rest, env=dict(os.environ), cwd=cwd)
    async with Client(server, mode=mode) as client:
        yield Agent(client)


@contextlib.asynccontextmanager
async def agent_on(root, patience=120, name="test"):
    """Serves from this process, which spares a start. The indexer is still a real one."""
    with contextlib.closing(Workspace(root.resolve(), patience)) as workspace:
        async with Client(
            create_server(workspace), client_info=types.Implementation(name=name, version="1")
        ) as client:
            yield Agent(client)
