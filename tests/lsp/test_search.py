import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import editor_on
from tests.support import write_files


def names(reply):
    return [result["name"] for result in reply["results"]]


async def test_a_description_finds_saved_and_unsaved_code(model, sample):
    async with editor_on(sample) as editor:
        await editor.until_ready()
        reply = await editor.search("make photos smaller", limit=3)
        best = reply["results"][0]
        assert (reply["semantic"], reply["weak"], reply["status"]["state"]) == (
            True,
            False,
            "ready",
        )
        assert (best["name"], best["kind"]) == ("thumbnail_size", "function")
        assert best["location"]["uri"] == editor.uri("shop/thumbnails.py")
        assert best["location"]["range"]["start"] == {"line": 3, "character": 0}
        assert 0 < best["similarity"] <= 1
        assert len(reply["results"]) == 3

        editor.open("shop/thumbnails.py")
        editor.change("shop/thumbnails.py", 'def brew():\n    """Boil water and steep tea."""\n')
        assert names(await editor.search("prepare a hot drink"))[0] == "brew"
        assert "thumbnail_size" not in names(await editor.search("thumbnail_size"))

        editor.close("shop/thumbnails.py")
        assert names(await editor.search("thumbnail_size"))[0] == "thumbnail_size"
        assert "brew" not in names(await editor.search("brew"))

        position = {"line": 4, "character": 0}
        document = {"uri": editor.uri("shop/thumbnails.py")}
        similar = await editor.request("cardinal/similar", textDocument=document, position=position)
        assert similar["semantic"]
        assert similar["results"]
        assert "thumbnail_size" not in names(similar)

        kinds = await editor.until(
            lambda: [
                [report.kind for report in reports]
                for reports in editor.client.progress_reports.values()
                if reports and reports[-1].kind == "end"
            ]
        )
        assert (kinds[0][0], kinds[0][-1]) == ("begin", "end")


async def test_without_a_model_text_search_works_and_the_status_says_why(sample):
    async with editor_on(sample, capabilities=types.ClientCapabilities()) as editor:
        await editor.until_ready()
        reply = await editor.search("thumbnail")
        assert reply["semantic"] is False
        assert reply["results"][0]["similarity"] is None
        assert "model is set to none" in (await editor.request("cardinal/status"))["message"]
        assert not editor.client.progress_reports

        found = await editor.client.workspace_symbol_async(
            types.WorkspaceSymbolParams("Gateway.cha")
        )
        assert (found[0].name, found[0].container_name) == ("charge", "Gateway")


async def test_every_folder_is_searched_and_named_once(tmp_path):
    shop, blog, wiki = (
        write_files(tmp_path / name, {"src/main.py": f"def launch_{name}(): ...\n"})
        for name in ("my shop [ñ]", "blog", "wiki")
    )
    write_files(shop, {"src/main.py": "def launch_shop(): ...\n"})
    async with editor_on(shop, blog, blog / "src") as editor:
        await editor.until_ready()
        event = types.WorkspaceFoldersChangeEvent(
            [types.WorkspaceFolder(wiki.as_uri(), "wiki")], []
        )
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )
        await editor.until_status(
            lambda status: status["state"] == "ready" and status["files"] == 4
        )
        results = (await editor.search("launch kind:function"))["results"]
        assert sorted(r["name"] for r in results) == ["launch_blog", "launch_shop", "launch_wiki"]
        places = {r["name"]: (r["folder"], r["location"]["uri"]) for r in results}
        assert places["launch_shop"] == ("my shop [ñ]", (shop / "src/main.py").as_uri())
        assert places["launch_wiki"] == ("wiki", (wiki / "src/main.py").as_uri())


async def test_opening_a_secret_or_ignored_file_does_not_make_it_searchable(tmp_path):
    files = {".gitignore": "gen/\n", "gen/out.py": "def zebra(): ...\n", ".env": "ZEBRA=1\n"}
    async with editor_on(write_files(tmp_path, files)) as editor:
        await editor.until_ready()
        editor.open("gen/out.py")
        editor.open(".env")
        editor.open("untitled:Untitled-1", "def zebra(): ...\n")
        editor.open("new.py", "def zebra_crossing(): ...\n")
        found = (await editor.search("zebra"))["results"]
        assert {each["path"] for each in found} == {"new.py", "Untitled-1.txt"}
        answer = await editor.request(
            "cardinal/explainFile", textDocument={"uri": editor.uri("gen/out.py")}
        )
        assert answer == {"indexed": False, "reason": "ignored by `gen/` (.gitignore:1)"}


@pytest.mark.parametrize("separator", ["\f", "\u2028"])
async def test_only_real_line_ends_count_for_an_edit(tmp_path, separator):
    text = f"# a{separator}b\r\n\r\ndef old_name(): ...\r\n"
    async with editor_on(write_files(tmp_path, {"a.py": text.encode()})) as editor:
        await editor.until_ready()
        editor.open("a.py")
        editor.change("a.py", "new", types.Range(types.Position(2, 4), types.Position(2, 7)))
        best = (await editor.search("new_name"))["results"][0]
        assert (best["name"], best["location"]["range"]["start"]["line"]) == ("new_name", 2)


async def test_a_cancelled_search_is_answered_as_cancelled(sample):
    async with editor_on(sample) as editor:
        await editor.until_ready()
        # The search must first wait for a worker to start and parse this buffer.
        editor.open("big.py", "def f(): ...\n" * 5000)
        protocol = editor.client.protocol
        pending = protocol.send_request("workspace/semanticSearch", {"query": "tax"}, msg_id="slow")
        protocol.notify(types.CANCEL_REQUEST, types.CancelParams("slow"))
        with pytest.raises(JsonRpcException) as raised:
            await asyncio.wrap_future(pending)
        assert raised.value.code == types.LSPErrorCodes.RequestCancelled
        assert (await editor.search("tax"))["results"]


@pytest.mark.parametrize(("label", "units"), [("ab", 2), ("😀é", 3)])
async def test_a_hit_spans_its_definition_in_the_clients_units(tmp_path, label, units):
    text = f"class Shop:\n    def greet(self):\n        return '{label}'\n"
    async with editor_on(write_files(tmp_path, {"a.py": text})) as editor:
        await editor.until_ready()
        best = (await editor.search("greet"))["results"][0]
        ends = [
            [tuple(end.values()) for end in span.values()]
            for span in (best["location"]["range"], best["selectionRange"])
        ]
        assert ends == [[(1, 4), (2, 17 + units)], [(1, 8), (1, 13)]]


async def test_exact_search_reads_unsaved_text_in_the_clients_columns(sample):
    async with editor_on(sample) as editor:
        await editor.until_ready()
        editor.open("shop/tax.py")
        editor.change("shop/tax.py", 'def flag():\n    return "😀" + RATES\n')
        reply = await editor.request(
            "cardinal/grep", pattern="rates", ignoreCase=True, filters="lang:py"
        )
        (match,) = reply["matches"]
        assert (match["definition"], reply["total"], reply["gaps"]) == ("flag", 1, [])
        assert match["location"]["range"]["start"] == {"line": 1, "character": 18}


async def test_an_untitled_document_is_searched_and_depends_on_nothing(tmp_path):
    async with editor_on(write_files(tmp_path, {"tax.py": "def rate(): ...\n"})) as editor:
        await editor.until_ready()
        text = "from tax import rate\n\ndef zebra_total(): rate()\n"
        editor.open("untitled:Untitled-1", text, language="python")
        best = (await editor.search("zebra_total"))["results"][0]
        assert (best["location"]["uri"], best["kind"]) == ("untitled:Untitled-1", "function")
        assert not (await editor.search("rate"))["results"][0]["dependentsCount"]
        editor.close("untitled:Untitled-1")
        assert all(
            hit["path"] == "tax.py" for hit in (await editor.search("zebra_total"))["results"]
        )
