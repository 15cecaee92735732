"""index, files, status, stop and clean."""

import os
import subprocess

import pytest

from cardinal.indexer.wire import read_endpoint
from tests.indexer.support import has_ended, indexer_of, project
from tests.support import CARDINAL, run, until, write_files

FILES = {
    "tax.py": "def rate(): ...\n",
    "cart.py": "import tax\n",
    "logo.png": b"\x89PNG",
    "gen/out.py": "",
    ".gitignore": "gen/\n",
}


def test_a_dry_run_says_what_would_change_and_changes_nothing(tmp_path, home):
    preview = run(write_files(tmp_path, FILES), "index", "--dry-run", "--json").json
    assert preview["add"] == [".gitignore", "cart.py", "tax.py"]
    assert preview["skip"] == [{"path": "logo.png", "reason": "binary"}]
    assert list(home.iterdir()) == []

    assert run(tmp_path, "index").out.startswith("Indexed 3 files and 1 definition in ")
    run(tmp_path, "stop")
    write_files(tmp_path, {"tax.py": "", "new.py": "", ".gitignore": "gen/\n"})
    (tmp_path / "cart.py").unlink()
    assert run(tmp_path, "index", "--dry-run").out.splitlines() == [
        "add    new.py",
        "update tax.py",
        "remove cart.py",
        "skip   logo.png  (binary)",
        "Would add 1, update 1, remove 1, leaving 3 files in the index.",
    ]


def test_files_and_status(open_engine):
    root = open_engine(FILES).root
    assert run(root, "files").out == ".gitignore\ncart.py\ntax.py\nlogo.png  (skipped; binary)\n"
    assert run(root, "files", "gen/out.py", "--json").json["skipped"] == [
        {"path": "gen/out.py", "reason": "ignored by `gen/` (.gitignore:1)"}
    ]
    assert "There is no nothing.py" in run(root, "files", "nothing.py").err
    assert "outside the root" in run(root, "files", "../elsewhere").err
    status = run(root, "status", "--json").json
    assert [status[name] for name in ("state", "files", "skipped", "imports")] == ["ready", 3, 1, 1]
    assert "State        ready. Text search only" in run(root, "status").out


def test_stop_and_clean(open_engine, tmp_path, home):
    one, two = (open_engine(FILES, root=tmp_path / name) for name in ("one", "two"))
    indexer = indexer_of(one.location)
    assert run(one.root, "stop").out == "Stopped 1 indexer.\n"
    until(lambda: has_ended(indexer))
    assert run(one.root, "stop", "--json").json == {"stopped": 0}
    assert run(one.root, "clean", "--json").json["indexes"] == 1
    assert run(one.root, "clean").out == "There was no index to delete.\n"
    assert read_endpoint(two.location)
    assert run(one.root, "clean", "--all").out.startswith("Deleted 1 index and freed")
    assert list((home / "indexes").iterdir()) == []
    assert two.catch_up().files == 3


@pytest.mark.parametrize("command", ["index", "files", "status", "stop", "clean"])
def test_a_missing_folder_is_named(tmp_path, command):
    refused = run(tmp_path / "typo", command)
    assert (refused.status, refused.out) == (2, "")
    assert "typo does not exist" in refused.err
    assert "The root is empty" in run("", command).err


@pytest.mark.parametrize("file", ["cardinal.toml", "config.toml"])
def test_a_wrong_setting_is_named_and_the_index_is_kept(open_engine, home, file):
    engine = open_engine(FILES)
    generation, folder = (
        engine.location.generation(),
        home if file == "config.toml" else engine.root,
    )
    write_files(folder, {file: "colour = 3\n"})
    for command in ("index", "files", "status"):
        refused = run(engine.root, command)
        assert refused.status == 1
        assert f"{folder / file}: `colour` is not a setting" in refused.err
    (folder / file).unlink()
    assert run(engine.root, "index", "--json").json["state"] == "ready"
    assert engine.location.generation() == generation


def test_a_home_that_is_a_file_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_HOME", str(write_files(tmp_path, FILES) / "tax.py"))
    refused = run(tmp_path, "files")
    assert refused.status == 1
    assert "set CARDINAL_HOME to another folder" in refused.err


def test_a_deep_home_inside_the_workspace_works_and_is_not_indexed(tmp_path, home, monkeypatch):
    monkeypatch.setenv("CARDINAL_HOME", str(home / ("déep " * 30).strip()))
    assert run(write_files(home, {"a.py": ""}), "files", "--json").json["files"] == ["a.py"]
    assert run(home, "stop").status == 0


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(model, tmp_path):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    line = [*CARDINAL, "index", "--root", write_files(tmp_path, project(100))]
    shown = b""
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=terminal) as command:
        os.close(terminal)
        while b"%|" not in shown:
            shown += os.read(screen, 1000)
        command.kill()
    os.close(screen)
    assert any(label in shown for label in (b"Reading files", b"dependents", b"by meaning"))
