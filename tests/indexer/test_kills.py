"""`kill -9` at seeded moments. `pytest --rounds 100` tries that many."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from cardinal.engine import Engine, upkeep
from cardinal.store.vector_cache import cache_folder
from tests.indexer.support import (
    assert_chroma_is_whole,
    assert_fresh,
    has_ended,
    indexer_of,
    project,
    stored_vectors,
)
from tests.lsp.raw import RawClient
from tests.support import CARDINAL, await_status, run, until, write_files

# The first few are what every run of the suite tries.
FIRST = [
    ("reading", "worker"),
    ("embedding", "indexer"),
    ("embedding", "server"),
    ("chroma flush", "everything"),
    ("swap", "indexer"),
]
MOMENTS = ["starting", "reading", "linking", "embedding", "chroma write", "chroma flush", "swap"]
VICTIMS = ["indexer", "worker", "everything", "server"]
CASES = FIRST + [case for case in itertools.product(MOMENTS, VICTIMS) if case not in FIRST]


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        rounds = metafunc.config.getoption("--rounds") or len(FIRST)
        cases = [(seed, *CASES[seed % len(CASES)]) for seed in range(rounds)]
        metafunc.parametrize(("seed", "moment", "victim"), cases)


def await_moment(engine, moment, chance):
    """Return during the moment, or soon after it on a machine too busy to catch it."""
    location = engine.location

    def until_file(pattern):
        until(lambda: any(location.folder.glob(pattern)) or is_ready())

    def is_ready():
        return engine.running_status().state == "ready"

    if moment == "reading":
        await_status(engine, lambda status: status.pending_files or status.files)
        until(lambda: indexer_of(location).children())
    elif moment == "linking":
        await_status(engine, lambda status: status.files and not status.pending_files)
    elif moment == "embedding":
        enough = chance.randrange(1, 200)
        await_status(engine, lambda status: status.vectors >= enough)
    elif moment == "chroma write":
        until_file("g-*/chroma-*/writing")
    elif moment == "chroma flush":
        until_file("g-*/chroma-*/*/index_metadata.pickle")
    elif moment == "swap":
        await_status(engine, lambda status: status.state == "ready")
        old = location.generation()
        engine.refresh(rebuild=True)
        if chance.random() < 0.5:
            until(lambda: location.generation() != old)
        else:
            until(lambda: len(location.generations()) > 1 or location.generation() != old)
    if moment != "chroma flush":
        time.sleep(chance.random() ** 3 / 4)


def test_a_kill_loses_nothing(model, home, tmp_path, seed, moment, victim):
    chance = random.Random(seed)
    # Chroma first flushes at 2,000 vectors.
    files = project(22, functions=100) if moment == "chroma flush" else project(40)
    root = write_files(tmp_path, files)
    with RawClient(root) as server, Engine(root) as engine:
        server.initialize()
        engine.await_status()
        await_moment(engine, moment, chance)
        indexer = indexer_of(engine.location)
        workers = indexer.children()
        victims = {
            "indexer": [indexer],
            "worker": workers,
            "server": [psutil.Process(server.process.pid)],
            "everything": [*workers, psutil.Process(server.process.pid), indexer],
        }[victim]
        for process in victims:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        if indexer in victims:
            until(lambda: has_ended(indexer))
        committed = stored_vectors(engine.location)
        # The cache would hide a lost vector.
        shutil.rmtree(cache_folder(home), ignore_errors=True)

        status = engine.catch_up("vectors")
        assert (status.state, status.failures, status.message) == ("ready", 0, None)
        assert_fresh(engine)
        assert engine.search("send a parcel").semantic
        if indexer in victims:
            assert engine.running_status().embedded <= status.vectors - len(committed)
        else:
            assert engine.running_status().embedded == status.vectors
        assert committed.items() <= stored_vectors(engine.location).items()
        # That search may have been the first to miss a killed Chroma.
        engine.catch_up("vectors")
    upkeep.stop(root)
    assert_chroma_is_whole(engine.location)
    assert engine.location.generations() == [engine.location.generation()]
    until(lambda: all(map(has_ended, workers)))


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_work_and_the_next_run_resumes(model, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "600")
    root = write_files(tmp_path, project(150))
    with Engine(root) as engine:
        location = engine.location
    command = subprocess.Popen(
        [*CARDINAL, "index", "--root", root],
        stderr=subprocess.PIPE,
        # A shell's background job starts with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    indexer = indexer_of(location)
    until(lambda: stored_vectors(location))
    command.send_signal(signal.SIGINT)
    assert (command.communicate()[1], command.returncode) == (b"", 130)
    until(lambda: has_ended(indexer))
    done = len(stored_vectors(location))
    shutil.rmtree(cache_folder(home))
    assert run(root, "index", "--json").json["embedded"] == 1200 - done
