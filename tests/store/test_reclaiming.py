import os
import shutil
import time

from cardinal.engine import upkeep
from cardinal.indexer import collection
from cardinal.indexer.collection import Collection
from cardinal.store import vector_cache, vectors
from cardinal.store.cleanup import reclaim
from cardinal.store.location import Location
from cardinal.store.schema import empty_index
from cardinal.store.vector_cache import VectorCache, cache_folder
from cardinal.workspace.user import ModelChoice, UserSettings
from tests.support import until, write_files


def make_index(home, root, model=None, days_unused=0):
    location = Location.of(root, UserSettings(str(home), model and ModelChoice(model)))
    location.create()
    os.utime(location.folder, (time.time() - days_unused * 86_400,) * 2)
    return location.folder


def test_the_next_indexer_deletes_the_index_of_a_deleted_folder(open_engine, tmp_path):
    gone = open_engine(root=tmp_path / "gone")
    upkeep.stop(gone.root)
    shutil.rmtree(gone.root)
    open_engine(root=tmp_path / "other")
    until(lambda: not gone.location.folder.parent.exists())


def test_only_indexes_that_nobody_will_miss_are_deleted(home, tmp_path):
    used, dormant = (write_files(tmp_path / name, {}) for name in ("used", "dormant"))
    kept = [
        make_index(home, used),
        make_index(home, used, "recent/model", days_unused=5),
        make_index(home, dormant, days_unused=400),
        make_index(home, tmp_path / "unmounted/project", days_unused=5),
    ]
    make_index(home, used, "earlier/model", days_unused=40)
    make_index(home, tmp_path / "long gone/project", days_unused=40)
    reclaim(home)
    assert sorted(home.glob("indexes/*/v*")) == sorted(kept)


def test_the_cache_drops_what_has_gone_unused_longest(home, monkeypatch):
    cache = VectorCache(home, "model")
    monkeypatch.setattr(vector_cache, "_today", lambda: 1)
    cache.put({1: b"one", 2: b"two", 3: b"six"})
    monkeypatch.setattr(vector_cache, "_today", lambda: 2)
    cache.get([1])
    cache.put({4: b"ten"})
    cache.trim(keep=2)
    assert cache.get([1, 2, 3, 4]) == {1: b"one", 4: b"ten"}


def test_a_damaged_cache_is_a_miss(home):
    cache = VectorCache(home, "model")
    cache.put({1: b"alpha", 2: b"bravo"})
    cache.close()
    (file,) = cache_folder(home).iterdir()
    file.write_bytes(file.read_bytes().replace(b"alpha", b"alpho"))
    assert cache.get([1, 2]) == {2: b"bravo"}
    cache.close()
    file.write_bytes(b"nonsense" * 1000)
    assert cache.get([2]) == {}
    cache.put({3: b"delta"})
    assert cache.get([3]) == {3: b"delta"}


def test_chroma_is_refilled_once_dead_slots_pile_up(tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "_MIN_DEAD_SLOTS", 10)
    db = empty_index()
    db.executemany("INSERT INTO vectors VALUES (?, ?)", [(n, bytes([n, 9, 1])) for n in range(30)])
    store = Collection(db, tmp_path, lambda: None)

    def folders_after_releasing(keys):
        vectors.release(db, keys)
        until(lambda: store.step() or store.is_settled)
        return list(tmp_path.iterdir())

    try:
        first = folders_after_releasing([])
        assert folders_after_releasing(range(5)) == first
        (second,) = folders_after_releasing(range(20))
        assert [second] != first
        assert sorted(store.nearest(db, bytes([25, 9, 1]), 50)) == list(range(20, 30))
    finally:
        store.close()
