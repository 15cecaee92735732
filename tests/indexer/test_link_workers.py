"""Workers find the links of a large project, and find what the indexer itself would."""

import contextlib

import psutil
import pytest

from cardinal.engine import Engine
from cardinal.indexer.changes import compare_all
from cardinal.indexer.generation import Generation
from cardinal.linking import linker
from cardinal.store import links_work
from cardinal.store.links import LINK_USES, READ_BODY
from cardinal.workers.pool import Pool
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from tests.indexer.support import contents, fresh_contents, project
from tests.support import write_files


def catch_up_text(live, root):
    settings = load_settings(root)
    live.begin(compare_all(live.db, FileSet(root, settings).walk(), settings.roles))
    while live.step_text():
        pass


def readers_of(file):
    children = psutil.Process().children()
    return [c for c in children if any(each.path == str(file) for each in c.open_files())]


@pytest.mark.parametrize("stage", [READ_BODY, LINK_USES])
def test_saves_overtake_the_work_that_is_under_way(tmp_path, monkeypatch, stage):
    monkeypatch.setattr(linker, "_FILES_WORTH_WORKERS", 5)
    monkeypatch.setattr(linker, "STEP_SECONDS", -1)
    root = write_files(tmp_path / "project", {**project(40, functions=1), "shop/z.yml": "a: b\n"})
    with Pool(2) as pool, contextlib.closing(Generation(tmp_path, root, pool, True)) as live:
        catch_up_text(live, root)
        while len(links_work.waiting(live.db, stage)) > 30:
            live.step_links()
        assert readers_of(live.file)
        write_files(
            root,
            {
                "shop/part0.py": "def begin(): ...\n",
                "shop/part9.py": "from shop.part0 import begin\nbegin()\n",
                "shop/z.yml": "a: shop.part0.begin\n",
            },
        )
        catch_up_text(live, root)
        while live.step_links():
            pass
        assert contents(live.db) == fresh_contents(root)
        assert not readers_of(live.file)


def test_the_text_stage_has_every_import_although_a_search_does_not_wait_for_them(tmp_path):
    count = linker._FILES_WORTH_WORKERS + 10
    files = {
        f"p{n}/C{n}.java": f"package p{n};\nimport p{n + 1}.C{n + 1};\npublic class C{n} {{}}\n"
        for n in range(count)
    }
    with Engine(write_files(tmp_path / "project", files)) as engine:
        found = engine.when_fresh("text", Engine.imports)
    assert sum(map(len, found.by_path.values())) == count - 1
    assert not found.gaps
