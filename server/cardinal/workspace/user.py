"""The user's own settings: `cardinal/config.toml` in their config folder, and the environment."""

from __future__ import annotations

import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardinal.workspace.chroma_server import SCHEMA as CHROMA_SCHEMA
from cardinal.workspace.chroma_server import ChromaServer, chroma_server
from cardinal.workspace.toml import TEXT, SettingsError, one_of, read_settings, whole

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_LINGER_SECONDS = 60.0

SCHEMA = {
    "version": whole(1, 1),
    "model.name": TEXT,
    "model.revision": TEXT,
    "model.file": TEXT,
    "model.pooling": one_of("mean", "cls", "last"),
    "model.query_prefix": TEXT,
    "model.document_prefix": TEXT,
    "model.max_tokens": whole(16, 8192),
    "model.provider": TEXT,
    **CHROMA_SCHEMA,
}


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """The embedding model as the user named it. What is None comes from the model's files."""

    # A Hugging Face repository, or the absolute path of a folder.
    name: str = DEFAULT_MODEL
    revision: str | None = None
    file: str | None = None
    pooling: str | None = None
    query_prefix: str | None = None
    document_prefix: str | None = None
    max_tokens: int = 56


@dataclass(frozen=True, slots=True)
class UserSettings:
    home: str
    # None means text search only.
    model: ModelChoice | None
    provider: str | None = None
    linger_seconds: float = DEFAULT_LINGER_SECONDS
    chroma: ChromaServer | None = None

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> UserSettings:
        """The inverse of `dataclasses.asdict`."""
        model = values["model"] and ModelChoice(**values["model"])
        chroma = values.get("chroma") and ChromaServer(**values["chroma"])
        return cls(**{**values, "model": model, "chroma": chroma})


def config_file() -> Path:
    if named := os.environ.get("CARDINAL_CONFIG"):
        return Path(named).expanduser().absolute()
    import platformdirs

    # Command-line users on macOS look in ~/.config, as they do on Linux.
    if sys.platform == "darwin":
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config").joinpath(
            "cardinal", "config.toml"
        )
    return platformdirs.user_config_path("cardinal", appauthor=False, roaming=True) / "config.toml"


def home_folder() -> Path:
    """Where indexes and cached vectors live."""
    if named := os.environ.get("CARDINAL_HOME"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("cardinal", appauthor=False)


def load_user_settings() -> UserSettings:
    file = config_file()
    values = read_settings(file, SCHEMA)
    model = _table(values, "model")
    provider = model.pop("provider", None)
    name = _locate(model.pop("name", DEFAULT_MODEL), file.parent)
    named = _locate(os.environ.get("CARDINAL_MODEL", ""), Path())
    if named and named != name:
        # The file's revision, pooling and prefixes describe its own model.
        name, model = named, {}
    if name == DEFAULT_MODEL:
        model.setdefault("revision", DEFAULT_REVISION)
    choice = None if name.lower() == "none" else ModelChoice(name, **model)
    chroma = chroma_server(_table(values, "chroma"), file)
    return UserSettings(str(home_folder()), choice, provider, _linger_seconds(), chroma)


def _table(values: dict[str, Any], table: str) -> dict[str, Any]:
    pairs = ((name.partition("."), value) for name, value in values.items())
    return {key: value for (owner, _, key), value in pairs if owner == table}


def _locate(name: str, base: Path) -> str:
    # Only what is spelled as a path is one: a folder in the working directory must not be able to
    # stand in for a repository of the same name.
    name = name.strip()
    if name.startswith((".", "~")) or os.path.isabs(name):
        return os.path.abspath(base / os.path.expanduser(name))
    return name


def _linger_seconds() -> float:
    value = os.environ.get("CARDINAL_LINGER") or DEFAULT_LINGER_SECONDS
    try:
        if 0 <= float(value) < math.inf:
            return float(value)
    except ValueError:
        pass
    raise SettingsError(f"CARDINAL_LINGER must be a number of seconds, 0 or more, not {value!r}.")
