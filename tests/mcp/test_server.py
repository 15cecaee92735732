"""`cardinal mcp` as a process among others."""

import asyncio
import json
import subprocess

import pytest
from mcp import MCPError

from cardinal.engine import upkeep
from cardinal.mcp.tools import USAGE
from tests.lsp.editor import editor_on
from tests.mcp.agent import agent_on, agent_over_stdio
from tests.support import CARDINAL, commit_all, run, write_files


async def test_an_agent_and_an_editor_share_an_index_that_follows_the_disk(sample, home, model):
    commit_all(sample)
    async with editor_on(sample) as editor, agent_over_stdio(sample / "shop") as agent:
        await editor.until_ready()
        status = await agent.ask("status")
        assert (status["root"], status["state"]) == (str(sample.resolve()), "ready")
        assert len(list(home.glob("indexes/*/v*"))) == 1

        query = "wait longer after each failed attempt"
        in_editor = (await editor.search(query, limit=10))["results"]
        found = (await agent.ask("search", query=query))["results"]
        assert found[0]["qualified_name"] == "retry_with_backoff"
        assert [each["file_path"] for each in found] == [each["path"] for each in in_editor]

        editor.open("shop/cart.py")
        editor.change("shop/cart.py", "def unsaved_wishlist(): ...\n")
        assert (await editor.search("unsaved_wishlist"))["results"]
        assert "unsaved_wishlist" not in await agent.names("unsaved_wishlist")

        source = "from shop.tax import sales_tax\ndef gift_wrap(fee):\n    sales_tax(fee, 'DE')\n"
        write_files(sample, {"shop/gifts.py": source})
        callers = (await agent.ask("calls", target="sales_tax"))["callers"]
        assert "gift_wrap" in [each["name"] for each in callers]
        assert (await editor.search("gift_wrap"))["results"][0]["name"] == "gift_wrap"

        write_files(sample, {"shop/gifts.py": source.replace("DE", "NL")})
        assert "sales_tax(fee, 'NL')" in (await agent.ask("context", task="gift_wrap"))["markdown"]
        (sample / "shop/gifts.py").unlink()
        assert "gift_wrap" not in await agent.names("gift_wrap")


async def test_an_older_client_gets_the_tools_that_the_command_prints(sample, tmp_path):
    async with agent_over_stdio(tmp_path, "--root", sample, mode="legacy") as agent:
        assert agent.client.instructions == USAGE
        listed = (await agent.client.list_tools()).tools
        served = [tool.model_dump(by_alias=True, exclude_none=True) for tool in listed]
        assert served == run(sample, "tools").json["tools"]
        with pytest.raises(MCPError, match="Use one of search, "):
            await agent.client.call_tool("no_such_tool", {})
        # Agents make several calls at once.
        names = ["sales_tax", "allocate", "Money", "debounce", "refund"]
        assert [found[0] for found in await asyncio.gather(*map(agent.names, names))] == names


def test_the_server_outlives_a_bad_line_and_ends_with_its_input(sample):
    command = [*CARDINAL, "mcp", "--root", sample]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'\xff not JSON\n{"jsonrpc":"2.0","id":7,"method":"ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["error"]["code"] == -32700
        assert any(b'"id":7' in line for line in server.stdout)
        server.stdin.close()
        assert server.wait() == 0


async def test_vs_code_gets_context_as_text_alone(sample):
    async with agent_on(sample, name="Visual Studio Code - Insiders") as agent:
        tools = (await agent.client.list_tools()).tools
        assert [tool.name for tool in tools if tool.output_schema is None] == ["context"]
        result = await agent.client.call_tool("context", {"task": "sales tax"})
        assert result.structured_content is None
        assert "def sales_tax" in result.content[0].text
        assert (await agent.names("sales_tax"))[0] == "sales_tax"


async def test_a_stopped_indexer_is_started_again(sample):
    async with agent_on(sample) as agent:
        await agent.ask("status")
        upkeep.stop(sample)
        write_files(sample, {"shop/gifts.py": "def gift_wrap(): ...\n"})
        assert (await agent.names("gift_wrap"))[0] == "gift_wrap"


async def test_an_unfinished_index_is_stated(sample):
    async with agent_on(sample, patience=0) as agent:
        for tool, arguments in [("search", {"query": "tax"}), ("status", {})]:
            (note, *_) = (await agent.ask(tool, **arguments))["notes"]
            assert note.startswith("Cardinal is still indexing")
        packed = await agent.ask("context", task="tax")
        assert packed["markdown"].startswith("Note: Cardinal is still indexing")
        assert "Cardinal is still indexing" in await agent.failure("impact", target="not_yet_read")


async def test_a_paused_index_answers_at_once_and_says_so(sample, open_engine):
    open_engine(root=sample).pause(True)
    source = "from shop.tax import sales_tax\ndef gift_wrap(fee):\n    sales_tax(fee, 'DE')\n"
    write_files(sample, {"shop/gifts.py": source})
    async with agent_on(sample) as agent:
        calls = await agent.ask("calls", target="sales_tax")
        assert calls["callers"][0]["name"] == "order_total"
        assert calls["notes"][0].startswith("Indexing is paused")


async def test_a_refused_root_is_told_to_the_agent(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    async with agent_on(tmp_path) as agent:
        assert "is your home folder" in await agent.failure("search", query="tax")
