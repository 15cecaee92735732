# llmnav/1 module
# id=store.chroma
# role=Read and write vectors in Chroma, in a local folder or on a server.
# search=vector database adapter|remote collection
# invariant=Chroma receives keys and vectors, never text.
# stability=architecture
# /llmnav
"""The only module that knows Chroma. Its functions run in a worker, which has one collection."""

from __future__ import annotations

import contextlib
import importlib
import os
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cardinal.workspace.chroma_server import TOKEN_VARIABLE, ChromaServer

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection

    from cardinal.store.geometry import Matrix

Result = TypeVar("Result")

# Chroma Cloud's quota for the records of one write, and for the results of one read.
SERVER_QUOTA = 300
# In a local folder, if it holds shorter vectors than the model's.
PROJECTION_FILE = "projection.npz"
_SQLITE_DEMANDED = (3, 35, 0)
_NAME = "vectors"
_HNSW = {
    "space": "cosine",
    "max_neighbors": 12,
    "ef_construction": 80,
    "ef_search": 160,
    "num_threads": 1,
    # Each flush rewrites the whole index, and opening replays what came after the last one.
    "sync_threshold": 2000,
}
# Servers differ in their kind of index, and each understands this much.
_ON_SERVER: dict[str, Any] = {"metadata": {"hnsw:space": "cosine"}, "embedding_function": None}
_LOCK_SECONDS = 20
_BACKOFF_SECONDS = (0.25, 1.0)
# The worker's state: the collection, and what must stay alive with it.
_open: dict[str, Any] = {}


def load_package() -> None:
    """Chroma refuses to load beside an old SQLite, although its engine brings one of its own."""
    actual = sqlite3.sqlite_version_info
    sqlite3.sqlite_version_info = max(actual, _SQLITE_DEMANDED)  # type: ignore[misc]
    try:
        importlib.import_module("chromadb")
    finally:
        sqlite3.sqlite_version_info = actual  # type: ignore[misc]


def open_folder(folder: Path, sample: Sequence[bytes] = ()) -> int:
    """Open or create the collection in `folder`, and return how many vectors it holds.

    A new one that is given a `sample` keeps every vector's projection on the sample's main axes.
    """
    settings = _settings(chroma_api_impl="chromadb.api.rust.RustBindingsAPI")
    import chromadb
    import filelock

    from cardinal.store import geometry, projection

    folder.mkdir(exist_ok=True)
    # The worker of a killed indexer may still be finishing a write, and two would corrupt it.
    _open["lock"] = filelock.FileLock(folder / "owner.lock")
    _open["lock"].acquire(timeout=_LOCK_SECONDS)
    # On Windows, Chroma's vector index takes a path's UTF-8 bytes for the local code page's, and
    # silently writes nothing under a name with an accent. So it is never told the folder's name.
    os.chdir(folder)
    _open["client"] = chromadb.PersistentClient(os.curdir, settings)
    _open["collection"] = _open["client"].get_or_create_collection(
        _NAME, configuration={"hnsw": _HNSW}, embedding_function=None
    )
    held, file = _collection().count(), folder / PROJECTION_FILE
    if sample and not held:
        projection.save(file, projection.fit(geometry.to_matrix(sample)))
    _open["axes"] = projection.load(file) if file.exists() else None
    return held


def open_on_server(server: ChromaServer, name: str, create: bool) -> int:
    """Returns how many vectors the collection holds. Reading needs no right to create one."""
    client = _connect(server)
    from chromadb.errors import NotFoundError

    if create:
        _open["collection"] = _retry(lambda: client.get_or_create_collection(name, **_ON_SERVER))
    else:
        try:
            _open["collection"] = _retry(lambda: client.get_collection(name, None))
        except NotFoundError:
            return 0
    return _retry(_collection().count)


def delete_on_server(server: ChromaServer, name: str) -> None:
    client = _connect(server)
    from chromadb.errors import NotFoundError

    with contextlib.suppress(NotFoundError):
        _retry(lambda: client.delete_collection(name))


def write(upserts: Mapping[int, bytes], deletions: Sequence[int]) -> None:
    if deletions:
        _retry(lambda: _collection().delete(ids=list(map(str, deletions))))
    if upserts:
        matrix = _as_held(list(upserts.values()))
        _retry(lambda: _collection().upsert(ids=list(map(str, upserts)), embeddings=matrix))


def add_missing(vectors: Mapping[int, bytes]) -> int:
    """Write the vectors that the collection lacks, and return their number."""
    held = set(_retry(lambda: _collection().get(ids=list(map(str, vectors)), include=[]))["ids"])
    missing = {key: vector for key, vector in vectors.items() if str(key) not in held}
    write(missing, ())
    return len(missing)


def read(keys: Sequence[int]) -> dict[int, bytes]:
    import numpy as np

    from cardinal.store.geometry import to_blobs

    found = _retry(lambda: _collection().get(ids=list(map(str, keys)), include=["embeddings"]))
    if not found["ids"]:
        return {}
    blobs = to_blobs(np.asarray(found["embeddings"], np.float32))
    return dict(zip(map(int, found["ids"]), blobs, strict=True))


def nearest(vectors: Sequence[bytes], count: int) -> list[list[int]]:
    """For each vector, the keys of the `count` nearest. A search cannot wait for a retry."""
    found = _collection().query(query_embeddings=_as_held(vectors), n_results=count, include=[])
    return [list(map(int, keys)) for keys in found["ids"]]


def _as_held(vectors: Sequence[bytes]) -> Matrix:
    from cardinal.store.geometry import to_matrix

    matrix, axes = to_matrix(vectors), _open.get("axes")
    return matrix if axes is None else matrix @ axes


def _collection() -> Collection:
    collection: Collection = _open["collection"]
    return collection


def _settings(**options: Any) -> Any:
    # Chroma configures itself from the environment and `.env`, and could be sent elsewhere.
    for name in [name for name in os.environ if name.upper().startswith("CHROMA_")]:
        del os.environ[name]
    load_package()
    from chromadb.config import Settings

    options |= {"_env_file": None, "anonymized_telemetry": False}
    return Settings(**options)


def _connect(server: ChromaServer) -> ClientAPI:
    settings = _settings(
        chroma_server_ssl_verify=server.ca_file,
        # A token that belongs to one database then needs no further settings.
        chroma_overwrite_singleton_tenant_database_access_from_auth=True,
    )
    import chromadb

    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        # The HTTP library's own refusal would quote it.
        raise ValueError(f"{TOKEN_VARIABLE} holds a character that no token has")
    # Chroma Cloud reads the first, and most proxies the second.
    headers = {"X-Chroma-Token": token, "Authorization": f"Bearer {token}"} if token else {}
    _open["pauses"] = _BACKOFF_SECONDS
    connect = partial(chromadb.HttpClient, server.url, headers=headers, settings=settings)
    try:
        return _retry(lambda: connect(tenant=server.tenant, database=server.database))
    except ValueError as error:
        # Chroma words every failure to connect alike, a certificate's fault included.
        raise error.__context__ or error from None


def _retry(call: Callable[[], Result]) -> Result:
    """Only a server's faults can pass by themselves. The worker's timeout bounds the whole."""
    from chromadb.errors import ChromaError

    for pause in _open.get("pauses", ()):
        try:
            return call()
        except Exception as error:  # A refused connection, or a proxy's answer, has no own class.
            if isinstance(error, ChromaError) and error.code() < 500 and error.code() != 429:
                raise
            time.sleep(pause)
    return call()
