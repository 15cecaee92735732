"""Changes are noticed whatever becomes of the system's events."""

import errno
import os
import shutil
import threading
import time
from types import SimpleNamespace

import pytest
import watchfiles

from cardinal.workspace import events, watcher
from cardinal.workspace.sweep import Sweep
from tests.support import until, write_files


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """`follow(seconds between sweeps)` gives a watcher, and a list of what it has reported."""
    opened = []

    def start(rest=0.02):
        for name in ("LEAST_REST", "LEAST_REST_WITHOUT_EVENTS", "MOST_REST"):
            monkeypatch.setattr(watcher, f"_{name}_SECONDS", rest)
        monkeypatch.setattr(watcher, "_EVENT_SECONDS", 0)
        heard = []
        write_files(tmp_path, {"pkg/a.py": ""})
        opened.append(watcher.Watcher(tmp_path, lambda paths: heard.extend(paths or [None])))
        opened[-1].follow(["pkg"], [])
        # Once when watching begins or fails, and once after the first sweep.
        until(lambda: None in heard)
        opened[-1].sweep_now()
        until(lambda: heard.count(None) >= 2)
        return opened[-1], heard

    yield start
    for each in opened:
        each.close()


@pytest.fixture
def silence(monkeypatch):
    """A mount on which watching succeeds, and reports nothing."""

    def watch(*_, stop_event, **__):
        yield set()
        stop_event.wait()

    monkeypatch.setattr(watchfiles, "watch", watch)


def test_the_limit_on_watches_is_named_and_changes_still_show(follow, tmp_path, monkeypatch):
    def refuse(*_, ignore_permission_denied, **__):
        assert not ignore_permission_denied
        raise OSError(errno.ENOSPC, "OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    following, heard = follow()
    assert "limit on watches" in until(lambda: following.notice)
    write_files(tmp_path, {"pkg/b.py": ""})
    until(lambda: str(tmp_path / "pkg/b.py") in heard)


def test_a_mount_without_events_is_named(silence, follow, tmp_path):
    following, heard = follow()

    def lose_another():
        file = tmp_path / f"pkg/{len(heard)}.py"
        file.touch()
        until(lambda: str(file) in heard)
        return following.notice

    assert "does not report" in until(lose_another)


def test_a_sweep_that_mostly_waits_is_named_too(follow, monkeypatch):
    following, _ = follow()
    assert following.notice is None
    clock, run = [0.0], Sweep.run

    def run_slowly(*given):
        clock[0] += 20
        return run(*given)

    fake = SimpleNamespace(monotonic=lambda: clock[0], thread_time=lambda: 0, sleep=time.sleep)
    monkeypatch.setattr(watcher, "time", fake)
    monkeypatch.setattr(Sweep, "run", run_slowly)
    assert "about 40 seconds" in until(lambda: following.notice)


def test_a_sweep_can_be_asked_for(silence, follow, tmp_path):
    following, heard = follow(rest=3600)
    (tmp_path / "pkg/a.py").unlink()
    following.sweep_now()
    until(lambda: str(tmp_path / "pkg/a.py") in heard)


def test_old_watches_end_before_new_ones_begin(monkeypatch, tmp_path):
    live, at_start = [], []

    def watch(*_, stop_event, **__):
        at_start.append(len(live))
        live.append(stop_event)
        yield set()
        stop_event.wait()
        threading.Event().wait(0.05)  # The real one looks at its event at intervals.
        live.remove(stop_event)

    monkeypatch.setattr(watchfiles, "watch", watch)
    listener = events.Events(lambda _: None)
    for count in (1, 2, 3):
        listener.watch([str(tmp_path)])
        until(lambda count=count: len(at_start) == count)
    listener.watch(())
    assert at_start == [0, 0, 0]


@pytest.mark.parametrize("is_thorough", [True, False])
def test_a_sweep_sees_each_kind_of_change(tmp_path, monkeypatch, is_thorough):
    monkeypatch.setattr("time.time_ns", lambda: 2**62)  # So that no folder's times are recent.
    root = write_files(tmp_path / "p", {"a.py": "1", "b.py": "", "same.py": "", "pkg/c.py": ""})
    write_files(root, {"lib/d.py": ""})
    sweep, folders = Sweep(), [str(root / folder) for folder in ("", "pkg", "lib")]
    for folder in folders:
        os.utime(folder, (0, 0))
    assert sweep.run(folders).has_new_folders
    before = (root / "a.py").stat()
    write_files(root, {"a.py": "22", "new.py": "", "lib/d.py": "1"})
    os.utime(root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    (root / "b.py").unlink()
    shutil.rmtree(root / "pkg")
    found = sweep.run(folders, is_thorough)
    changed = ("a.py", "b.py", "new.py", "pkg", "pkg/c.py", "lib/d.py")
    assert found.changed == {str(root / path) for path in changed}
    assert not found.has_new_folders


@pytest.mark.parametrize(("seconds_later", "is_doubtful"), [(1, True), (60, False)])
def test_a_second_save_may_share_the_first_ones_times(
    tmp_path, monkeypatch, seconds_later, is_doubtful
):
    saved_at = (write_files(tmp_path, {"a.py": ""}) / "a.py").stat().st_ctime_ns
    monkeypatch.setattr("time.time_ns", lambda: saved_at + seconds_later * 10**9)
    sweep = Sweep()
    sweep.run([str(tmp_path)])
    assert bool(sweep.run([str(tmp_path)]).doubtful) == is_doubtful
