import pytest

from cardinal.workspace.view import FileView
from tests.support import write_files


@pytest.fixture
def view(tmp_path):
    view = FileView(write_files(tmp_path, {"a.py": b"\xef\xbb\xbfsaved\r\n"}))
    view.set_text("a.py", "saved\n")
    return view


def test_an_edit_counts_until_it_is_undone(view):
    assert view.unsaved() == {}
    view.set_text("a.py", "edited\n")
    assert view.unsaved() == {"a.py": "edited\n"} and view.text("a.py") == "edited\n"
    view.set_text("a.py", "saved\n")
    assert view.unsaved() == {}


def test_an_unedited_tab_gives_way_to_the_disk(view):
    write_files(view.root, {"a.py": "pulled\n"})
    assert (view.text("a.py"), view.open_texts()) == ("pulled\n", {})
    assert view.is_outdated("a.py")
    view.set_text("a.py", "pulled\n")
    (view.root / "a.py").unlink()
    assert (view.text("a.py"), view.unsaved(), view.open_texts()) == (None, {}, {})


def test_unsaved_changes_outlive_their_file(view):
    view.set_text("a.py", "edited\n")
    view.set_text("new.py", "never saved\n")
    (view.root / "a.py").unlink()
    assert view.unsaved() == {"a.py": "edited\n", "new.py": "never saved\n"}


@pytest.mark.parametrize("is_reported", [True, False])
def test_a_save_ends_the_changes(view, is_reported):
    view.set_text("a.py", "edited\n")
    write_files(view.root, {"a.py": "edited\n"})
    if is_reported:
        view.mark_saved("a.py")
    else:
        assert view.open_texts() == {"a.py": "edited\n"}
    (view.root / "a.py").unlink()
    assert view.unsaved() == {}
