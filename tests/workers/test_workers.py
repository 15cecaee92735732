import os
import sys
import time

import psutil
import pytest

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


@pytest.mark.skipif(sys.platform == "win32", reason="reads niceness")
def test_background_workers_give_way():
    with Worker(background=True) as worker:
        assert worker.call(os.nice, 0) >= 10


@pytest.mark.parametrize(("cores", "used"), [(1, 1), (2, 2), (4, 3), (64, 6)])
def test_a_core_stays_free_where_there_are_more_than_two(monkeypatch, cores, used):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    assert spare_cores() == used
