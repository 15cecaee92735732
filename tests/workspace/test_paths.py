import os

import pytest

from cardinal.workspace.paths import find_root, relative_path, reported_path, true_spelling
from cardinal.workspace.screening import Skip, read_source
from cardinal.workspace.view import FileView
from tests.support import link, write_files


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path.resolve() / "Project", {"shop/Cart.py": "inside = 1\n"})


@pytest.fixture
def case_ignored(root, monkeypatch):
    """Stands in for the file systems of macOS and Windows, as far as names are looked up."""
    known = {str(path).lower() for path in (*root.parents, root, *root.rglob("*"))}
    monkeypatch.setattr(os.path, "lexists", lambda path: str(path).lower() in known)


def test_a_path_in_another_case_is_spelled_as_on_disk(root, case_ignored):
    assert true_spelling(root, "SHOP") == "shop"
    assert true_spelling(root, "SHOP/Unsaved.py") == "shop/Unsaved.py"
    assert relative_path(root, "Shop/cart.PY") == "shop/Cart.py"
    assert relative_path(root, root.with_name("PROJECT") / "shop") == "shop"
    assert find_root(root.with_name("project")) == root


def test_case_counts_where_the_file_system_says_so(root):
    if os.path.exists(root / "SHOP"):
        pytest.skip("this file system ignores case")
    assert true_spelling(root, "SHOP") == "SHOP"
    write_files(root, {"SHOP/other.py": ""})
    assert [true_spelling(root, name) for name in ("SHOP", "shop")] == ["SHOP", "shop"]


def test_nothing_is_read_through_a_linked_folder(root, tmp_path):
    link(root / "linked", write_files(tmp_path / "outside", {"deep/a.py": "outside = 1\n"}))
    with pytest.raises(Skip, match="link"):
        read_source(root, "linked/deep/a.py")
    assert FileView(root).text("linked/deep/a.py") is None
    assert FileView(root).text("shop/Cart.py") == read_source(root, "shop/Cart.py")


def test_a_watched_file_outside_the_root_stays_outside_on_any_drive(tmp_path):
    elsewhere = "Q:\\exclude" if os.name == "nt" else str(tmp_path.parent / "exclude")
    assert reported_path(tmp_path, elsewhere) == "../exclude"
    assert reported_path(tmp_path, str(tmp_path / "a" / "b.py")) == "a/b.py"
