"""An idle indexer runs a command's search, and nobody can tell but by the time."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from cardinal.engine import Engine, handover
from cardinal.indexer.status import Status
from cardinal.indexer.wire import read_endpoint
from tests.indexer.support import has_ended, indexer_of, project
from tests.support import Outcome, run, until, write_files

NOTEBOOK = {
    "cells": [{"cell_type": "code", "source": ["def plot_tax():\n", "    pass\n"]}],
    "metadata": {"language_info": {"name": "python"}},
    "nbformat": 4,
}


def search(root, *arguments):
    """The outcome of a real command, and whether it searched by itself."""
    line = [sys.executable, "-I", "-X", "importtime", "-m", "cardinal", "search", *arguments]
    done = subprocess.run(line, cwd=root, capture_output=True, encoding="utf-8")
    said = [each for each in done.stderr.splitlines(True) if not each.startswith("import time:")]
    return Outcome(done.returncode, done.stdout, "".join(said)), " numpy\n" in done.stderr


def handed_over(engine, query, details=()):
    return handover.hand_over(engine._session.client, engine.status, query, 10, None, True, details)


@pytest.mark.parametrize("has_model", [False, True])
def test_the_answer_equals_the_commands_own(request, open_engine, sample, has_model):
    if has_model:
        request.getfixturevalue("model")
    engine = open_engine({"plots.ipynb": json.dumps(NOTEBOOK, indent=1)}, root=sample)
    for query in ("work out the tax", "plot_tax", "invoce", "kind:class", "tax \udcff é"):
        for details in ((), ("matches", "tests", "docs")):
            own = engine.search(query, details=details)
            assert own.hits
            assert handed_over(engine, query, details) == own
    assert engine.search("plot_tax").hits[0].cell.cell == 1
    assert handed_over(engine, "work out the tax").semantic == has_model


@pytest.mark.parametrize("flags", [["--json", "--explain"], ["--with-tests", "--top", "3"]])
def test_a_command_prints_the_same_without_loading_search(open_engine, sample, flags):
    alone, is_own = search(sample, "tax", "--wait", *flags)
    assert is_own and alone.out
    open_engine(root=sample)
    assert search(sample, "tax", "--wait", *flags) == (alone, False)


def test_an_edit_just_before_is_in_the_answer(open_engine):
    engine = open_engine({"a.py": "def first(): ...\n"})
    for name in ("second", "third"):
        write_files(engine.root, {"a.py": f"def {name}(): ...\n"})
        outcome, is_own = search(engine.root, "--json", name)
        assert (outcome.json["results"][0]["symbol_name"], outcome.json["gaps"]) == (name, [])
        assert not is_own


def test_a_wrong_query_gets_its_usual_error(open_engine):
    engine = open_engine({"a.py": "def first(): ...\n"})
    outcome = run(engine.root, "search", "first kind:clas")
    assert outcome.status == 2
    assert "clas" in outcome.err
    assert engine.location.log_file.read_text() == ""


def test_a_paused_indexer_is_left_alone(open_engine):
    engine = open_engine({"a.py": "def first(): ...\n"})
    engine.pause(True)
    until(lambda: engine.await_status().paused)
    outcome, is_own = search(engine.root, "--json", "first")
    assert is_own and outcome.json["results"]


@pytest.mark.parametrize(
    ("status", "is_idle"),
    [
        (Status(), False),
        (Status("ready", files=9), True),
        (Status("embedding", files=9, pending_vectors=3), True),
        (Status("embedding", files=9, pending_vectors=900), False),
        (Status("scanning", files=9, pending_links=900), False),
        (Status("degraded", files=9, pending_vectors=900), True),
        (Status("degraded", files=9, stalled=True), False),
    ],
)
def test_only_an_indexer_with_time_to_spare_is_idle(status, is_idle):
    assert status.is_idle == is_idle
    assert not replace(status, rebuilding=True).is_idle


def test_an_indexer_of_another_version_declines(open_engine, monkeypatch):
    engine = open_engine({"a.py": "def first(): ...\n"})
    assert handed_over(engine, "first")
    monkeypatch.setattr(handover, "__version__", "99.0")
    assert handed_over(engine, "first") is None


def test_the_command_answers_when_the_indexer_dies_at_the_last_moment(open_engine):
    engine = open_engine(project(3))
    engine.expect_search()
    indexer = indexer_of(engine.location)
    indexer.kill()
    until(lambda: has_ended(indexer))
    assert engine.search("start").hits


def test_an_indexer_that_has_searched_still_ends(tmp_path, model):
    with Engine(write_files(tmp_path, project(3))) as engine:
        engine.catch_up("vectors")
        assert handed_over(engine, "start")
    until(lambda: read_endpoint(engine.location) is None)
