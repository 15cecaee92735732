"""The file set of a running indexer. The rules themselves are tested under workspace/."""

import json
import os
import shutil
import subprocess

import pytest

from tests.indexer.support import AS_ORDINARY_USER, await_fresh
from tests.support import CARDINAL, PRIVATE_KEY, commit_all, git, run, write_files


def test_the_watcher_follows_files_folders_and_rules(open_engine, tmp_path):
    root = write_files(tmp_path / "top", {"site/.gitignore": "gen/\n", "site/a.py": ""}) / "site"
    commit_all(root.parent)
    engine = open_engine(root=root)

    def expect(*paths):
        await_fresh(engine)
        assert engine.files().files == (".gitignore", *paths)

    write_files(root, {"gen/out.py": "", "deep/er/b.py": "", "c.tmp": ""})
    expect("a.py", "c.tmp", "deep/er/b.py")
    write_files(root.parent, {".gitignore": "*.tmp\n"})
    expect("a.py", "deep/er/b.py")
    git(root, "add", "-f", "gen/out.py")
    expect("a.py", "deep/er/b.py", "gen/out.py")
    (root / "deep").rename(root / "moved")
    expect("a.py", "gen/out.py", "moved/er/b.py")
    shutil.rmtree(root / "moved")
    write_files(root, {"moved/er/d.py": ""})
    expect("a.py", "gen/out.py", "moved/er/d.py")
    write_files(root, {"moved/er/e.py": ""})
    expect("a.py", "gen/out.py", "moved/er/d.py", "moved/er/e.py")
    write_files(root, {"cardinal.toml": '[files]\nexclude = ["moved", "gen"]'})
    expect("a.py", "cardinal.toml")


def test_a_secret_that_appears_later_reaches_neither_results_nor_disk(open_engine, home):
    engine = open_engine({"a.py": ""})
    secrets = {".env": "TOKEN=Zebra\n", "id_rsa": PRIVATE_KEY, "deploy.txt": PRIVATE_KEY}
    quoting = f'def read_secret(): ...\nSAMPLE = """{PRIVATE_KEY}"""\n'
    write_files(engine.root, {**secrets, "secret_store.py": quoting})
    await_fresh(engine)
    assert [path for path, _ in engine.files().skipped] == sorted(secrets)
    assert {hit.path for hit in engine.search("secret zebra").hits} == {"secret_store.py"}
    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert b"read_secret" in stored
    assert b"zebra" not in stored.lower()


def test_a_long_module_is_searchable_to_its_end_and_a_long_line_is_not(tmp_path):
    module = "".join(f"def step_{n}():\n    return {n}\n\n" for n in range(5000))
    write_files(tmp_path, {"long.py": f"{module}def finale(): ...\n", "app.js": "a=1;" * 500_000})
    best = run(tmp_path, "search", "finale", "--json").json["results"][0]
    assert (best["symbol_name"], best["line_start"]) == ("finale", 15_001)
    assert run(tmp_path, "files", "--json").json["skipped"] == [
        {
            "path": "app.js",
            "reason": "oversized: 2,000,000 bytes, over the 1,500,000 of files.max_bytes",
        }
    ]


def test_every_saving_of_a_file_gives_the_same_results(open_engine):
    text = '# Crème.\n\n\ndef brûler():\n    """Caramélise le sucre."""\n'
    savings = {
        f"{codec}/{len(newline)}{ord(newline[0])}/dessert.py": text.replace("\n", newline).encode(
            codec
        )
        for codec in ("utf-8", "utf-8-sig", "utf-16", "cp1252")
        for newline in ("\n", "\r\n", "\r")
    }
    hits = open_engine(savings).symbols("brûler").hits
    assert sorted(hit.path for hit in hits) == sorted(savings)
    assert {(h.start_line, h.end_line, h.purpose) for h in hits} == {(4, 5, "Caramélise le sucre.")}


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_what_cannot_be_read_is_skipped_until_it_can(tmp_path):
    write_files(tmp_path, {"a.py": "", "locked.py": "", "vault/b.py": ""})
    os.mkfifo(tmp_path / "pipe.py")
    command = [*AS_ORDINARY_USER, *CARDINAL, "files", "--json", "--root", tmp_path]

    def listing(mode):
        for name in ("locked.py", "vault"):
            (tmp_path / name).chmod(mode)
        found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return found["files"], {each["path"]: each["reason"] for each in found["skipped"]}

    pipe, denied = {"pipe.py": "not a regular file"}, "unreadable: Permission denied"
    assert listing(0) == (["a.py"], {"locked.py": denied, "vault/": denied, **pipe})
    assert listing(0o700) == (["a.py", "locked.py", "vault/b.py"], pipe)


def test_a_path_is_literal_on_the_command_line(tmp_path):
    page = "my shop/app/[sku]/страница%20.tsx"
    write_files(tmp_path, {page: "export function Page() {}", "my shop/app/s/other.tsx": ""})
    assert run(tmp_path, "files", "my shop/app/[sku]").out == f"{page}\n"
    assert run(tmp_path, "search", "Page").out.startswith(f"{page}:1")


def test_the_home_folder_and_a_whole_disk_are_declined(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(write_files(tmp_path, {"a.py": ""})))
    for root in (tmp_path, tmp_path.anchor):
        declined = run(root, "index", "--dry-run")
        assert declined.status == 2
        assert "CARDINAL_ALLOW_BROAD_ROOT=1" in declined.err
    monkeypatch.setenv("CARDINAL_ALLOW_BROAD_ROOT", "1")
    assert run(tmp_path, "files").out == "a.py\n"
