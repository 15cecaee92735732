# llmnav/1 module
# id=engine.doctor
# role=Name what is wrong with an installation, its settings or an index, and the remedy.
# search=health check|troubleshoot
# invariant=A folder that was never indexed stays that way.
# stability=contract
# /llmnav
"""Check the installation, the settings and the index. No fault in one stops the other checks."""

from __future__ import annotations

import contextlib
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cardinal.cards.config import parse_config
from cardinal.cards.sources import read_control_file
from cardinal.cards.vocabulary import CONFIG_PATH
from cardinal.engine import installation
from cardinal.engine.facade import Engine
from cardinal.errors import CardinalError
from cardinal.indexer.client import unwritable
from cardinal.indexer.counts import counts
from cardinal.indexer.shared_vectors import ServerError
from cardinal.store import chroma
from cardinal.store.database import connect_to_read, is_intact
from cardinal.store.location import DATABASE_NAME, Location
from cardinal.workers.worker import Worker, WorkerError
from cardinal.workspace.chroma_server import TOKEN_VARIABLE
from cardinal.workspace.git import git, work_tree
from cardinal.workspace.paths import SETTINGS_FILE, refuse_broad_root
from cardinal.workspace.settings import load_settings
from cardinal.workspace.user import UserSettings, config_file, home_folder, load_user_settings

_LEAST_FREE_BYTES = 200_000_000


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    # What was found, or for a failure its cause and remedy.
    message: str


def examine(root: Path | None) -> list[Check]:
    """Without a root, only what all workspaces share. Fetches the model if it is missing."""
    # Whatever can crash is loaded in a child, as it is in real use.
    with Worker() as worker:
        probes: dict[str, Callable[[], str]] = {
            "install": partial(installation.check_packages, worker),
            "sqlite": installation.check_sqlite,
            "grammars": partial(installation.check_grammars, worker),
            "git": partial(_git, root),
            "user settings": _user_settings,
            "model": partial(_model, worker),
            "chroma server": partial(_chroma_server, worker),
            "cache folder": _cache_folder,
        }
        if root is not None:
            probes |= {
                "settings": partial(_settings, root),
                "card config": partial(_card_config, root),
                # The index comes first, since starting the indexer repairs it.
                "index": partial(_index, root),
                "indexer": partial(_indexer, root),
            }
        return [_run(name, probe) for name, probe in probes.items()]


def _run(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name, True, probe())
    except (CardinalError, OSError, sqlite3.Error) as error:
        return Check(name, False, str(error).replace("\n", " "))


def _git(root: Path | None) -> str:
    top = root and work_tree(root)
    try:
        version = git(top or Path(sys.prefix), "version").decode(errors="replace").strip()
    except CardinalError:
        if top:
            raise
        return "not found; only `impact --diff` needs it, in a repository"
    if top:
        # git refuses a repository that is damaged, or that another user owns.
        git(top, "rev-parse", "--git-dir")
    return version


def _user_settings() -> str:
    load_user_settings()
    return _settings_source(config_file())


def _settings(root: Path) -> str:
    refuse_broad_root(root)
    load_settings(root)
    return _settings_source(root / SETTINGS_FILE)


def _card_config(root: Path) -> str:
    parse_config(read_control_file(root, CONFIG_PATH) or "")
    return _settings_source(root / CONFIG_PATH)


def _settings_source(file: Path) -> str:
    return f"{file} is valid" if file.exists() else f"the defaults; there is no {file}"


def _model(worker: Worker) -> str:
    user = _user()
    if user.model is None:
        return "none, as chosen: search is by text only"
    try:
        outcome = worker.call(_try_model, user, timeout=installation.LOAD_SECONDS)
    except WorkerError as error:
        raise CardinalError(
            f"{user.model.name} does not load ({error}). Check the network and the model's files."
        ) from None
    if not outcome.ok:
        raise CardinalError(outcome.message)
    return outcome.message


def _chroma_server(worker: Worker) -> str:
    server = _user().chroma
    if server is None:
        return "none: vectors stay on this machine"
    try:
        # Looking for a collection needs the same rights as reading one, and writes nothing.
        arguments = (server, "cardinal-doctor", False)
        worker.call(chroma.open_on_server, *arguments, timeout=server.timeout_seconds)
    except WorkerError as error:
        remedy = f"Check its address and {TOKEN_VARIABLE}."
        raise CardinalError(f"{ServerError(server, error)} {remedy}") from None
    return f"{server.url} answers"


def _cache_folder() -> str:
    home = home_folder()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home, buffering=0) as file:
            file.write(b"\0")
    except OSError as error:
        raise CardinalError(unwritable(str(home), error)) from None
    free = shutil.disk_usage(home).free
    if free < _LEAST_FREE_BYTES:
        raise CardinalError(
            f"{home} has only {free / 1e6:.0f} MB free. "
            "Free some space, or set CARDINAL_HOME to another folder."
        )
    return f"{home}, {free / 1e9:,.1f} GB free"


def _index(root: Path) -> str:
    location = Location.of(root, _user())
    generation = location.generation()
    if generation is None:
        return f"none yet for {root}; the first search builds it"
    if not is_intact(generation / DATABASE_NAME):
        raise CardinalError(f"The index of {root} is damaged. `cardinal index` builds it again.")
    with contextlib.closing(connect_to_read(generation / DATABASE_NAME)) as db:
        stored = counts(db)
    sizes = ", ".join(f"{stored[name]:,} {name}" for name in ("files", "definitions", "vectors"))
    failed = f"; {stored['failures']:,} failed to parse, as `cardinal status` shows"
    return f"{sizes}, in {location.folder}{failed if stored['failures'] else ''}"


def _indexer(root: Path) -> str:
    location = Location.of(root, _user())
    # A check-up in some stray folder must not set off indexing it.
    if not location.folder.is_dir():
        return f"never started for {root}; it starts on demand"
    with Engine(root) as engine:
        status = engine.running_status() or engine.await_status()
    if status.state == "degraded":
        raise CardinalError(f"{status.reason} The log is {location.log_file}.")
    return f"it answers{', and is paused' if status.paused else ''}; the log is {location.log_file}"


def _user() -> UserSettings:
    try:
        return load_user_settings()
    except CardinalError:
        raise CardinalError("Not checked. Correct the user settings first.") from None


def _try_model(user: UserSettings) -> Check:
    from cardinal.embedding.embedder import Embedder
    from cardinal.embedding.model_files import locate

    def probe() -> str:
        assert user.model
        embedder = Embedder(locate(user.model, Path(user.home), lambda _: None), user.provider)
        notice = f". {embedder.notice}" if embedder.notice else ""
        return f"{user.model.name}, {embedder.dimensions} dimensions{notice}"

    return _run("model", probe)
