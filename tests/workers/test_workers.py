import os
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from cardinal.workers import processor_time
from cardinal.workers.pool import Pool, spare_cores
from cardinal.workers.worker import Worker, WorkerError

SPIN = "any(iter(int, 1))"
CRASH = "__import__('os').abort()"


def test_a_worker_outlives_errors_and_stray_output():
    with Worker() as worker:
        pid = worker.call(os.getpid)
        with pytest.raises(WorkerError, match="ZeroDivisionError"):
            worker.call(eval, "1 / 0")
        worker.call(print, "noise")
        assert worker.call(os.getpid) == pid
    assert not psutil.pid_exists(pid)


def test_a_stuck_worker_is_replaced():
    with Worker() as worker:
        pid = worker.call(os.getpid)
        with pytest.raises(WorkerError, match=r"no answer within 0\.2 seconds"):
            worker.call(time.sleep, 600, timeout=0.2)
        assert worker.call(os.getpid) != pid


def test_a_slow_start_does_not_count_toward_the_time_limit():
    class SlowToLoad:
        def __reduce__(self):
            return time.sleep, (1.5,)

    with Worker() as worker:
        assert worker.call(str, SlowToLoad(), timeout=0.5) == "None"


def test_only_the_item_that_crashes_or_spins_fails():
    with Pool(1) as pool:
        results = dict(pool.map(eval, ["1", CRASH, "2", SPIN, "3"], batch_size=8, timeout=0.5))
    assert "crashed" in str(results.pop(CRASH))
    assert "no answer" in str(results.pop(SPIN))
    assert results == {"1": 1, "2": 2, "3": 3}


@pytest.mark.parametrize(
    ("used", "answers"),
    [
        pytest.param([7, 8, 9], [True, True], id="short of a core"),
        pytest.param([7, 8, 8], [True, False], id="stuck"),
        pytest.param([7, 12, 24], [True, False], id="spinning"),
    ],
)
def test_on_windows_a_call_gets_more_time_while_it_uses_little(monkeypatch, used, answers):
    """With made-up readings, since Wine tells no process's time but the caller's."""
    readings = iter(used)
    monkeypatch.setattr(processor_time, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(processor_time, "_seconds_used", lambda _: next(readings))
    allowance = processor_time.Allowance(os.getpid(), 15)
    assert [allowance.deserves_more_time() for _ in answers] == answers


def test_a_worker_is_the_child_itself_and_has_its_parents_packages():
    with Worker() as worker:
        assert worker.call(os.getppid) == os.getpid()
        assert worker.call(eval, "__import__('sys').prefix") == sys.prefix


def test_background_workers_give_way():
    with Worker(background=True) as worker:
        priority = psutil.Process(worker.call(os.getpid)).nice()
    assert priority == psutil.BELOW_NORMAL_PRIORITY_CLASS if os.name == "nt" else priority >= 10


@pytest.mark.parametrize(("cores", "used"), [(1, 1), (2, 2), (4, 3), (8, 7), (64, 16)])
def test_a_core_stays_free_where_there_are_more_than_two(monkeypatch, cores, used):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    assert spare_cores() == used
