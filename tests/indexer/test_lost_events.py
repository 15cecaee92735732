"""The index comes to equal a fresh build without the watcher's help."""

import contextlib
import random
import shutil
import threading

import pytest

from cardinal.indexer import backoff
from cardinal.indexer.changes import Changes
from cardinal.indexer.inbox import Inbox
from cardinal.indexer.writer import Writer
from cardinal.store.database import connect_to_read
from cardinal.store.location import Location
from cardinal.workspace import watcher
from cardinal.workspace.user import load_user_settings
from tests.indexer.support import await_fresh, contents, fresh_contents, project
from tests.support import await_status, commit_all, until, write_files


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
            chance.choice(files).unlink()
        case "rename" if files:
            (root / folder).mkdir(parents=True, exist_ok=True)
            chance.choice(files).replace(root / path)
        case "move" if (root / "shop").exists():
            shutil.rmtree(root / "lib", ignore_errors=True)
            (root / "shop").rename(root / "lib")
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
