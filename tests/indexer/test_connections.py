"""A client is never left waiting for an indexer that it cannot reach."""

import os
import sys
import tempfile

import pytest

from cardinal.engine import Engine
from cardinal.indexer import wire
from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.store.location import Location
from cardinal.workspace.user import load_user_settings
from tests.support import write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows uses named pipes")


def test_a_deleted_socket_comes_back(open_engine):
    engine = open_engine({"a.py": ""})
    os.unlink(wire.read_endpoint(engine.location).address)
    with Engine(write_files(engine.root, {"b.py": ""})) as other:
        assert other.catch_up().files == 2


def test_the_length_of_a_sockets_path_is_counted_in_bytes(tmp_path, monkeypatch):
    location = Location(tmp_path, tmp_path / ("long" * 30))
    location.folder.mkdir()
    with tempfile.TemporaryDirectory(prefix="日" * 35, dir="/tmp") as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        listener, _ = wire.listen(location)
        with listener:
            wire.dial(location).close()
        wire.withdraw(location)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse at a full backlog")
def test_an_indexer_that_accepts_nobody_is_called_frozen(tmp_path):
    user = load_user_settings()
    location = Location.of(tmp_path, user)
    location.create()
    listener, _ = wire.listen(location)
    client, errors = IndexerClient(location, user), []
    with listener:
        for _ in range(35):
            with pytest.raises(IndexerUnavailable) as raised:
                client.ask("status", timeout=0)
            errors.append(str(raised.value))
    client.close()
    wire.withdraw(location)
    assert "did not answer" in errors[0]
    assert f"process {os.getpid()}, is frozen" in errors[-1]
