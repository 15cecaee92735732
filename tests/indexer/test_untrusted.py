"""A workspace's files never run, and never choose where the index goes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cardinal.indexer import wire
from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from tests.support import commit_all, git, link, run, write_files


def test_nothing_in_a_workspace_runs_or_redirects(model, home, tmp_path):
    root, ran, elsewhere = tmp_path / "project", tmp_path / "ran", tmp_path / "elsewhere"
    modules = ["cardinal/__init__", "sitecustomize", "json", "numpy", "chromadb", "watchfiles"]
    script = f"#!/bin/sh\necho \"$0\" >> '{ran}'\n"
    hooks = [f".git/hooks/{name}" for name in ("post-index-change", "reference-transaction")]
    write_files(
        root, {f"{name}.py": f"open({str(ran)!r}, 'a').write(__name__)" for name in modules}
    )
    commit_all(write_files(root, {"tea.py": "def brew(): ...\n", ".gitattributes": "* filter=x\n"}))
    dotenv = f"CARDINAL_HOME={elsewhere}\nPERSIST_DIRECTORY={elsewhere}\nCHROMA_API_IMPL=json.X\n"
    write_files(root, {".env": dotenv.encode() + b"\xe9", **dict.fromkeys([*hooks, "git"], script)})
    # Windows looks for a program in the working directory first, and could not start this one.
    write_files(root, {"git.exe": b"MZ"})
    for path in (*hooks, "git"):
        (root / path).chmod(0o755)
    for name in ("core.fsmonitor", "core.pager", "filter.x.clean", "diff.external"):
        git(root, "config", name, root / "git")
    write_files(root, {"tea.py": "def brew(water): ...\n"})
    before = sorted(root.rglob("*"))

    def from_inside(*arguments):
        # The installed script, as a user starts it, with a careless entry on the PATH.
        line = [Path(sys.executable).with_name("cardinal"), *arguments, "--json"]
        env = {**os.environ, "PATH": f".{os.pathsep}{os.environ['PATH']}", "CARDINAL_LINGER": "60"}
        return json.loads(subprocess.check_output(line, cwd=root, env=env))

    indexed = from_inside("index")
    assert (indexed["state"], indexed["files"]) == ("ready", 9)
    assert list(home.glob("indexes/*/*/*/chroma-*/chroma.sqlite3"))
    assert from_inside("search", "brew")["metadata"]["semantic"]
    from_inside("impact", "--diff")
    assert not ran.exists() and not elsewhere.exists()
    assert sorted(root.rglob("*")) == before


def test_links_bring_in_nothing_from_outside(tmp_path):
    outside = write_files(tmp_path / "outside", {"private.py": "def private(): ...\n", "x": "*\n"})
    root = write_files(tmp_path / "project", {"a.py": ""})
    link(root / "private.py", outside / "private.py")
    link(root / ".gitignore", outside / "x")
    assert run(root, "files", "--json").json["files"] == ["a.py"]
    link(root / "cardinal.toml", outside / "private.py")
    refused = run(root, "files")
    assert refused.status == 1
    assert "links to a file outside the workspace" in refused.err


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no control character in a name")
def test_names_cannot_drive_the_terminal(tmp_path):
    write_files(tmp_path, {"a\x1b[2J\n.py": "", "b\x1b]0;x\x07.png": ""})
    for command in (["files"], ["files", "--json"], ["index", "--dry-run", "--force"]):
        out = run(tmp_path, *command).out
        assert "[2J" in out
        assert "\x1b" not in out and "\x07" not in out


def test_the_indexer_is_private_and_survives_nonsense(open_engine, home):
    engine = open_engine({"a.py": ""})
    if os.name != "nt":  # There, the profile's permissions keep others out.
        assert (home / "indexes").stat().st_mode & 0o077 == 0
    endpoint = wire.read_endpoint(engine.location)
    for greeting in (b'{"token": "guess"}', b"\x80\x04not json", b"[1]"):
        with wire.Client(endpoint.address) as connection:
            connection.send_bytes(greeting)
            with pytest.raises(EOFError):
                connection.recv_bytes()
    client = IndexerClient(engine.location, engine.user)
    with pytest.raises(IndexerUnavailable, match="could not answer"):
        client.ask("dance")
    assert client.ask("status")["pid"] == endpoint.pid
    client.close()
