"""Malformed messages, the server's life, and documents as clients really send them."""

import subprocess
import sys

import psutil
import pytest
from lsprotocol import types

from cardinal.engine import Engine
from cardinal.lsp.documents import Documents
from cardinal.lsp.positions import Lines
from tests.indexer.support import has_ended, indexer_of, project
from tests.lsp.editor import editor_on
from tests.lsp.raw import RawClient
from tests.support import until, write_files

SEARCH = "workspace/semanticSearch"


def test_every_malformed_request_gets_an_answer_that_names_the_cause(tmp_path):
    with RawClient(write_files(tmp_path, project(1)), stderr=subprocess.PIPE) as client:
        assert client.request(SEARCH, {"query": "a"})["error"]["code"] == -32002
        client.initialize()
        for method, params, code, cause in [
            (SEARCH, None, -32602, "`query` must be a string"),
            (SEARCH, ["start"], -32602, "must be an object"),
            (SEARCH, {"query": " "}, -32602, "empty"),
            (SEARCH, {"query": "a" * 1_000_001}, -32602, "over the limit"),
            (SEARCH, {"query": "a", "limit": 10**9}, -32602, "`limit` must be"),
            (SEARCH, {"query": "a", "threshold": "high"}, -32602, "`threshold` must be"),
            ("cardinal/explainFile", {"textDocument": 3}, -32602, "`textDocument` must be"),
            ("textDocument/hover", {"position": {}}, -32602, "textDocument"),
            ("textDocument/hover", None, -32602, "textDocument/hover"),
            ("cardinal/dance", {}, -32601, "cardinal/dance"),
            ("initialize", {"capabilities": {}}, -32600, "only once"),
        ]:
            error = client.request(method, params)["error"]
            assert error["code"] == code and cause in error["message"], error
        unreadable = (b"{nonsense", b"\xff", b"[" * 100_000, b"9" * 5_000)
        for message, code in [*((each, -32700) for each in unreadable), (b"[]", -32600)]:
            client.send(message)
            assert client.response()["error"]["code"] == code
        client.send({"method": "textDocument/didOpen", "params": {"textDocument": None}})
        client.send({"method": "$/cancelRequest", "params": {"id": "unknown"}})
        client.send({"method": "cardinal/windowFocused", "params": {}})
        client.send({"id": "unasked", "result": None})
        odd = {"query": "start \ud800\0", "jsonrpc": "2.0", "from": {"a-b": 1}}
        assert "results" in client.request(SEARCH, odd)["result"]

        assert client.request("shutdown")["result"] is None
        client.send({"method": "exit"})
        assert b"Traceback" not in client.process.stderr.read()
        assert client.process.wait() == 0


def test_leaving_with_a_request_unanswered_logs_no_error(tmp_path):
    with RawClient(write_files(tmp_path, project(1)), stderr=subprocess.PIPE) as client:
        client.initialize()
        client.send({"id": 1, "method": SEARCH, "params": {"query": "start"}})
        client.send({"id": 2, "method": "shutdown"})
        client.send({"method": "exit"})
        assert b"Traceback" not in client.process.stderr.read()
        assert client.process.wait() == 0


@pytest.mark.parametrize("death", ["closes the pipe", "leaves the pipe open"])
def test_nothing_outlives_an_editor_that_dies_mid_index(tmp_path, death):
    root = write_files(tmp_path, project(300))
    wait = [sys.executable, "-c", "input()"]
    with RawClient(root) as client, subprocess.Popen(wait, stdin=subprocess.PIPE) as editor:
        client.initialize(processId=editor.pid)
        with Engine(root) as engine:
            indexer = indexer_of(engine.location)
        until(indexer.children)
        processes = [psutil.Process(client.process.pid), indexer]
        processes += [child for each in processes for child in each.children()]
        client.request("cardinal/status", {})
        editor.kill()
        editor.wait()
        if death == "closes the pipe":
            client.process.stdin.close()
        until(lambda: all(map(has_ended, processes)))


async def test_answers_come_while_the_first_index_is_held_up(tmp_path):
    write_files(tmp_path, {"tax.py": "def rate(): ...\n", "cart.py": "from tax import rate\n"})
    with Engine(tmp_path) as engine:
        engine.pause(True)
        indexer = indexer_of(engine.location)
        indexer.suspend()
        async with editor_on(tmp_path) as editor:
            try:
                editor.open("tax.py")
                reply = await editor.search("rate")
                assert reply["results"][0]["name"] == "rate"
                assert reply["status"]["state"] == "scanning"
                assert "still indexing" in await editor.hover("tax.py", 0, 5)
            finally:
                indexer.resume()
            await editor.request("cardinal/pause", paused=False)
            await editor.until_ready()
            assert "cart.py" in await editor.hover("tax.py", 0, 5)


async def test_two_editors_carry_on_when_the_indexer_is_killed(tmp_path):
    root = write_files(tmp_path, project(3))
    async with editor_on(root) as one, editor_on(root) as two:
        await one.until_ready()
        await two.until_ready()
        with Engine(root) as engine:
            indexer_of(engine.location).kill()
        write_files(root, {"new.py": "def newcomer(): ...\n"})
        for editor in (one, two):
            assert (await editor.search("start"))["results"]
        for editor in (one, two):
            await editor.until_status(lambda s: (s["state"], s["files"]) == ("ready", 4))
            assert (await editor.search("newcomer"))["results"][0]["path"] == "new.py"


async def test_a_wrong_setting_or_a_missing_folder_degrades_until_it_is_mended(tmp_path):
    root = tmp_path / "later"
    async with editor_on(root) as editor:
        await editor.until_status(lambda status: "does not exist" in status.get("reason", ""))
        assert (await editor.search("rate"))["status"]["state"] == "degraded"
        write_files(root, {"cardinal.toml": "colour = 3\n", "tax.py": "def rate(): ...\n"})
        await editor.until_status(lambda status: "`colour`" in status.get("reason", ""))
        (root / "cardinal.toml").unlink()
        await editor.until_ready()
        assert (await editor.search("rate"))["results"]


async def test_odd_positions_and_paths(tmp_path):
    page = "my shop/app/[sku]/страница (1).ts"
    files = {"empty.py": "", "tax.ts": "export const rate = 1\n"}
    write_files(tmp_path, {**files, page: "import { rate } from '../../../tax'\n"})
    async with editor_on(tmp_path) as editor:
        await editor.until_ready()
        assert f"({editor.uri(page)}" in await editor.hover("tax.ts", 0, 14)
        for path, text in {**files, "untitled:Untitled-1": "# llmnav/1 module\n"}.items():
            editor.open(path, text)
            for line, character in [(text.count("\n"), 0), (0, 9999), (9999, 9999)]:
                assert isinstance(await editor.hover(path, line, character), str | None)
                position = types.Position(line, character)
                await editor.client.text_document_completion_async(
                    types.CompletionParams(editor.document(path), position)
                )
        assert await editor.hover("never/opened.py", 3, 3) is None


def test_every_spelling_of_a_drive_is_one_document():
    documents = Documents()
    documents.open("file:///c%3A/p/a.py", 1, "one")
    documents.change("file:///C:/p/a.py", 2, [types.TextDocumentContentChangeWholeDocument("two")])
    assert [(each.uri, each.text) for each in documents] == [("file:///c%3A/p/a.py", "two")]


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_columns_are_in_the_clients_units(encoding, units):
    lines = Lines("\f\u2028\n😀é = 1\n", encoding)
    assert lines.position(2, 2) == types.Position(1, units)
    assert lines.locate(types.Position(1, units)) == (2, 2)
    assert lines.offset(types.Position(1, units)) == 5
    assert lines.offset(types.Position(99, 0)) == 10
