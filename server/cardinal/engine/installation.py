"""Check that this Python can run Cardinal, for `doctor` and for the extension's installer."""

from __future__ import annotations

import contextlib
import importlib
import platform
import sqlite3
import sys
from collections.abc import Sequence

from cardinal.errors import CardinalError
from cardinal.languages import GRAMMARS
from cardinal.store import chroma
from cardinal.store.schema import empty_index
from cardinal.version import __version__
from cardinal.workers.native import runtime_remedy
from cardinal.workers.worker import Worker, WorkerError

LOAD_SECONDS = 120.0
# The packages with native code, which are the ones that break. Nothing is indexed or searched
# without the first ones, while each of the others takes only its own feature with it.
_NEEDED = ("numpy", "psutil", "Stemmer")
_WANTED = (
    *("onnxruntime", "tokenizers", "chromadb"),
    *("watchfiles", "re2", "rapidfuzz", "pydantic_core"),
)
_REINSTALL = "Install Cardinal again."
# That of RHEL 8, the oldest Linux that the packages run on.
_OLDEST_SQLITE = (3, 26)


def verify() -> None:
    """Exit with an error if Cardinal cannot run. Print a warning if only a feature cannot.

    extension/src/install/environments.ts calls this, and reads the word before the colon.
    """
    with Worker() as worker:
        try:
            check_sqlite()
            check_packages(worker, _NEEDED)
            check_grammars(worker)
        except CardinalError as error:
            sys.exit(f"error: {error}")
        try:
            check_packages(worker, _WANTED)
        except CardinalError as error:
            # Another Python would lack the system's library too.
            print(f"{'note' if runtime_remedy(error) else 'warning'}: {error}")


def check_packages(worker: Worker, packages: Sequence[str] = _NEEDED + _WANTED) -> str:
    for package in packages:
        try:
            worker.call(_load_package, package, timeout=LOAD_SECONDS)
        except WorkerError as error:
            remedy = runtime_remedy(error) or _REINSTALL
            raise CardinalError(f"{package} does not load ({error}). {remedy}") from None
    system = f"{platform.system()} {platform.machine()}"
    return (
        f"Cardinal {__version__} on Python {platform.python_version()}, {system}, in {sys.prefix}"
    )


def check_sqlite() -> str:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest = ".".join(map(str, _OLDEST_SQLITE))
        raise CardinalError(
            f"SQLite {sqlite3.sqlite_version} is older than {oldest}. "
            "Use a Python with a later one, such as the one that uv installs."
        )
    try:
        with contextlib.closing(empty_index()) as db:
            db.execute("SELECT value FROM json_each('[]')")
    except sqlite3.Error as error:
        raise CardinalError(
            f"SQLite {sqlite3.sqlite_version} cannot hold an index ({error}). "
            "Use a Python whose SQLite has FTS5 and JSON, such as the one that uv installs."
        ) from None
    return f"SQLite {sqlite3.sqlite_version} with FTS5"


def check_grammars(worker: Worker) -> str:
    grammars = sorted(GRAMMARS)
    for grammar in grammars:
        try:
            worker.call(_try_grammar, grammar)
        except WorkerError as error:
            raise CardinalError(f"The {grammar} grammar fails ({error}). {_REINSTALL}") from None
    return f"all {len(grammars)} load"


def _load_package(name: str) -> None:
    if name == "chromadb":
        chroma.load_package()
    importlib.import_module(name)


def _try_grammar(grammar: str) -> None:
    from cardinal.syntax.grammars import parser_for

    parser_for(grammar).parse(b"x")
