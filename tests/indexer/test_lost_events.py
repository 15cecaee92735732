"""The index comes to equal a fresh build without the watcher's help."""

import contextlib
import random
import shutil
import sys
import threading
from pathlib import Path

import pytest

from cardinal.engine import FileView, session
from cardinal.indexer import backoff
from cardinal.indexer.changes import Changes
from cardinal.indexer.inbox import Inbox
from cardinal.indexer.writer import Writer
from cardinal.lsp.folders import Folder
from cardinal.store.database import connect_to_read
from cardinal.store.location import Location
from cardinal.workspace import watcher
from cardinal.workspace.sweep import Sweep
from cardinal.workspace.user import load_user_settings
from tests.indexer.support import (
    await_fresh,
    contents,
    fresh_contents,
    indexer_of,
    project,
)
from tests.support import await_status, commit_all, until, when_free, write_files


@contextlib.contextmanager
def running_writer(root):
    """The indexer's loop in this process, where its watcher can be made to lose events."""
    user, inbox = load_user_settings(), Inbox()
    location = Location.of(root, user)
    location.create()
    writer = Writer(location, user, inbox)
    thread = threading.Thread(target=writer.run, daemon=True)
    thread.start()
    try:
        until(lambda: inbox.status.state == "ready")
        with contextlib.closing(connect_to_read(writer.live.file)) as db:
            yield db
    finally:
        inbox.stopping = True
        inbox.wake()
        thread.join()
        writer.pool.close()


def await_contents(db, expected):
    def version():
        return db.execute("PRAGMA data_version").fetchone()

    seen = version()
    while contents(db) != expected:
        until(lambda seen=seen: version() != seen)
        seen = version()


def change_something(root, chance):
    files = sorted(path for path in root.rglob("*.py"))
    folder = chance.choice(["shop", "shop/deep", "lib", "lib/a/b"])
    path = f"{folder}/part{chance.randrange(6)}.py"
    match chance.choice(["write", "write", "write", "delete", "rename", "move", "ignore"]):
        case "delete" if files:
            when_free(chance.choice(files).unlink)
        case "rename" if files:
            (root / folder).mkdir(parents=True, exist_ok=True)
            when_free(chance.choice(files).replace, root / path)
        case "move" if (root / "shop").exists():
            if (root / "lib").exists():
                when_free(shutil.rmtree, root / "lib")
            when_free((root / "shop").rename, root / "lib")
        case "ignore":
            write_files(root, {".gitignore": chance.choice(["", "deep/\n", "part[12].py\n"])})
        case _:
            write_files(root, {path: project(1, 1, chance.randrange(9))["shop/part0.py"]})


@pytest.mark.parametrize("share_lost", [0.5, 1])
def test_events_are_dropped_at_random(tmp_path, monkeypatch, request, share_lost):
    losing, hear = random.Random(0), watcher.Watcher._on_events

    def hear_some(self, paths):
        if kept := {path for path in sorted(paths or ()) if losing.random() >= share_lost}:
            hear(self, kept)

    monkeypatch.setattr(watcher.Watcher, "_on_events", hear_some)
    for name in ("LEAST_REST", "LEAST_REST_WITHOUT_EVENTS", "MOST_REST", "EVENT"):
        monkeypatch.setattr(watcher, f"_{name}_SECONDS", 0.1)
    root = write_files(tmp_path.resolve(), project(6, functions=1))
    commit_all(root)
    with running_writer(root) as db:
        for seed in range(request.config.getoption("--rounds") or 8):
            chance = random.Random(seed)
            for _ in range(chance.randint(1, 6)):
                change_something(root, chance)
            await_contents(db, fresh_contents(root))


@pytest.mark.parametrize("marker", ["template/.git", "venv/pyvenv.cfg", "../ignore"])
def test_a_folder_comes_in_when_what_kept_it_out_goes(tmp_path, monkeypatch, marker):
    monkeypatch.setattr(watcher, "_MOST_REST_SECONDS", 0.1)
    root = write_files(tmp_path.resolve() / "project", {"a.py": ""})
    commit_all(root)
    with (root / ".git/config").open("a", encoding="utf-8") as config:
        config.write(f"[core]\nexcludesfile = {root.parent.as_posix()}/ignore\n")
    commit_all(write_files(root / "template", {"b.py": ""}))
    write_files(root, {"venv/pyvenv.cfg": "", "venv/c.py": "", "own/d.py": "", "../ignore": "own"})
    sweeps, run = [], Sweep.run
    monkeypatch.setattr(Sweep, "run", lambda *given: sweeps.append(run(*given)) or sweeps[-1])
    with running_writer(root) as db:
        # A recent file is reported again, and the walk that follows would find the folder too.
        until(lambda: len(sweeps) > 3 and not any(each.doubtful for each in sweeps[-3:]))
        assert len(contents(db)["files"]) == 1
        (root / marker).rename(tmp_path / "aside")
        until(lambda: db.execute("SELECT count(*) FROM files").fetchone() == (2,))
        await_contents(db, fresh_contents(root))


@pytest.mark.skipif(sys.platform != "linux", reason="overflows inotify's queue")
def test_a_real_overflow_of_the_queue_loses_nothing(open_engine):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the queue is too long to fill")
    engine = open_engine({"a.py": "def first(): ...\n", "b.txt": "", "c.txt": ""})
    indexer = indexer_of(engine.location)
    details = Path(f"/proc/{indexer.pid}/fdinfo")

    def is_watching():
        with contextlib.suppress(OSError):
            return any("inotify wd" in each.read_text() for each in details.iterdir())

    until(is_watching)
    indexer.suspend()
    try:
        # Equal events in a row would be merged.
        for number in range(room + 1):
            (engine.root / f"{'bc'[number % 2]}.txt").touch()
        write_files(engine.root, {"a.py": "def second(): ...\n", "new/d.py": "import a\n"})
    finally:
        indexer.resume()
    await_fresh(engine)


@pytest.mark.parametrize("how", ["deleted", "moved"])
def test_a_replaced_root_is_followed(open_engine, tmp_path, how):
    engine = open_engine({"pkg/a.py": "def first(): ...\n"})
    if how == "deleted":
        shutil.rmtree(engine.root)
        assert "is gone" in await_status(engine, lambda status: status.stalled).reason
    else:
        engine.root.rename(tmp_path / "aside")
    for name in ("second", "third"):
        write_files(engine.root, {"pkg/a.py": f"def {name}(): ...\n"})
        engine.sweep()
        await_fresh(engine)
    await_status(engine, lambda status: status.state == "ready")


def test_the_editors_status_names_late_cards_and_a_frozen_indexer(open_engine, monkeypatch):
    engine = open_engine({"a.py": ""})
    monkeypatch.setattr(FileView, "notice", "They are late.")
    with contextlib.closing(Folder(engine.root, "project")) as folder:
        folder.follow(lambda: None)
        until(lambda: (folder.status.message or "").endswith("none. For cards: They are late."))
        monkeypatch.setattr(session, "_SILENCE_SECONDS", 3)
        indexer = indexer_of(engine.location)
        indexer.suspend()
        try:
            assert "did not answer" in until(lambda: folder.status.reason, seconds=50)
        finally:
            indexer.resume()


def test_a_file_that_keeps_changing_is_put_off_but_not_forgotten(monkeypatch):
    now, pace = [0.0], backoff.Backoff()
    monkeypatch.setattr(backoff.time, "monotonic", lambda: now[0])

    def read():
        changes = Changes({"big.log": "500000:", "open.py": "500000:", "small.py": "9000:"})
        pace.hold_back(changes, exempt={"open.py"})
        return sorted(changes.to_read)

    assert read() == ["big.log", "open.py", "small.py"]
    assert [read() for _ in range(5)] == [["open.py", "small.py"]] * 5
    assert pace.release() == []
    now[0] += pace.seconds_to_next()
    assert now[0] <= 20
    assert pace.release() == ["big.log"]
    assert "big.log" in read()
