"""The custom requests, the lens and the standard navigation requests."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from tests.lsp.editor import editor_on
from tests.lsp.graph.shop import FILES, MONEY, at, span
from tests.support import commit_all, write_files

USERS = [f"shop/user{number}.py" for number in range(10)]


def paths(places):
    return list(dict.fromkeys(place["path"] for place in places))


def point(editor, path, word):
    return editor.document(path), types.Position(*at(path, word))


async def test_impact_and_the_file_graph(tmp_path):
    async with editor_on(write_files(tmp_path, FILES)) as editor:
        await editor.until_ready()

        async def impact(path, word=None, **params):
            if word:
                params["position"] = dict(zip(("line", "character"), at(path, word), strict=True))
            document = {"uri": editor.uri(path)}
            return await editor.request("cardinal/impact", textDocument=document, **params)

        reply = await impact("shop/user3.py", "to_cents")
        assert (reply["known"], reply["isCoreModule"]) == (True, True)
        assert (reply["target"]["name"], reply["target"]["kind"]) == ("to_cents", "function")
        assert paths(reply["dependents"]) == [*USERS, "tests/test_money.py", "shop/money.py"]
        assert reply["dependents"][1] == {
            "uri": editor.uri("shop/user0.py"),
            "path": "shop/user0.py",
            "range": {"start": {"line": 4, "character": 11}, "end": {"line": 4, "character": 19}},
            "certain": True,
            "isTest": False,
            "kind": "call",
            "container": "price_0",
        }
        assert [(e["path"], e["depth"]) for e in reply["transitive"]] == [("shop/app.py", 2)]
        assert [(e["path"], e["name"]) for e in reply["tests"]] == [
            ("tests/test_money.py", "test_one")
        ]
        assert paths(reply["docs"]) == ["docs/guide.md"]
        assert (await impact("shop/user3.py", "to_cents", depth=1))["transitive"] == []

        enclosing = await impact("shop/user3.py", "to_cents", enclosing=True)
        assert enclosing["target"]["name"] == "price_3"
        assert paths(enclosing["dependencies"]) == ["shop/money.py"]
        assert (await impact("shop/money.py"))["target"]["kind"] == "file"
        guesses = (await impact("shop/money.py", "drain"))["dependents"]
        assert [(use["path"], use["certain"]) for use in guesses] == [("shop/loose.py", False)]

        for path in ("shop/run.sh", "shop/gone.py", "untitled:a"):
            unknown = await impact(path)
            assert (unknown["known"], unknown["dependents"]) == (False, [])
            assert unknown["reason"]
        with pytest.raises(JsonRpcInvalidParams, match="`depth` must be a whole number"):
            await impact("shop/money.py", depth=0)
        with pytest.raises(JsonRpcInvalidParams, match=r"`textDocument\.uri` must be a string"):
            await editor.request("cardinal/impact")

        graph = await editor.request("cardinal/graph")
        names = paths(graph["files"])
        money = graph["files"][names.index("shop/money.py")]
        assert (money["dependents"], money["isCoreModule"], money["isTest"]) == (10, True, False)
        assert [names.index("shop/app.py"), names.index("shop/user0.py")] in graph["edges"]
        (core,) = await editor.request("cardinal/coreModules")
        assert (core["uri"], core["reason"]) == (editor.uri("shop/money.py"), reply["coreReason"])

        without_git = await editor.request("cardinal/diffImpact")
        assert not without_git["known"]
        assert "not under git" in without_git["reason"]
        commit_all(tmp_path)
        assert (await editor.request("cardinal/diffImpact"))["changed"] == []
        editor.open("shop/money.py", MONEY.replace("100", "1000"))
        change = await editor.request("cardinal/diffImpact")
        assert [(e["name"], e["change"]) for e in change["changed"]] == [("to_cents", "modified")]
        assert paths(change["dependents"]) == [*USERS, "tests/test_money.py"]
        assert paths(change["tests"]) == ["tests/test_money.py"]


async def test_lenses_references_and_calls(tmp_path):
    async with editor_on(write_files(tmp_path, FILES)) as editor:
        await editor.until_ready()
        client = editor.client

        async def lenses(path):
            params = types.CodeLensParams(editor.document(path))
            return await client.text_document_code_lens_async(params)

        async def references(path, word, with_declaration=False):
            context = types.ReferenceContext(with_declaration)
            params = types.ReferenceParams(context, *point(editor, path, word))
            found = await client.text_document_references_async(params)
            return [(each.uri.rpartition("/")[2], each.range) for each in found]

        async def hierarchy(path, word):
            params = types.CallHierarchyPrepareParams(*point(editor, path, word))
            return await client.text_document_prepare_call_hierarchy_async(params)

        on_file, on_function = await lenses("shop/money.py")
        assert on_file.command.title == "Core module · 10 dependents"
        assert (on_function.command.title, on_function.range) == ("10 dependents", span(3, 4, 8))
        assert on_function.command.command == "cardinal.showDependents"
        uri, _, locations = on_function.command.arguments
        assert uri == editor.uri("shop/money.py")
        assert {each["uri"] for each in locations} == set(map(editor.uri, USERS))
        bare = types.CodeLens(on_function.range, data=on_function.data)
        assert (await client.code_lens_resolve_async(bare)).command == on_function.command
        assert not await lenses("shop/user0.py")

        assert await references("shop/user0.py", "price_0", with_declaration=True) == [
            ("user0.py", span(3, 4, 7)),
            ("app.py", span(0, 23, 7)),
            ("app.py", span(2, 14, 7)),
        ]
        assert await references("shop/money.py", "drain") == []

        (item,) = await hierarchy("shop/user0.py", "price_0")
        (caller,) = await client.call_hierarchy_incoming_calls_async(
            types.CallHierarchyIncomingCallsParams(item)
        )
        assert (caller.from_.name, list(caller.from_ranges)) == ("label", [span(2, 14, 7)])
        (callee,) = await client.call_hierarchy_outgoing_calls_async(
            types.CallHierarchyOutgoingCallsParams(item)
        )
        assert (callee.to.name, list(callee.from_ranges)) == ("to_cents", [span(4, 11, 8)])

        editor.open("shop/user9.py", "")
        (remaining,) = await lenses("shop/money.py")
        assert remaining.command.title == "9 dependents"

        features = ("hover", "codeLens", "references", "callHierarchy")
        settings = {"cardinal": {feature: {"enabled": False} for feature in features}}
        client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
        assert not await lenses("shop/money.py")
        assert not await references("shop/user0.py", "price_0")
        assert not await hierarchy("shop/user0.py", "price_0")
        assert not await editor.hover("shop/user0.py", *at("shop/user0.py", "price_0"))


async def test_a_folder_whose_change_is_not_known_is_a_gap_beside_the_others(tmp_path):
    commit_all(write_files(tmp_path / "repository", {"part/a.py": ""}))
    loose = write_files(tmp_path / "loose", {"b.py": ""})
    async with editor_on(tmp_path / "repository" / "part", loose) as editor:
        await editor.until_ready()
        change = await editor.request("cardinal/diffImpact")
        assert (change["changed"], change["known"]) == ([], False)
        assert "loose is not under git" in change["reason"]
        assert change["gitFolders"] == [(tmp_path / "repository" / ".git").as_uri()]
