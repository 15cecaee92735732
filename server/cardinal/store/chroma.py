"""The only module that knows Chroma. Its functions run inside the worker that owns the collection.

Chroma holds keys and vectors, never text, and can always be filled again from SQLite.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chromadb.api.models.Collection import Collection

_NAME = "vectors"
_HNSW = {
    "space": "cosine",
    "max_neighbors": 12,
    "ef_construction": 80,
    "ef_search": 300,
    "num_threads": 1,
    # Each flush rewrites the whole index, and opening replays what came after the last one.
    "sync_threshold": 2000,
}
_LOCK_SECONDS = 20
# The worker's state: the collection, and what must stay alive with it.
_open: dict[str, Any] = {}


def open_collection(folder: Path) -> int:
    """Open or create the collection in `folder`, and return how many vectors it holds."""
    # Chroma configures itself from the environment and `.env`, and could be sent to a server.
    for name in [name for name in os.environ if name.upper().startswith("CHROMA_")]:
        del os.environ[name]
    import chromadb
    import filelock

    folder.mkdir(exist_ok=True)
    # The worker of a killed indexer may still be finishing a write, and two would corrupt it.
    _open["lock"] = filelock.FileLock(folder / "owner.lock")
    _open["lock"].acquire(timeout=_LOCK_SECONDS)
    options: dict[str, Any] = {
        "_env_file": None,
        "chroma_api_impl": "chromadb.api.rust.RustBindingsAPI",
        "anonymized_telemetry": False,
    }
    _open["client"] = chromadb.PersistentClient(folder, chromadb.Settings(**options))
    _open["collection"] = _open["client"].get_or_create_collection(
        _NAME, configuration={"hnsw": _HNSW}, embedding_function=None
    )
    return _collection().count()


def write(upserts: Mapping[int, bytes], deletions: Sequence[int]) -> None:
    from cardinal.store.geometry import to_matrix

    if deletions:
        _collection().delete(ids=[str(key) for key in deletions])
    if upserts:
        ids = [str(key) for key in upserts]
        _collection().upsert(ids=ids, embeddings=to_matrix(list(upserts.values())))


def nearest(vectors: Sequence[bytes], count: int) -> list[list[int]]:
    """For each vector, the keys of its `count` nearest neighbours."""
    from cardinal.store.geometry import to_matrix

    found = _collection().query(query_embeddings=to_matrix(vectors), n_results=count, include=[])
    return [[int(key) for key in keys] for keys in found["ids"]]


def _collection() -> Collection:
    collection: Collection = _open["collection"]
    return collection
