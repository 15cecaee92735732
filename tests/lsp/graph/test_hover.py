import re
from urllib.parse import unquote

from lsprotocol import types

from cardinal.engine import Engine
from tests.lsp.editor import editor_on
from tests.lsp.graph.shop import FILES, MONEY, at
from tests.support import write_files

LINK = re.compile(r"\[((?:\\.|[^\\\]])*)\]\(([^()\s]*)\)")


def links(editor, hover):
    """Each link's target, relative to the root, by its label."""
    found = LINK.findall(hover)
    return {label: unquote(uri.removeprefix(editor.uri("") + "/")) for label, uri in found}


def prose(hover):
    return LINK.sub(r"\1", hover).replace("\\", "")


async def test_what_a_hover_says(tmp_path):
    async with editor_on(write_files(tmp_path, FILES)) as editor:
        await editor.until_ready()

        async def hover(path, word):
            return await editor.hover(path, *at(path, word))

        on_definition = await hover("shop/money.py", "to_cents(amount")
        assert prose(on_definition).split("\n") == [
            "⚠ **In a core module**: 10 files outside the tests depend on it;"
            " 10 or more make a core module among 14 source files.",
            "",
            "**10 dependents** (1 more indirectly): user0.py, user1.py, user2.py, user3.py,"
            " user4.py, user5.py and 4 more  ",
            "In its own file: Wallet.drain  ",
            "Tests: test_money.py  ",
            "Docs: guide.md",
        ]
        targets = links(editor, on_definition)
        assert targets["user0.py"] == "shop/user0.py#L5"
        assert targets[r"test\_money.py"] == "tests/test_money.py#L4"
        assert targets["guide.md"] == "docs/guide.md#L3"
        assert await hover("shop/user3.py", "to_cents") == on_definition
        assert await hover("docs/guide.md", "to_cents") == on_definition

        on_file = await editor.hover("shop/money.py", 0, 3)
        assert on_file.startswith("⚠ **Core module**: 10 files")
        assert await hover("shop/user3.py", "money") == on_file

        plain = await hover("shop/user0.py", "price_0")
        assert prose(plain) == "**1 dependent**: app.py"
        # The emoji before it takes two of the client's columns.
        assert await editor.hover("shop/app.py", 2, len("label = '..', ")) == plain
        assert prose(await hover("shop/money.py", "drain")) == "Possibly used by: loose.py"

        for path, word in [
            ("shop/money.py", "unused"),
            ("shop/money.py", "round"),
            ("shop/money.py", "amount"),
            ("shop/loose.py", "drain"),
            ("shop/run.sh", "greet()"),
        ]:
            assert await hover(path, word) is None, word
        for path, line in [("shop/money.py", 999), ("shop/__init__.py", 0), ("untitled:a", 0)]:
            assert await editor.hover(path, line, 0) is None

        # Unsaved buffers count on both sides, until they are closed.
        editor.open("shop/money.py")
        editor.change("shop/money.py", "\n\n" + MONEY)
        editor.open("shop/new.py", "from shop import money\nmoney.unused()\n")
        line, column = at("shop/money.py", "unused")
        moved = await editor.hover("shop/money.py", line + 2, column)
        assert links(editor, moved) == {"new.py": "shop/new.py#L2"}
        editor.close("shop/new.py")
        assert await editor.hover("shop/money.py", line + 2, column) is None


async def test_odd_paths_stay_text_and_namesakes_get_their_folder(tmp_path):
    user = "import { rate } from '@/tax'\nrate()\n"
    users = ["app/[sku]/page.tsx", "app/(é 店)/page.tsx", "a_*b*_ `c` <i>#1%.ts", "cart/util.ts"]
    files = {"tax.ts": "export function rate() {}\n", "other/util.ts": ""}
    root = write_files(tmp_path / "my shop", files | dict.fromkeys(users, user))
    async with editor_on(root, capabilities=types.ClientCapabilities()) as editor:
        await editor.until_ready()
        assert links(editor, await editor.hover("tax.ts", 0, 17)) == {
            r"a\_\*b\*\_ \`c\` \<i\>\#1%.ts": "a_*b*_ `c` <i>#1%.ts#L2",
            r"\(é 店\)/page.tsx": "app/(é 店)/page.tsx#L2",
            r"\[sku\]/page.tsx": "app/[sku]/page.tsx#L2",
            "cart/util.ts": "cart/util.ts#L2",
        }


async def test_an_unfinished_index_never_reports_zero(tmp_path):
    root = write_files(tmp_path, FILES)
    async with editor_on(root) as editor:
        await editor.until_ready()
        await editor.request("cardinal/pause", paused=True)
        write_files(root, {"shop/late.py": "from shop.money import unused\n\ndef late(): ...\n"})
        with Engine(root) as engine:
            engine.refresh()
        await editor.until_status(lambda status: status["paused"] and status["state"] != "ready")

        unused = at("shop/money.py", "unused")
        unknown = "_Dependents are not known. Indexing is paused, so results may be missing._"
        assert await editor.hover("shop/money.py", *unused) == unknown
        assert await editor.hover("shop/late.py", 2, 5) == unknown
        partial = await editor.hover("shop/user0.py", *at("shop/user0.py", "price_0"))
        assert partial.endswith("\n\n_Indexing is paused, so results may be missing._")
        document = {"uri": editor.uri("shop/money.py")}
        assert not (await editor.request("cardinal/impact", textDocument=document))["known"]

        await editor.request("cardinal/pause", paused=False)
        await editor.until_ready()
        assert "late.py" in await editor.hover("shop/money.py", *unused)
