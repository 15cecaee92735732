"""Files of an index that are cut short, garbled or gone."""

import contextlib
import os
import random
import shutil

import pytest

from cardinal.engine import Engine, upkeep
from cardinal.errors import IndexDamaged
from cardinal.store.location import DATABASE_NAME
from cardinal.store.vector_cache import cache_folder
from tests.indexer.support import (
    assert_chroma_is_whole,
    assert_fresh,
    chroma_folder,
    has_ended,
    indexer_of,
    project,
)
from tests.support import run, until, write_files


def truncate(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def garble(file):
    data = file.read_bytes()
    third = len(data) // 3
    file.write_bytes(data[:third] + random.Random(0).randbytes(third) + data[2 * third :])


def overwrite(file):
    file.write_bytes(random.Random(0).randbytes(file.stat().st_size))


def empty(file):
    file.write_bytes(b"")


def delete(file):
    file.unlink()


def alter_a_name(file):
    """SQLite's own check sees nothing wrong with this."""
    file.write_bytes(file.read_bytes().replace(b"start", b"stork"))


def assert_recovers(root):
    with Engine(root) as engine:
        status = engine.catch_up("vectors")
        assert (status.state, status.embedded) == ("ready", 0)
        assert_fresh(engine)
    upkeep.stop(root)
    assert "Traceback" not in engine.location.log_file.read_text("utf-8")


def test_a_damaged_database_is_rebuilt(open_engine):
    engine = open_engine(project(10))
    for damage in (truncate, garble, overwrite, empty, delete, alter_a_name):
        upkeep.stop(engine.root)
        damage(engine.location.generation() / DATABASE_NAME)
        assert_recovers(engine.root)
    for damage in (overwrite, delete):
        damage(engine.location.folder / "current")
        assert_recovers(engine.root)


@pytest.mark.parametrize("damage", [truncate, garble])
def test_damage_after_a_crash_is_found_without_a_seal(open_engine, damage):
    engine = open_engine(project(30))
    engine.close()
    upkeep.stop(engine.root)
    file = engine.location.generation() / DATABASE_NAME
    file.with_suffix(".seal").unlink()
    damage(file)
    assert run(engine.root, "search", "start", "--json").json["results"]
    with Engine(engine.root) as engine:
        until(lambda: engine.catch_up("links") and engine.location.generation() != file.parent)
        engine.catch_up("links")
        assert_fresh(engine)


def test_a_reader_that_meets_damage_has_it_repaired(open_engine):
    engine = open_engine(project(10))
    upkeep.stop(engine.root)
    with Engine(engine.root) as reader:
        reader.catch_up()
        overwrite(engine.location.generation() / DATABASE_NAME)
        with contextlib.suppress(IndexDamaged):
            reader.search("start")
        reader.catch_up("links")
        assert_fresh(reader)


@pytest.mark.skipif(os.name == "nt", reason="Windows deletes no file that is open")
def test_an_indexer_that_ends_leaves_its_successors_index(open_engine):
    location = open_engine({"a.py": "def first(): ...\n"}).location
    indexer, successors = indexer_of(location), location.new_generation()
    (location.folder / "current").write_text(successors.name, "ascii")
    upkeep.stop(location.root)
    until(lambda: has_ended(indexer))
    assert successors.is_dir()


def test_deleting_the_whole_cache_folder_is_safe(open_engine, home):
    engine = open_engine(project(3))
    indexer = indexer_of(engine.location)
    shutil.rmtree(home)
    until(lambda: has_ended(indexer))
    engine.catch_up("links")
    assert_fresh(engine)


def test_damage_to_chroma_or_the_vectors_costs_no_embedding(model, open_engine, home):
    # Enough vectors for Chroma to have written its index files.
    engine = open_engine(project(21, functions=100))
    engine.close()
    upkeep.stop(engine.root)
    for pattern, damage in [
        ("*/index_metadata.pickle", truncate),
        ("*/data_level0.bin", garble),
        ("chroma.sqlite3", delete),
    ]:
        (file,) = chroma_folder(engine.location).glob(pattern)
        damage(file)
        assert_recovers(engine.root)
        assert not file.parent.exists()
    garble(engine.location.generation() / DATABASE_NAME)
    assert_recovers(engine.root)
    for file in cache_folder(home).iterdir():
        overwrite(file)
    assert_recovers(engine.root)
    assert_chroma_is_whole(engine.location)


def test_a_grammar_crash_quarantines_only_its_file(tmp_path):
    nested = "".join(f"{' ' * depth}if deep:\n" for depth in range(700))
    deep = f"{nested}{' ' * 700}x = 'marmalade'\n"
    write_files(tmp_path, {"deep.py": deep, **project(3)})
    indexed = run(tmp_path, "index", "--json")
    assert (indexed.status, indexed.json["state"], indexed.json["failures"]) == (0, "ready", 1)
    assert (
        "deep.py is searchable as plain text only: parsing failed: the worker crashed"
        in indexed.err
    )
    assert run(tmp_path, "search", "marmalade").out.startswith("deep.py:")
    write_files(tmp_path, {"deep.py": "def shallow(): ...\n"})
    assert run(tmp_path, "files", "--json").json["quarantined"] == []
