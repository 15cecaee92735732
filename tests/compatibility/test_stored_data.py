"""What an earlier release wrote must open whole."""

import contextlib
import os
import shutil
import sqlite3
import tarfile
import time
from pathlib import Path, PurePosixPath

import pytest

import cardinal
from cardinal.store import location
from cardinal.store.cleanup import reclaim
from cardinal.store.location import workspace_folder
from tests.compatibility.pins import RELEASES
from tests.support import run


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def root(request, model, home, tmp_path):
    """The release's workspace, with its settings, index and cache in their places."""
    with tarfile.open(request.param / "stored.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    root = tmp_path / "workspace"
    shutil.copytree(tmp_path / "home", home, dirs_exist_ok=True)
    shutil.move(tmp_path / "indexes", workspace_folder(home, root))
    (workspace_folder(home, root) / "root").write_bytes(os.fsencode(root))
    return root


def vectors_by_key(database):
    """A key is the hash of the text that was embedded."""
    with contextlib.closing(sqlite3.connect(database)) as db:
        return dict(db.execute("SELECT key, vector FROM vectors"))


def databases(home):
    return set(home.glob("indexes/*/v*/g-*/index.sqlite"))


def test_a_workspace_finds_its_earlier_folder():
    expected = "shop-b395930e7025" if os.name == "nt" else "shop-7e79dd859b25"
    assert workspace_folder(Path(), PurePosixPath("/srv/shop")).name == expected


def test_the_card_config_registry_and_catalogs_need_no_change(root):
    checked = run(root, "check", "--json")
    assert (checked.status, checked.json["diagnostics"]) == (0, [])
    assert run(root, "generate", "--check").status == 0
    assert "Turn a cart into a paid order." in run(root, "bundle", "--all").out


def test_an_earlier_catalog_is_stale_once_a_signature_changes(root):
    file = root / "shop/payments/gateway.py"
    file.write_text(
        file.read_text("utf-8").replace("card_token: str", "card_token: bytes"), "utf-8"
    )
    assert run(root, "generate", "--check").status == 1
    assert run(root, "generate").status == run(root, "generate", "--check").status == 0


@pytest.mark.parametrize("lost", ["nothing", "vectors", "indexes"])
def test_settings_apply_and_no_unchanged_text_is_embedded_again(root, home, lost):
    (database,) = databases(home)
    old = vectors_by_key(shutil.copy(database, home / "old.sqlite"))
    # Long enough ago for the old index to be reclaimed as soon as there is a new one.
    os.utime(database.parents[1], (time.time() - 40 * 86_400,) * 2)
    shutil.rmtree(home / lost, ignore_errors=True)
    with cardinal.open_workspace(root, wait=True) as engine:
        embedded = engine.status.embedded
        assert engine.search("work out the sales tax").hits[0].name == "sales_tax"
        assert "shop/thumbnails.py" not in run(root, "files", "--json").json["files"]
        assert engine.impact("shop/money.py").is_core_module
    reclaim(home)
    (database,) = databases(home)
    assert database.parents[1].name.startswith(f"v{location.INDEX_FORMAT}-")
    new = vectors_by_key(database)
    unchanged = new.keys() & old.keys()
    assert unchanged
    assert embedded == len(new) - len(unchanged)
    assert all(new[key] == old[key] for key in unchanged)
