"""Sharing vectors through a Chroma server, and keeping a collection there."""

import re

import pytest

from cardinal.engine import Engine, upkeep
from cardinal.store.location import Location
from cardinal.workspace.user import load_user_settings
from tests.indexer.chroma_server import TOKEN, chroma_run, gate_before
from tests.indexer.support import assert_fresh, project, stored_vectors
from tests.support import await_status, run, write_files

TEA = {"tea.py": 'def brew():\n    """Boil water and steep oolong."""\n'}


@pytest.fixture(scope="module")
def chroma_port(tmp_path_factory):
    with chroma_run(tmp_path_factory.mktemp("chroma")) as port:
        yield port


@pytest.fixture
def gate(chroma_port, model, home, monkeypatch):
    with gate_before(chroma_port, home) as gate:
        monkeypatch.setenv("CARDINAL_CHROMA_URL", gate.url)
        monkeypatch.setenv("CARDINAL_CHROMA_TOKEN", TOKEN)
        configure(home)
        yield gate


def configure(home, *lines):
    write_files(home, {"config.toml": "\n".join(["[chroma]", 'ca_file = "gate.pem"', *lines])})


def vectors_of(root):
    return stored_vectors(Location.of(root, load_user_settings()))


def test_a_teammate_embeds_only_what_differs(gate, home, tmp_path, monkeypatch):
    ci = write_files(tmp_path / "ci", project(50) | TEA)
    gate.refusals = 2
    first = run(ci, "index", "--publish", "--json")
    assert (first.err, first.json["embedded"], first.json["published"]) == ("", 402, 402)
    assert "Published 0 new vectors" in run(ci, "index", "--publish").out
    published = vectors_of(ci)
    upkeep.stop(ci)

    monkeypatch.setenv("CARDINAL_HOME", str(home / "teammate"))
    mine = write_files(tmp_path / "mine", project(50) | TEA | {"own.py": "def mine(): ...\n"})
    with Engine(mine) as engine:
        status = engine.index()
        assert (status.embedded, status.fetched, status.message) == (2, 402, None)
        assert published.items() < vectors_of(mine).items()
        assert engine.search("prepare a hot drink").hits[0].path == "tea.py"
        asked = len(gate.requests)
        write_files(mine, {"own.py": "def edited(): ...\n"})
        assert engine.catch_up("vectors").embedded <= 2
        assert len(gate.requests) == asked

    assert list(gate.counts().values()) == [402]
    assert max(len(body["ids"]) for body in gate.bodies("get") + gate.bodies("upsert")) == 300
    sent = re.sub(r'"embeddings":\[.*?\]', "", repr(gate.requests))
    assert not any(word in sent for word in ("oolong", "brew", "tea.py", "shop", tmp_path.name))
    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert TOKEN.encode() not in stored


@pytest.mark.parametrize("fault", ["token", "certificate", "silence"])
def test_indexing_goes_on_without_the_server(gate, home, tmp_path, monkeypatch, fault):
    if fault == "token":
        monkeypatch.setenv("CARDINAL_CHROMA_TOKEN", "expired")
    elif fault == "certificate":
        (home / "config.toml").unlink()
    else:
        configure(home, "timeout_seconds = 2")
        gate.is_answering.clear()
    cause = {"token": "Unauthorized", "certificate": "CERTIFICATE", "silence": "no answer"}[fault]
    indexed = run(write_files(tmp_path, TEA), "index", "--json")
    assert (indexed.status, indexed.json["state"], indexed.json["embedded"]) == (0, "ready", 2)
    assert f"{gate.url} cannot be used" in indexed.err and cause in indexed.err
    if fault == "token":
        refused = run(tmp_path, "index", "--publish")
        assert refused.status == 1 and cause in refused.err


def test_a_collection_on_the_server_is_queried_there_and_outlives_an_outage(gate, home, tmp_path):
    configure(home, 'search = "server"')
    with Engine(write_files(tmp_path, project(5) | TEA)) as engine:

        def best(query):
            answer = engine.search(query)
            assert answer.semantic
            return answer.hits[0].path

        assert engine.catch_up("vectors").message is None
        assert list(gate.counts().values()) == [42]
        assert not list(engine.location.generation().glob("chroma-*"))
        asked = len(gate.bodies("query"))
        assert best("prepare a hot drink") == "tea.py"
        assert len(gate.bodies("query")) == asked + 1
        assert engine.search("prepare a hot drink", limit=500).semantic
        assert max(body["n_results"] for body in gate.bodies("query")) <= 300

        gate.refusals = 1000
        (tmp_path / "shop/part4.py").unlink()
        write_files(tmp_path, {"dog.py": 'def bark():\n    """A puppy growls."""\n'})
        assert "cannot be used" in engine.catch_up("vectors").message
        assert best("noise of a hound") == "dog.py"

        gate.refusals, written = 0, len(gate.bodies("upsert"))
        await_status(engine, lambda status: status.state == "ready" and not status.message)
        assert_fresh(engine)
        assert list(gate.counts().values()) == [len(vectors_of(tmp_path))] == [36]
        assert [len(body["ids"]) for body in gate.bodies("upsert")[written:]] == [2]
    run(tmp_path, "clean")
    assert gate.counts() == {}


def test_publishing_needs_a_server(tmp_path):
    refused = run(tmp_path, "index", "--publish")
    assert refused.status == 2
    assert "CARDINAL_CHROMA_URL" in refused.err
