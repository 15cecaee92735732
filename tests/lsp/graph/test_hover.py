import json
import re
from urllib.parse import unquote

from lsprotocol import types

from cardinal.engine import Engine
from tests.lsp.editor import editor_on
from tests.lsp.graph.shop import FILES, MONEY, at
from tests.support import legal, write_files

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
            "**to_cents** · ⚠ in a core module · 10 dependents: user0.py, user1.py and 8 more  ",
            "1 indirect · used in its own file by Wallet.drain · tests: test_money.py"
            " · docs: guide.md",
        ]
        targets = links(editor, on_definition)
        assert targets["user0.py"] == "shop/user0.py#L5"
        assert targets[r"test\_money.py"] == "tests/test_money.py#L4"
        assert targets["guide.md"] == "docs/guide.md#L3"
        assert await hover("shop/user3.py", "to_cents") == on_definition
        assert await hover("docs/guide.md", "to_cents") == on_definition

        on_file = await editor.hover("shop/money.py", 0, 3)
        assert on_file.startswith("**money.py** · ⚠ core module · 10 dependents")
        assert await hover("shop/user3.py", "money") == on_file

        plain = await hover("shop/user0.py", "price_0")
        assert prose(plain) == "**price_0** · 1 dependent: app.py"
        # The emoji before it takes two of the client's columns.
        assert await editor.hover("shop/app.py", 2, len("label = '..', ")) == plain
        possible = "**Wallet.drain** · possibly used by loose.py"
        assert prose(await hover("shop/money.py", "drain")) == possible
        assert await hover("shop/money.py", "unused") == "**unused** · no uses found"

        for path, word in [
            ("tests/test_money.py", "test_one"),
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
        assert await editor.hover("shop/money.py", line + 2, column) == "**unused** · no uses found"


async def test_odd_paths_stay_text_and_namesakes_get_their_folder(tmp_path):
    user = "import { rate } from '@/tax'\nrate()\n"
    odd, escaped = "a_*b*_ `c` <i>#1%.ts", r"a\_\*b\*\_ \`c\` \<i\>\#1%.ts"
    if legal(odd) != odd:
        odd, escaped = "a_b_ `c` #1%.ts", r"a\_b\_ \`c\` \#1%.ts"
    users = ["app/[sku]/page.tsx", "app/(é 店)/page.tsx", odd]
    files = {"tax.ts": "export function rate() {}\nexport function fee() {}\n", "other/util.ts": ""}
    files["cart/util.ts"] = user.replace("rate", "fee")
    root = write_files(tmp_path / "my shop", files | dict.fromkeys(users, user))
    async with editor_on(root, capabilities=types.ClientCapabilities()) as editor:
        await editor.until_ready()
        assert links(editor, await editor.hover("tax.ts", 0, 17)) == {
            escaped: f"{odd}#L2",
            r"\(é 店\)/page.tsx": "app/(é 店)/page.tsx#L2",
            r"\[sku\]/page.tsx": "app/[sku]/page.tsx#L2",
        }
        assert links(editor, await editor.hover("tax.ts", 1, 17)) == {
            "cart/util.ts": "cart/util.ts#L2"
        }


async def test_an_unfinished_index_never_reports_zero(tmp_path):
    root = write_files(tmp_path, FILES)
    async with editor_on(root) as editor:
        await editor.until_ready()
        await editor.request("cardinal/pause", paused=True)
        write_files(root, {"shop/late.py": "from shop.money import unused\n\ndef late(): ...\n"})
        with Engine(root) as engine:
            engine.catch_up()
        await editor.until_status(lambda status: status["paused"] and status["state"] != "ready")

        unused = at("shop/money.py", "unused")
        unknown = " · dependents not known  \n_Indexing is paused, so results may be missing._"
        assert await editor.hover("shop/money.py", *unused) == "**unused**" + unknown
        assert await editor.hover("shop/late.py", 2, 5) == "**late**" + unknown
        partial = await editor.hover("shop/user0.py", *at("shop/user0.py", "price_0"))
        assert partial.endswith("\n_Indexing is paused, so results may be missing._")
        document = {"uri": editor.uri("shop/money.py")}
        assert not (await editor.request("cardinal/impact", textDocument=document))["known"]

        await editor.request("cardinal/pause", paused=False)
        await editor.until_ready()
        assert "late.py" in await editor.hover("shop/money.py", *unused)


async def test_a_library_on_the_first_line_is_not_taken_for_the_file(tmp_path):
    files = {"tax.py": "import decimal\n", "cart.py": "import tax\n"}
    files |= {"a.js": "import express from 'express'\n", "b.js": "import './a'\n"}
    async with editor_on(write_files(tmp_path, files)) as editor:
        await editor.until_ready()
        assert prose(await editor.hover("tax.py", 0, 2)) == "**tax.py** · 1 dependent: cart.py"
        for place in [("tax.py", 0, 9), ("a.js", 0, 9), ("a.js", 0, 24)]:
            assert await editor.hover(*place) is None


async def test_a_hover_suits_its_client(tmp_path):
    root, place = write_files(tmp_path, FILES), at("shop/money.py", "to_cents(amount")
    plain = types.HoverClientCapabilities(content_format=[types.MarkupKind.PlainText])
    documents = types.TextDocumentClientCapabilities(hover=plain)
    async with editor_on(
        root, capabilities=types.ClientCapabilities(text_document=documents)
    ) as editor:
        await editor.until_ready()
        first, _ = (await editor.hover("shop/money.py", *place)).split("\n")
        assert (
            first == "to_cents · ⚠ in a core module · 10 dependents: user0.py, user1.py and 8 more"
        )

    offer = types.ClientCapabilities(experimental={"commands": ["cardinal.showImpact"]})
    async with editor_on(root, capabilities=offer) as editor:
        await editor.until_ready()
        hover = await editor.hover("shop/money.py", *place)
        command, arguments = links(editor, hover)["and 8 more"].split("?", 1)
        assert command == "command:cardinal.showImpact"
        assert json.loads(arguments)[0]["position"] == {"line": 3, "character": 4}
        assert re.search(r'\[in a core module\]\(\S+ "10 files outside the tests', hover)
