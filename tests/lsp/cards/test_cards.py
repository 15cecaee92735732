"""Cards through a real server."""

import asyncio
import shutil
from urllib.parse import urlsplit

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.cards.support import card, write
from tests.lsp.editor import editor_on
from tests.support import commit_all, when_free

CONFIG, IDS = ".llmnav/config.json", ".llmnav/ids.jsonl"
NOTHING = types.ClientCapabilities()


def codes(editor, path):
    return [diagnostic.code for diagnostic in editor.diagnostics(path)]


async def until_codes(editor, wanted):
    await editor.until(lambda: all(codes(editor, path) == wanted[path] for path in wanted))


def at(text, word):
    before = text[: text.rindex(word)].split("\n")
    return types.Position(len(before) - 1, len(before[-1]))


def edited(text, edits):
    """For ASCII text."""
    lines = text.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = (
            sum(map(len, lines[: p.line])) + p.character for p in (edit.range.start, edit.range.end)
        )
        text = text[:start] + edit.new_text + text[end:]
    return text


async def actions(editor, path, position, trigger=None):
    context = types.CodeActionContext([], trigger_kind=trigger)
    params = types.CodeActionParams(editor.document(path), types.Range(position, position), context)
    return await editor.client.text_document_code_action_async(params)


async def test_diagnostics_follow_typing_and_the_disk(tmp_path):
    user = card("a.user", "rel=policy>a.fee")
    write(
        tmp_path, {"fee.ts": card("a.fee"), "my dir/[id].ts": user, "bad.py": card(stability="x")}
    )
    async with editor_on(tmp_path, capabilities=NOTHING) as editor:
        await until_codes(editor, {"bad.py": ["LNV005"]})
        page = urlsplit(editor.diagnostics("bad.py")[0].code_description.href)
        assert (page.path.endswith("/rules.md"), page.fragment) == (True, "lnv005")

        editor.open("fee.ts")
        editor.change("fee.ts", card("a.user"))
        await until_codes(editor, {"fee.ts": ["LNV002"], "my dir/[id].ts": ["LNV002", "LNV008"]})
        editor.close("fee.ts")
        await until_codes(editor, {"fee.ts": [], "my dir/[id].ts": []})

        # Ignored by git, but scanned by `check`.
        write(tmp_path, {".gitignore": "new/", "new/deep/a.go": card("a.new", "risk=x")})
        await until_codes(editor, {"new/deep/a.go": ["LNV005"]})
        write(tmp_path, {"new/deep/a.go": card("A")})
        await until_codes(editor, {"new/deep/a.go": ["LNV002"]})
        when_free(shutil.rmtree, tmp_path / "new")
        await until_codes(editor, {"new/deep/a.go": []})

        write(tmp_path, {CONFIG: '{"excludeFile": ["bad.py"]}'})
        await until_codes(editor, {CONFIG: ["CONFIG"], "bad.py": []})
        text = editor.open(CONFIG)
        (fix,) = await actions(editor, CONFIG, types.Position(0, 3))
        editor.change(CONFIG, edited(text, fix.edit.changes[editor.uri(CONFIG)]))
        write(tmp_path, {IDS: "\n[]\n", "near.ts": card(scope="modul")})
        await until_codes(
            editor, {CONFIG: [], "bad.py": [], IDS: ["LNV002"], "near.ts": ["CRD001"]}
        )
        assert editor.diagnostics(IDS)[0].range.start.line == 1
        write(tmp_path, {"cardinal.toml": '[diagnostics]\ndisable = ["CRD001"]\n'})
        await until_codes(editor, {"near.ts": []})

        off = types.DidChangeConfigurationParams({"cards": {"enabled": False}})
        editor.client.workspace_did_change_configuration(off)
        await until_codes(editor, {IDS: []})


@pytest.mark.parametrize(("encoding", "width"), [("utf-16", 2), ("utf-8", 4)])
async def test_ranges_are_in_the_clients_units(tmp_path, encoding, width):
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    async with editor_on(
        tmp_path, capabilities=types.ClientCapabilities(general=general)
    ) as editor:
        editor.open("a.ts", "//\f\u2028\n" + card("a.b", "search=🚢|util"))
        (found,) = await editor.until(lambda: editor.diagnostics("a.ts"))
        assert str(found.range) == f"4:{8 + width}-4:{12 + width}"


async def test_editing_a_card(tmp_path):
    text = card("a.user", "rel=policy>a.fee", stability="contrat").replace("\n", "\r\n")
    text += "/** Lift it. */\r\nfunction lift() {}\r\n"
    write(tmp_path, {"a.ts": text, "fee.ts": "\n" + card("a.fee", "invariant=<b> & [x](y)")})
    async with editor_on(tmp_path) as editor:
        client, document, uri = editor.client, editor.document("a.ts"), editor.uri("a.ts")
        editor.open("a.ts")
        (fix,) = await actions(editor, "a.ts", at(text, "contrat"))
        assert (fix.title, fix.is_preferred) == ("Change to contract", True)
        text = edited(text, fix.edit.changes[uri])
        editor.change("a.ts", text)
        (add,) = await actions(editor, "a.ts", at(text, "lift"))
        assert "role=Lift it.\r\nstability=implementation\r\n*/\r\n/**" in edited(
            text, add.edit.changes[uri]
        )

        target = at(text, "a.fee")
        listed = await client.text_document_completion_async(
            types.CompletionParams(document, target)
        )
        assert [item.label for item in listed.items] == ["a.fee"]
        assert r"Invariant: \<b\> \& \[x\]\(y\)" in await editor.hover(
            "a.ts", target.line, target.character
        )
        (found,) = await client.text_document_definition_async(
            types.DefinitionParams(document, target)
        )
        assert (found.uri, str(found.range)) == (editor.uri("fee.ts"), "2:3-2:8")
        asked = types.ReferenceParams(types.ReferenceContext(True), document, target)
        assert len(await client.text_document_references_async(asked)) == 2
        tokens = await client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(document)
        )
        assert list(tokens.data[:15]) == [0, 12, 4, 0, 0, 1, 0, 2, 1, 0, 0, 3, 6, 2, 0]

        with pytest.raises(JsonRpcException, match="not a valid ID"):
            await client.text_document_rename_async(types.RenameParams(document, target, "Dues"))
        edit = await client.text_document_rename_async(
            types.RenameParams(document, target, "a.dues")
        )
        creation, *rewrites = edit.document_changes
        by_uri = {each.text_document.uri: each.edits for each in rewrites}
        assert set(by_uri) == {uri, editor.uri("fee.ts"), creation.uri}
        assert '"state":"redirect","to":"a.dues"' in edited("", by_uri[editor.uri(IDS)])
        assert not (tmp_path / ".llmnav").exists()


async def test_a_card_follows_its_definition_to_every_use(tmp_path):
    fields = ("invariant=Never negative.", "risk=concurrency")
    fee = card("a.fee", *fields, scope="symbol", opener="#") + "@cache\ndef fee(days): ...\n"
    write(tmp_path, {"fee.py": fee, "user.py": "from fee import fee as due\ndue(1)\n"})
    commit_all(tmp_path)
    async with editor_on(tmp_path) as editor:
        await editor.until_ready()
        for place in (("user.py", 1, 1), ("fee.py", 8, 5)):
            hover = await editor.hover(*place)
            assert all(part in hover for part in ("berth fee", "Never negative", "concurrency"))

        editor.open("fee.py")
        editor.change("fee.py", changed := fee.replace("days", "days, rate"))
        notice, invariants = await editor.until(lambda: editor.diagnostics("fee.py"))
        assert invariants.message.split("\n")[1:] == [
            "Invariant: Never negative.",
            "Risks: concurrency",
        ]
        assert invariants.severity == types.DiagnosticSeverity.Information
        assert (notice.code, notice.range.start.line) == ("CRD005", 8)
        assert '"def fee(days)"' in notice.message
        assert {each.location.uri for each in notice.related_information} == {editor.uri("user.py")}
        write(tmp_path, {"fee.py": changed})
        await asyncio.to_thread(commit_all, tmp_path)
        await until_codes(editor, {"fee.py": []})


async def test_a_repository_without_cards_is_left_in_peace(tmp_path):
    write(tmp_path, {"a.py": "def f(): ...\n"})
    async with editor_on(tmp_path) as editor:
        await editor.until_ready()
        for path, text in (("a.py", None), ("empty.ts", ""), ("untitled:1", card(stability="x"))):
            editor.open(path, text)
            assert await actions(editor, path, types.Position(0, 4)) == ()
            params = types.CompletionParams(editor.document(path), types.Position(9, 9))
            assert await editor.client.text_document_completion_async(params) is None
        (asked,) = await actions(
            editor, "a.py", types.Position(0, 4), types.CodeActionTriggerKind.Invoked
        )
        assert asked.title == "Add a card to f"
        assert editor.client.diagnostics == {}


async def test_the_unedited_tab_of_a_moved_or_deleted_file_counts_for_nothing(tmp_path):
    fee = card("a.fee")
    write(tmp_path, {"fee.ts": fee, "user.ts": card("a.user", "rel=policy>a.fee")})
    async with editor_on(tmp_path) as editor:
        editor.open("fee.ts")
        await editor.hover("fee.ts", 1, 4)
        when_free((tmp_path / "fee.ts").rename, tmp_path / "dues.ts")
        write(tmp_path, {"seen.ts": card("a.seen", stability="x")})
        await until_codes(editor, {"seen.ts": ["LNV005"]})
        assert codes(editor, "fee.ts") == codes(editor, "dues.ts") == []

        (tmp_path / "dues.ts").unlink()
        await until_codes(editor, {"user.ts": ["LNV008"]})
        editor.change("fee.ts", fee + "\n")
        await until_codes(editor, {"user.ts": []})


async def test_a_typo_in_the_config_leaves_hover_and_rename(tmp_path):
    text = card("a.fee")
    write(tmp_path, {"a.mts": text, CONFIG: '{"includeExtensions": [".mts"], "lnit": {}}'})
    async with editor_on(tmp_path) as editor:
        await until_codes(editor, {CONFIG: ["CONFIG"]})
        assert "berth fee" in await editor.hover("a.mts", 1, 4)
        asked = types.RenameParams(editor.document("a.mts"), at(text, "a.fee"), "a.dues")
        assert (await editor.client.text_document_rename_async(asked)).document_changes


async def test_an_overloaded_functions_card_shows_on_each_overload_and_use(tmp_path):
    overloads = "export function fee(a: 1): 1;\nexport function fee(a: 2): 2;\n"
    text = overloads + card(scope="symbol") + "export function fee(a: any) { return a; }\n"
    write(tmp_path, {"fee.ts": text, "user.ts": 'import { fee } from "./fee";\nfee(1);\n'})
    async with editor_on(tmp_path) as editor:
        await editor.until_ready()
        for place in (("fee.ts", 0, 17), ("fee.ts", 1, 17), ("fee.ts", 7, 17), ("user.ts", 1, 1)):
            assert "berth fee" in await editor.hover(*place), place


async def test_a_first_card_in_a_file_that_is_not_checked(tmp_path):
    text = "class Pier:\n    def moor(self):\n        pass\n"
    write(tmp_path, {"bin/pier.py": text})
    async with editor_on(tmp_path) as editor:
        editor.open("bin/pier.py")
        inside = types.Position(2, 8)
        context = types.CodeActionContext([], only=["refactor.addCard"])
        params = types.CodeActionParams(
            editor.document("bin/pier.py"), types.Range(inside, inside), context
        )
        offered = await editor.client.text_document_code_action_async(params)
        assert [each.title for each in offered] == [
            *("Add a card to moor", "Add a card to Pier", "Add a file card", "Add a module card")
        ]
        drafted = edited(text, offered[0].edit.changes[editor.uri("bin/pier.py")])
        assert drafted.split("\n")[offered[0].data["blankLine"]] == "    # role="
        editor.change("bin/pier.py", drafted)
        await until_codes(editor, {"bin/pier.py": ["CRD006"]})


async def test_opening_a_file_does_not_publish_its_diagnostics_again(tmp_path):
    """In VS Code that would cancel the first request for quick fixes."""
    text = card(stability="contrat")
    write(tmp_path, {"a.ts": text})
    async with editor_on(tmp_path) as editor:
        await until_codes(editor, {"a.ts": ["LNV005"]})
        del editor.client.diagnostics[editor.uri("a.ts")]
        editor.open("a.ts")
        assert await actions(editor, "a.ts", at(text, "contrat"))
        assert editor.diagnostics("a.ts") == []
