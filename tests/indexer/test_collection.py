"""A local Chroma folder that holds projections, with made-up vectors."""

import contextlib

import numpy as np
import pytest

from cardinal.indexer import collection
from cardinal.indexer.collection import Collection
from cardinal.store import chroma, vectors
from cardinal.store.database import get_meta
from cardinal.store.geometry import cosines, scan, to_blobs
from cardinal.store.schema import empty_index
from tests.support import until

SAMPLE, LARGE = 200, 300


@pytest.fixture
def db(monkeypatch):
    monkeypatch.setattr(collection, "_SAMPLE", SAMPLE)
    monkeypatch.setattr(collection, "_LARGE", LARGE)
    return empty_index()


def made_up(count, seed):
    """Like a model's, they reach much further along some axes than along others."""
    random = np.random.default_rng(seed)
    return to_blobs(random.normal(size=(count, 384)) * 0.98 ** np.arange(384))


def store(db, keys):
    rows = zip(keys, made_up(len(keys), keys[0]), strict=True)
    db.executemany("INSERT INTO vectors VALUES (?, ?)", rows)
    db.executemany("INSERT INTO chroma_queue VALUES (?)", [(key,) for key in keys])


def opened(db, folder):
    return contextlib.closing(Collection(db, folder, lambda: None))


def settle(held):
    until(lambda: held.step() or held.is_settled)
    assert held.notice is None


def projections(folder):
    return list(folder.glob(f"*/{chroma.PROJECTION_FILE}"))


def assert_finds_the_nearest(held, db):
    for query in made_up(10, seed=99):
        assert held.nearest(db, query, 20) == scan(vectors.read_all(db), query, 20)


def test_a_collection_turns_to_projections_as_it_grows_and_finds_the_same(db, tmp_path):
    with opened(db, tmp_path) as held:
        store(db, range(LARGE - 1))
        settle(held)
        assert not projections(tmp_path)
        store(db, range(1000, 1200))
        settle(held)
        (file,) = projections(tmp_path)
        assert_finds_the_nearest(held, db)
        # Those that Chroma lacks take their places among the others.
        store(db, range(2000, 2200))
        assert_finds_the_nearest(held, db)
    with opened(db, tmp_path) as held:
        settle(held)
        assert projections(tmp_path) == [file]
        assert_finds_the_nearest(held, db)


def test_a_large_first_index_writes_only_projections(db, tmp_path):
    queued = list(enumerate(made_up(LARGE, seed=0)))
    vectors.enqueue(db, [(key, 0, "") for key, _ in queued])
    with opened(db, tmp_path) as held:
        vectors.save(db, dict(queued[: SAMPLE - 1]))
        held.step(more_is_coming=True)
        assert get_meta(db, vectors.CHROMA_FOLDER) is None
        assert_finds_the_nearest(held, db)
        vectors.save(db, dict(queued[:SAMPLE]))
        until(lambda: held.step(more_is_coming=True) or held.is_settled)
        assert projections(tmp_path)


def test_a_damaged_projection_is_fitted_again(db, tmp_path):
    store(db, range(LARGE))
    with opened(db, tmp_path) as held:
        settle(held)
    (file,) = projections(tmp_path)
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    with opened(db, tmp_path) as held:
        settle(held)
        assert projections(tmp_path) not in ([], [file])
        assert_finds_the_nearest(held, db)


@pytest.mark.parametrize("size", [1024, 4096])
def test_cosines_of_the_largest_components_are_exact(size):
    ones, mixed = bytes([127] * size), bytes([127] * (size - 1) + [1])
    product, square = 127 * 127 * (size - 1) + 127, 127 * 127 * (size - 1) + 1
    assert cosines(ones, [mixed]) == [product / (np.sqrt(square) * 127 * np.sqrt(size))]
