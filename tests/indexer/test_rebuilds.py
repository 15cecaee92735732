import os
import threading

from cardinal.embedding.embedder import Embedder
from cardinal.embedding.model_files import locate
from cardinal.engine import Engine, upkeep
from cardinal.indexer import vector_stage
from cardinal.indexer.vector_stage import Tally, VectorStage
from cardinal.store import vectors
from cardinal.workspace.user import load_user_settings
from tests.embedding.hub import default_model
from tests.graph.support import Index
from tests.indexer.support import assert_fresh, project, stored_vectors
from tests.support import write_files

TEA = {"tea.py": 'def brew():\n    """Boil water and steep tea."""\n'}


def similarities_until(engine, is_done):
    """Search without a pause. Every search must find the function."""
    seen = set()
    while not is_done():
        best = engine.search("brew").hits[0]
        assert best.name == "brew"
        seen.add(best.similarity)
    return seen


def test_search_answers_throughout_a_forced_rebuild(model, open_engine):
    engine = open_engine(project(30) | TEA)
    old, before = engine.location.generation(), engine.search("brew").hits[0].similarity
    statuses = []
    rebuild = threading.Thread(target=lambda: statuses.append(engine.index(force=True)))
    rebuild.start()
    assert similarities_until(engine, lambda: not rebuild.is_alive()) == {before}
    assert (statuses[0].state, statuses[0].embedded) == ("ready", 0)
    assert_fresh(engine)
    if os.name == "nt":  # A reader held the old one open, so it goes when the indexer ends.
        engine.close()
        upkeep.stop(engine.root)
    assert engine.location.generations() == [engine.location.generation()] != [old]


def test_two_models_vectors_are_never_mixed(model, open_engine, home, tmp_path):
    first = open_engine(project(10) | TEA)
    old_vectors, old = stored_vectors(first.location), first.search("brew").hits[0].similarity
    folder = tmp_path / "model"
    write_files(folder, {name: file.read_bytes() for name, file in default_model(home).items()})

    def switch(old_vectors):
        with Engine(first.root, interactive=True) as engine:
            ticket = engine.refresh()

            def is_done():
                status = engine.running_status()
                return status.ticket >= ticket and status.state == "ready"

            seen = similarities_until(engine, is_done)
            new, new_vectors = (
                engine.search("brew").hits[0].similarity,
                stored_vectors(engine.location),
            )
        assert seen <= {None, new}
        assert new_vectors.keys() == old_vectors.keys()
        assert not new_vectors.items() & old_vectors.items()
        upkeep.stop(first.root)
        return new, new_vectors

    write_files(home, {"config.toml": f"[model]\nname = '{folder}'\ndocument_prefix = 'code: '"})
    new, new_vectors = switch(old_vectors)
    assert new not in (None, old)
    # The same settings now name another model, so the index stays in its folder.
    write_files(folder, {"1_Pooling/config.json": '{"pooling_mode_cls_token": true}'})
    assert switch(new_vectors)[0] not in (None, new)


def test_failed_embeddings_are_reported_and_retried(model, home, tmp_path, monkeypatch):
    class Failing(Embedder):
        failures = 3

        def embed_documents(self, texts):
            self.failures -= 1
            if self.failures >= 0:
                raise MemoryError("no room")
            return super().embed_documents(texts)

    monkeypatch.setattr(vector_stage, "_RETRY_SECONDS", 0)
    user, db, woken = load_user_settings(), Index(tmp_path, TEA).db, threading.Semaphore(0)
    stage = VectorStage(Failing(locate(user.model, home, print)), user, Tally(), woken.release)
    errors = []
    stage.step(db)
    while vectors.count_queued(db):
        assert woken.acquire(timeout=60)
        stage.step(db)
        errors.append(stage.error)
    assert errors == [None, None, "The model keeps failing (no room). Try another model.", None]
    assert vectors.count(db) == 2
