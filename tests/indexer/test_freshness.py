import os
import shutil
import subprocess
import time

import pytest

import cardinal
from cardinal.analysis.source import FileText, analyse
from cardinal.engine import Engine, upkeep
from cardinal.indexer.changes import compare_all, compare_some
from cardinal.store import files
from cardinal.store.schema import empty_index
from cardinal.store.text_index import TextChanges
from cardinal.store.vector_cache import cache_folder
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.identity import stamp_of
from cardinal.workspace.roles import NO_CHOSEN_ROLES
from cardinal.workspace.settings import Settings
from tests.indexer.support import (
    assert_chroma_is_whole,
    assert_fresh,
    await_fresh,
    has_ended,
    indexer_of,
    project,
    stored_vectors,
)
from tests.support import CARDINAL, await_status, commit_all, git, run, until, write_files


def test_a_restart_embeds_nothing_twice(model, home, tmp_path):
    root = write_files(tmp_path, project(100))
    with Engine(root) as engine:
        await_status(engine, lambda status: status.vectors)
        upkeep.stop(root)
    half = len(stored_vectors(engine.location))
    for expected in (800 - half, 0):
        shutil.rmtree(cache_folder(home))
        indexed = run(root, "index", "--json").json
        assert (indexed["vectors"], indexed["embedded"]) == (800, expected)
        upkeep.stop(root)


def test_branches_and_work_trees_reuse_vectors(model, open_engine, tmp_path):
    root = write_files(tmp_path / "main", project(30, functions=2))
    commit_all(root)
    git(root, "checkout", "-q", "-b", "rewrite")
    commit_all(write_files(root, project(30, functions=2, seed=1)))
    engine = open_engine(root=root)

    def switch_to(branch):
        before = engine.await_status().embedded
        git(root, "checkout", "-q", branch)
        await_fresh(engine)
        engine.catch_up("vectors")
        assert_fresh(engine)
        return engine.running_status().embedded - before

    assert switch_to("main") >= 60
    assert switch_to("rewrite") == 0
    upkeep.stop(root)
    assert_chroma_is_whole(engine.location)

    git(root, "worktree", "add", "-q", "../sibling", "main")
    sibling = write_files(tmp_path / "sibling", {"shop/part3.py": "def differ(): ...\n"})
    # One for the function, and one for its file.
    assert run(sibling, "index", "--json").json["embedded"] == 2


def test_changes_made_while_nothing_runs_are_in_the_next_answer(tmp_path):
    write_files(tmp_path, {"a.py": "def first(): ...\n", "gone.py": "def gone(): ...\n"})
    assert run(tmp_path, "sym", "gone").status == 0
    upkeep.stop(tmp_path)
    before = (tmp_path / "a.py").stat()
    write_files(tmp_path, {"a.py": "def other(): ...\n", "new.py": "def new(): ...\n"})
    if os.name != "nt":  # Windows lists no change time, which alone would show this edit.
        os.utime(tmp_path / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "gone.py").unlink()
    found = run(tmp_path, "search", "kind:function", "--json").json["results"]
    assert sorted(each["symbol_name"] for each in found) == ["new", "other"]


@pytest.mark.parametrize(("seconds_later", "is_read_again"), [(0.001, True), (60, False)])
def test_two_saves_may_share_size_and_times(tmp_path, monkeypatch, seconds_later, is_read_again):
    listing = FileSet(write_files(tmp_path, {"a.py": ""}), Settings()).walk()
    status, db = listing.files["a.py"], empty_index()
    monkeypatch.setattr(time, "time_ns", lambda: status.st_ctime_ns + seconds_later * 1e9)
    files.save_file(db, TextChanges(), "a.py", "", stamp_of(status), analyse(FileText("a.py", "")))
    monkeypatch.setattr(time, "time_ns", lambda: status.st_ctime_ns + 3600e9)
    assert ("a.py" in compare_all(db, listing, NO_CHOSEN_ROLES).to_read) == is_read_again


def test_a_rename_that_changes_only_case_calls_for_a_walk(tmp_path):
    """Where case does not count, the old name still leads to the file."""
    policy, db = FileSet(write_files(tmp_path, {"Tax.py": ""}), Settings()), empty_index()
    assert list(compare_some(db, policy, [str(tmp_path / "Tax.py")]).to_read) == ["Tax.py"]
    files.save_file(db, TextChanges(), "tax.py", "", "", analyse(FileText("tax.py", "")))
    assert compare_some(db, policy, [str(tmp_path / "Tax.py")]) is None


def test_an_idle_indexer_rests_and_ends_after_its_last_client(model, tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "0.5")
    with Engine(write_files(tmp_path, project(3))) as engine:
        engine.catch_up("vectors")
        indexer = indexer_of(engine.location)
        processes = [indexer, *indexer.children()]

        def is_quiet():
            before = sum(sum(each.cpu_times()[:2]) for each in processes)
            time.sleep(1)
            return sum(sum(each.cpu_times()[:2]) for each in processes) - before < 0.025

        until(is_quiet, seconds=20)
    until(lambda: all(map(has_ended, processes)))


def test_an_indexer_ends_when_an_upgrade_removes_its_code(open_engine, tmp_path, monkeypatch):
    shutil.copytree(os.path.dirname(cardinal.__file__), tmp_path / "old/cardinal")
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path / "old"))
        engine = open_engine({"a.py": ""})
    old = indexer_of(engine.location)
    shutil.rmtree(tmp_path / "old")
    with Engine(write_files(engine.root, {"b.py": ""})) as upgraded:
        assert upgraded.catch_up().files == 2
    until(lambda: has_ended(old))


def test_a_paused_indexer_waits_to_be_resumed(open_engine):
    engine = open_engine({"a.py": ""})
    engine.pause(True)
    await_status(engine, lambda status: status.paused)
    write_files(engine.root, {"b.py": ""})
    assert engine.await_status().files == 1
    engine.pause(False)
    await_status(engine, lambda status: status.files == 2)


def test_a_pause_outlasts_the_indexer_and_a_rebuild(open_engine):
    engine = open_engine({"a.py": ""})
    engine.pause(True)
    generation, old = engine.location.generation(), indexer_of(engine.location)
    old.kill()
    until(lambda: has_ended(old))
    write_files(engine.root, {"b.py": ""})
    engine.refresh(rebuild=True)
    await_status(engine, lambda status: status.paused and status.files)
    assert (engine.await_status().files, engine.location.generation()) == (1, generation)
    engine.pause(False)
    until(lambda: engine.location.generation() != generation)
    assert engine.catch_up().files == 2
    assert not engine.location.pause_file.exists()


def test_many_clients_share_one_indexer_and_one_of_them_restarts_it(open_engine):
    engine = open_engine(project(20))
    generation, killed = engine.location.generation(), indexer_of(engine.location)
    write_files(engine.root, project(40, seed=1))
    command = [*CARDINAL, "search", "start", "--json", "--root", engine.root]
    clients = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    killed.kill()
    for client in clients:
        assert b'"pending_files": 0' in client.communicate()[0]
        assert client.returncode == 0
    engine.catch_up("links")
    assert_fresh(engine)
    assert engine.location.generation() == generation


def test_the_workspace_chooses_what_makes_a_core_module(open_engine):
    users = {f"user{n}.py": "from base import rate\n\nrate()\n" for n in range(3)}
    engine = open_engine({"base.py": "def rate():\n    return 1\n", **users})

    def is_core_with(settings):
        write_files(engine.root, {"cardinal.toml": settings})
        engine.catch_up("links")
        return engine.impact("base.py").is_core_module

    assert is_core_with("[graph]\ncore_dependents = 3\n")
    engine.index(force=True)
    assert engine.impact("base.py").is_core_module
    assert not is_core_with("[graph]\ncore_dependents = 4\n")
    assert is_core_with("[graph]\ncore_dependents = 2\n")
    assert not is_core_with("")
