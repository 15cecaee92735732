"""Roots and paths typed in another letter case, on a real file system that ignores it."""

import os
from pathlib import Path

import pytest

from tests.indexer.support import assert_fresh
from tests.lsp.editor import editor_on
from tests.support import run, write_files

FILES = {
    "Shop/Tax.py": "def rate(): ...\n",
    "Shop/cart.py": "from Shop.Tax import rate\nrate()\n",
    "other.py": "from Shop.Tax import rate\nrate()\n",
}


@pytest.fixture
def root(tmp_path):
    write_files(tmp_path / "Project", FILES)
    if not os.path.exists(tmp_path / "PROJECT"):
        pytest.skip("this file system tells letter cases apart")
    return tmp_path / "Project"


def test_commands_answer_alike_in_any_case(open_engine, root, home):
    engine = open_engine(root=root)
    for command, path in [
        (["impact"], "Shop/Tax.py"),
        (["files"], "Shop"),
        (["refs", "rate", "--path"], "Shop"),
        (["grep", "rate"], "path:Shop"),
        (["search", "rate"], "path:Shop"),
    ]:
        expected = run(root, *command, path)
        assert "Shop/cart.py" in expected.out
        assert run(str(root).swapcase(), *command, path.lower()) == expected
    assert list(home.glob("indexes/*")) == [engine.location.folder.parent]


def test_a_rename_that_changes_only_the_case_is_followed(open_engine, root):
    engine = open_engine(root=root)
    for old, new in [("Shop/cart.py", "Shop/Cart.py"), ("Shop", "shop")]:
        # In two steps, since Wine 8 ignores a rename to the same letters.
        (root / old).rename(root / "moving").rename(root / new)
    engine.catch_up()
    assert run(root, "files", "shop", "--json").json["files"] == ["shop/Cart.py", "shop/Tax.py"]
    assert_fresh(engine)


async def test_an_editor_may_spell_the_folder_and_a_file_otherwise(root):
    async with editor_on(Path(str(root).upper())) as editor:
        await editor.until_ready()
        editor.open("shop/tax.py")
        assert "cart.py" in await editor.hover("shop/tax.py", 0, 5)
        editor.change("shop/tax.py", "def rate(): ...\ndef levy(): ...\n")
        found = (await editor.search("rate"))["results"]
        assert [each["path"] for each in found if each["name"] == "rate"] == ["Shop/Tax.py"]
