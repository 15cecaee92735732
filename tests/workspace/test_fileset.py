import os
import random
import subprocess

import pytest

from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from tests.support import commit_all, git, write_files

SITE = {
    ".gitignore": "/reports\n*.log\n",
    "site/.gitignore": "gen/\n!keep.log\n",
    "site/app.py": "",
    "site/keep.log": "",
    "site/debug.log": "",
    "site/gen/out.py": "",
    "gen/written.py": "",
    "reports/old.py": "",
    "src/reports/sales.py": "",
    "src/build/plan.py": "",
}


def walk(root):
    return FileSet(root, load_settings(root)).walk()


def kept(root):
    return sorted(path for path in walk(root).files if not path.endswith(".gitignore"))


@pytest.mark.parametrize("has_git", [True, False])
def test_only_what_is_ignored_is_left_out(tmp_path, has_git):
    write_files(tmp_path, SITE)
    if has_git:
        git(tmp_path, "init", "-q")
    assert kept(tmp_path) == [
        "gen/written.py",
        "site/app.py",
        "site/keep.log",
        "src/build/plan.py",
        "src/reports/sales.py",
    ]
    assert walk(tmp_path).skipped == {}


def test_rules_above_the_root_count_only_inside_a_work_tree(tmp_path):
    write_files(tmp_path, SITE)
    assert kept(tmp_path / "site") == ["app.py", "debug.log", "keep.log"]
    git(tmp_path, "init", "-q")
    assert kept(tmp_path / "site") == ["app.py", "keep.log"]
    assert kept(tmp_path / "site/gen") == ["out.py"]


def test_a_tracked_file_stays_although_a_rule_matches_it(tmp_path):
    commit_all(write_files(tmp_path, {"gen/kept.py": "", "a.py": ""}))
    write_files(tmp_path, {".git/info/exclude": "gen/\nlocal*\n", "gen/new.py": "", "local.py": ""})
    assert kept(tmp_path) == ["a.py", "gen/kept.py"]


def test_a_name_from_git_need_not_be_utf8(tmp_path):
    commit_all(write_files(tmp_path, {"a.py": ""}))
    with (tmp_path / ".git/config").open("ab") as config:
        config.write(b"[core]\nexcludesfile = caf\xe9\n")
    assert kept(tmp_path) == ["a.py"]


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_choose_the_files_that_git_does(tmp_path, seed):
    chance = random.Random(seed)
    folders, names = ["a", "b", "a b", "[x]"], ["c.py", "d.txt", "ab", "#e", "!f", "é.py"]
    pieces = [*folders, *names, "*", "**", "*.py", "?", "[a-c]*", "[!a]", r"\#e", r"\!f", r"\[x\]"]

    def rule():
        body = "/".join(chance.choices(pieces, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/"]) + body + chance.choice(["", "", "/", "  "])

    def place(name):
        return "/".join([*chance.choices(folders, k=chance.randrange(4)), name])

    files = {place(chance.choice(names)): "" for _ in range(80)}
    for path in (".gitignore", *(place(".gitignore") for _ in range(5))):
        files[path] = "\n".join(rule() for _ in range(4)).encode()
    git(write_files(tmp_path, files), "init", "-q")
    listed = git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
    assert sorted(walk(tmp_path).files) == sorted(listed)


def test_submodules_count_and_other_checkouts_do_not(tmp_path):
    library = write_files(tmp_path / "library", {"lib.py": "", ".gitignore": "own.py\n"})
    root = write_files(tmp_path / "root", {"app.py": "", ".gitignore": "outer.py\n"})
    commit_all(library)
    commit_all(root)
    for name in ("present", "absent"):
        git(root, "submodule", "add", "-q", library, name)
    commit_all(root)
    git(root, "submodule", "deinit", "-q", "absent")
    git(root, "worktree", "add", "-q", "trees/feature")
    git(root, "clone", "-q", library, "cloned")
    write_files(root, {"present/own.py": "", "present/outer.py": ""})
    assert kept(root) == [".gitmodules", "app.py", "present/lib.py", "present/outer.py"]
    assert sorted(walk(root).skipped) == ["cloned/", "trees/feature/"]


def test_a_plain_folder_of_repositories_holds_each_once(tmp_path):
    for name in ("one", "two"):
        commit_all(write_files(tmp_path / name, {f"{name}.py": ""}))
    git(tmp_path / "one", "worktree", "add", "-q", "../one-again")
    assert kept(tmp_path) == ["one/one.py", "two/two.py"]


@pytest.mark.skipif(os.name == "nt", reason="Wine makes no links, and Windows no pipes in folders")
def test_the_walk_ends_and_follows_no_link(tmp_path):
    root = write_files(tmp_path / "root", {"src/a.py": ""})
    write_files(tmp_path, {"outside/secret.py": ""})
    links = {"src/up": "..", "x": "y", "y": "x", "gone": "nothing", "out": "../outside"}
    for name, target in {**links, "b.py": "src/a.py"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.py")
    listing = walk(root)
    assert list(listing.files) == ["src/a.py"]
    assert listing.skipped.pop("pipe.py") == "not a regular file"
    assert sorted(listing.skipped) == sorted([*links, "b.py"])
    assert all(reason.startswith("link") for reason in listing.skipped.values())


def test_settings_exclude_and_include(tmp_path):
    settings = '[files]\nexclude = ["fixtures/"]\ninclude = ["gen/", "node_modules/"]\n'
    files = ["fixtures/a.py", "gen/b.py", "node_modules/c.js", "env/pyvenv.cfg", "env/d.py"]
    write_files(tmp_path, {"cardinal.toml": settings, ".gitignore": "gen/\n"})
    write_files(tmp_path, dict.fromkeys(files, ""))
    assert kept(tmp_path) == ["cardinal.toml", "gen/b.py", "node_modules/c.js"]
    assert walk(tmp_path).skipped == {"env/": "installed packages or a cache"}


def test_without_git_on_the_path_the_rules_still_apply(tmp_path, monkeypatch):
    commit_all(write_files(tmp_path, SITE))
    expected = kept(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(subprocess, "run", None)
    assert kept(tmp_path) == expected
