"""A cache that cannot be written."""

import json
import subprocess
import sys

import psutil
import pytest

from cardinal.engine import upkeep
from cardinal.indexer.client import IndexerUnavailable
from tests.indexer.support import AS_ORDINARY_USER, assert_fresh, indexer_of, project
from tests.support import CARDINAL, await_status, run, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits a running process")
# To a process under this limit, every write to a file fails as on a full disk.
NO_ROOM = ["prlimit", "--fsize=0"]


def test_a_disk_that_fills_up_keeps_the_index_and_is_retried(open_engine, home):
    engine = open_engine(project(5))
    generation, indexer = engine.location.generation(), indexer_of(engine.location)
    unlimited = indexer.rlimit(psutil.RLIMIT_FSIZE)
    indexer.rlimit(psutil.RLIMIT_FSIZE, (0, unlimited[1]))
    write_files(engine.root, {"new.py": "def later(): ...\n"})
    status = await_status(engine, lambda status: status.state == "degraded")
    assert f"cannot be written under {home}" in status.reason
    assert "CARDINAL_HOME" in status.reason
    with pytest.raises(IndexerUnavailable, match="cannot be written"):
        engine.index(force=True)
    found = run(engine.root, "search", "start", "--json")
    assert found.json["results"]
    assert "The index is not being updated" in found.err

    indexer.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    await_status(engine, lambda status: status.state == "ready" and status.files == 6)
    assert_fresh(engine)
    assert engine.location.generations() == [generation]


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_commands_answer_from_a_cache_that_cannot_be_written(tmp_path, home, fault):
    run(write_files(tmp_path, project(3)), "index")
    upkeep.stop(tmp_path)
    paths = [home, *home.rglob("*")]

    def command(*arguments):
        prefix = NO_ROOM if fault == "full" else AS_ORDINARY_USER
        line = [*prefix, *CARDINAL, *arguments, "--root", tmp_path, "--json"]
        done = subprocess.run(line, capture_output=True, text=True)
        assert f"cannot be written under {home}" in done.stderr
        assert "Traceback" not in done.stderr
        return done

    for path in paths if fault == "read-only" else ():
        path.chmod(0o500)
    try:
        assert json.loads(command("search", "start").stdout)["results"]
        assert command("index").returncode == 1
    finally:
        for path in paths:
            path.chmod(0o700)
    assert run(tmp_path, "index", "--json").json["files"] == 3
