"""A first index leaves its gists for later, and ends up as if it had not."""

import pytest

from cardinal.engine import Engine
from cardinal.indexer.changes import compare_all
from cardinal.indexer.generation import Generation
from cardinal.search.cache import SearchCache
from cardinal.store import vectors
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from tests.graph.support import InlinePool
from tests.indexer.support import assert_fresh, contents, fresh_contents, project
from tests.support import write_files

FILES = {
    "shop/tax.py": 'def levy(total):\n    """Work out the sales tax."""\n    return total\n',
    "shop/carded.py": (
        "# llmnav/1 symbol\n# id=shop.refund\n# role=Give money back.\n"
        "# search=chargeback|return\n# stability=contract\n# /llmnav\ndef refund(): ...\n"
    ),
    "shop/masked.py": 'def login():\n    return "postgres://ann:x7Kq92LmPz@db/shop"\n',
    "shop/api_pb2.py": "def first(): ...\ndef second(): ...\n",
    "README.md": "# Shop\n\nSells things.\n\n## Setup\n\nRun it.\n",
    "rates.json": '{"standard": 20}\n',
    "empty.py": "",
}


def read_text(live, root, with_gists):
    settings = load_settings(root)
    changes = compare_all(live.db, FileSet(root, settings).walk(), settings.roles)
    live.begin(changes, with_gists=with_gists)
    while live.step_text():
        pass


def finish(step):
    while step():
        pass


def queue(live):
    return live.db.execute("SELECT * FROM vector_queue ORDER BY key").fetchall()


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "project", FILES)


@pytest.fixture
def index(tmp_path, root):
    made = []

    def index(with_gists):
        folder = tmp_path / f"index{len(made)}"
        folder.mkdir()
        made.append(Generation(folder, root, InlinePool(), is_new=True))
        read_text(made[-1], root, with_gists)
        return made[-1]

    yield index
    for each in made:
        each.close()


@pytest.mark.parametrize("links_first", [False, True], ids=["outlines kept", "outlines dropped"])
def test_later_gists_equal_those_made_at_once(root, index, links_first):
    at_once, later = index(with_gists=True), index(with_gists=False)
    assert not queue(later)
    assert vectors.count_queued(later.db) == len(queue(at_once))
    if links_first:
        finish(later.step_links)
    finish(later.step_gists)
    finish(later.step_links)
    assert queue(later) == queue(at_once)
    assert any("chargeback" in gist for *_, gist in queue(later))
    assert contents(later.db) == fresh_contents(root)
    assert not later.outdated


def test_a_file_that_differs_by_then_is_read_again_even_if_it_changes_back(root, index):
    live = index(with_gists=False)
    write_files(root, {"shop/tax.py": "def other(): ...\n"})
    (root / "rates.json").unlink()
    finish(live.step_gists)
    assert sorted(live.outdated) == ["rates.json", "shop/tax.py"]
    write_files(root, FILES)
    read_text(live, root, with_gists=True)
    finish(live.step_links)
    assert contents(live.db) == fresh_contents(root)


def test_a_file_that_is_saved_or_deleted_leaves_the_queue(root, index):
    live = index(with_gists=False)
    write_files(root, {"shop/tax.py": "def other(): ...\n"})
    (root / "README.md").unlink()
    read_text(live, root, with_gists=True)
    assert vectors.count_queued(live.db) == len(queue(index(with_gists=True)))


def test_a_reader_that_kept_the_entries_learns_of_their_keys(index):
    live = index(with_gists=False)
    kept = SearchCache(live.db)
    assert [each.vector_key for each in kept.candidates(live.db, [1])] == [None]
    finish(live.step_gists)
    (entry,) = SearchCache.current(live.db, kept).candidates(live.db, [1])
    assert entry.vector_key in {key for key, *_ in queue(live)}


def test_a_large_first_index_gets_every_vector(model, tmp_path):
    with Engine(write_files(tmp_path / "large", project(210, functions=0))) as engine:
        status = engine.index()
        assert (status.state, status.pending_vectors) == ("ready", 0)
        assert status.vectors == 2 * 210
        assert_fresh(engine)
