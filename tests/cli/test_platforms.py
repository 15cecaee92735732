"""What systems do differently. `make test-windows` runs these on the one that differs most."""

import ctypes
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from cardinal.embedding.embedder import Embedder
from cardinal.embedding.model_files import ModelError, ModelFiles
from cardinal.engine import installation, upkeep
from cardinal.errors import CardinalError
from cardinal.store import chroma
from cardinal.workers.worker import Worker
from tests.support import CARDINAL, IS_WINE, SAMPLE, run, write_files

PHOTOS = {"photos.py": "def shrink_image(picture): ...\n", "tax.py": "def rate(): ...\n"}


def test_completion_has_no_carriage_returns():
    script = subprocess.check_output([*CARDINAL, "completion", "bash"])
    assert b"\n" in script and b"\r" not in script


@pytest.mark.parametrize(
    "arguments", [("completion", "bash"), ("check", "--root", SAMPLE), ("--help",)]
)
def test_a_closed_pipe_is_no_error(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*CARDINAL, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_clean_says_so_when_the_index_remains(open_engine, monkeypatch):
    engine = open_engine({"a.py": "def alpha(): ...\n"})
    assert engine.symbols("alpha").hits
    with monkeypatch.context() as patch:
        if os.name != "nt":  # There, the database that the engine holds open cannot be deleted.
            patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        with pytest.raises(CardinalError, match="could not be deleted"):
            upkeep.clean(engine.root)
    assert not engine.symbols("alpha").known
    engine.catch_up()
    assert engine.symbols("alpha").hits


def test_clean_leaves_nothing(tmp_path, home):
    run(write_files(tmp_path, PHOTOS), "index")
    assert run(tmp_path, "clean").out.startswith("Deleted 1 index")
    assert not list(home.glob("indexes/*"))
    assert run(tmp_path, "clean").out == "There was no index to delete.\n"


def test_chroma_reopens_a_folder_whose_name_is_not_ascii(tmp_path):
    folder = tmp_path / "Zoë 日本"
    # Chroma first writes its own files at 2,000 vectors.
    vectors = {key: bytes([key % 100 + 1, key // 100 + 1, 1, 1]) for key in range(2100)}
    with Worker() as worker:
        worker.call(chroma.open_folder, folder, timeout=120)
        worker.call(chroma.write, vectors, [])
    with Worker() as worker:
        assert worker.call(chroma.open_folder, folder, timeout=120) == len(vectors)
        assert 99 in worker.call(chroma.nearest, [vectors[99]], 5)[0]


@pytest.mark.skipif(os.name != "nt", reason="only Windows has UNC paths")
def test_the_cache_may_lie_on_a_share(model, home, tmp_path, monkeypatch):
    share = Path(rf"\\localhost\{home.drive[0]}$", *home.parts[1:])
    monkeypatch.setenv("CARDINAL_HOME", str(share))
    found = run(write_files(tmp_path, PHOTOS), "search", "--wait", "make photos smaller", "--json")
    assert (found.json["results"][0]["symbol_name"], found.err) == ("shrink_image", "")
    assert found.json["metadata"]["semantic"]
    assert run(tmp_path, "clean").status == 0


@pytest.fixture
def no_runtime():
    """Wine refuses its DLLs to the Pythons that start from now on, at most until it stops."""
    import winreg

    name, volatile = r"Software\Wine\AppDefaults\python.exe\DllOverrides", 1
    user, key = ctypes.c_void_p(winreg.HKEY_CURRENT_USER), ctypes.c_void_p()
    create = ctypes.windll.advapi32.RegCreateKeyExW
    assert not create(
        user, name, 0, None, volatile, winreg.KEY_WRITE, None, ctypes.byref(key), None
    )
    for library in ("msvcp140", "msvcp140_1"):
        winreg.SetValueEx(key.value, library, 0, winreg.REG_SZ, "")
    yield
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, name)


@pytest.mark.skipif(not IS_WINE, reason="only Wine can hide a system library")
def test_without_the_runtime_text_is_searched_and_the_runtime_named(model, no_runtime, tmp_path):
    write_files(tmp_path, PHOTOS)
    command = [*CARDINAL, "search", "--wait", "shrink", "--root", tmp_path]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "shrink_image" in done.stdout, done.stderr
    assert "Visual C++" in done.stderr and "Delete" not in done.stderr


def test_a_missing_runtime_is_named(tmp_path, monkeypatch):
    stand_in = 'raise ImportError("DLL load failed while importing tokenizers")'
    (tmp_path / "tokenizers.py").write_text(stand_in)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "tokenizers", raising=False)
    with pytest.raises(ModelError, match=r"Visual C\+\+") as raised:
        Embedder(ModelFiles(tmp_path, tmp_path, "mean", "", "", 64))
    assert "Delete" not in str(raised.value)


def test_chroma_opens_beside_an_old_sqlite(tmp_path):
    with Worker() as worker:
        worker.call(exec, "import sqlite3; sqlite3.sqlite_version_info = (3, 26, 0)")
        assert worker.call(chroma.open_folder, tmp_path / "chroma", timeout=120) == 0


def test_doctor_refuses_too_old_a_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(CardinalError, match=r"older than 3\.26"):
        installation.check_sqlite()
