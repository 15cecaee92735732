"""What other systems do differently, with a stand-in for each difference."""

import errno
import io
import os
import shutil
import sqlite3
import sys

import pytest

from cardinal.cli.main import main
from cardinal.embedding.embedder import Embedder
from cardinal.embedding.model_files import ModelError, ModelFiles
from cardinal.engine import doctor, upkeep
from cardinal.errors import CardinalError
from cardinal.store import chroma
from cardinal.workers.worker import Worker


def test_completion_keeps_its_line_ends_where_text_gets_crlf(monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, newline="\r\n"))
    assert main(["completion", "bash"]) == 0
    assert b"\n" in written.getvalue() and b"\r" not in written.getvalue()


def test_a_closed_pipe_is_no_error_when_it_is_called_an_invalid_argument(monkeypatch, capsys):
    class Closed(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    reader, writer = os.pipe()
    os.close(reader)
    with io.TextIOWrapper(Closed(writer, "w")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["completion", "bash"]) == 0
    assert not capsys.readouterr().err


def test_clean_says_so_when_the_index_remains(open_engine, monkeypatch):
    engine = open_engine({"a.py": "def alpha(): ...\n"})
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        with pytest.raises(CardinalError, match="could not be deleted"):
            upkeep.clean(engine.root)
    assert not engine.symbols("alpha").known
    engine.catch_up()
    assert engine.symbols("alpha").hits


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
        doctor._sqlite()
