"""What an open document counts for."""

from tests.lsp.editor import editor_on
from tests.support import write_files

FILES = {
    "tax.py": "def rate(): ...\n",
    "cart.py": "from tax import rate\n\n\ndef zebra_total():\n    return rate()\n",
}


async def paths_of(editor, query):
    return {hit["path"] for hit in (await editor.search(query))["results"]}


async def users_of_rate(editor):
    reply = await editor.request("cardinal/impact", textDocument={"uri": editor.uri("tax.py")})
    return {use["path"] for use in reply["dependents"]}


async def once_indexed(editor, change):
    revision = editor.statuses[-1]["revision"]
    change()
    await editor.until_status(lambda s: s["revision"] > revision and s["state"] == "ready")


async def test_an_unedited_tab_does_not_hide_what_happens_on_disk(tmp_path):
    async with editor_on(write_files(tmp_path, FILES)) as editor:
        await editor.until_ready()
        editor.open("cart.py")
        assert await users_of_rate(editor) == {"cart.py"}

        await once_indexed(editor, lambda: (tmp_path / "cart.py").rename(tmp_path / "basket.py"))
        await editor.until_status(lambda status: status["files"] == 2)
        assert await paths_of(editor, "zebra_total") == {"basket.py"}
        assert await users_of_rate(editor) == {"basket.py"}

        editor.open("basket.py")
        assert await editor.hover("basket.py", 4, 12)
        await once_indexed(editor, lambda: write_files(tmp_path, {"basket.py": "okapi = 1\n"}))
        assert await paths_of(editor, "okapi") == {"basket.py"}
        assert await users_of_rate(editor) == set()
        assert await editor.hover("basket.py", 0, 1) is None

        # Typing in the deleted file's tab gives it unsaved changes, and those count.
        editor.change("cart.py", FILES["cart.py"] + "\n")
        assert await users_of_rate(editor) == {"cart.py"}
