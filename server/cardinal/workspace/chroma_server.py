"""The Chroma server that a user has named, if any."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardinal.workspace.toml import TEXT, SettingsError, one_of, whole

URL_VARIABLE = "CARDINAL_CHROMA_URL"
# Never a setting, so that it stays out of files, command lines and logs.
TOKEN_VARIABLE = "CARDINAL_CHROMA_TOKEN"
SCHEMA = {
    "chroma.url": TEXT,
    "chroma.tenant": TEXT,
    "chroma.database": TEXT,
    "chroma.ca_file": TEXT,
    "chroma.search": one_of("local", "server"),
    "chroma.timeout_seconds": whole(1, 600),
}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class ChromaServer:
    url: str
    tenant: str = "default_tenant"
    database: str = "default_database"
    # Certificates to trust in place of the usual ones.
    ca_file: str | None = None
    # Where the workspace's own collection is kept and queried.
    search: str = "local"
    timeout_seconds: int = 10


def chroma_server(values: dict[str, Any], file: Path) -> ChromaServer | None:
    """`values` is the [chroma] table of the user's settings `file`."""
    source = URL_VARIABLE if os.environ.get(URL_VARIABLE) else f"`url` under [chroma] in {file}"
    url = (os.environ.get(URL_VARIABLE) or values.get("url", "none")).strip().rstrip("/")
    if url.lower() == "none":
        return None
    if fault := _fault_in(url):
        raise SettingsError(f"{source} {fault}.")
    ca_file = values.get("ca_file")
    ca_file = ca_file and os.path.abspath(file.parent / os.path.expanduser(ca_file))
    return ChromaServer(**{**values, "url": url, "ca_file": ca_file or None})


def _fault_in(url: str) -> str | None:
    from urllib.parse import urlsplit

    malformed = "must be an address such as https://chroma.example.com:8000"
    try:
        parts = urlsplit(url)
        if not url.startswith(("http://", "https://")) or not parts.hostname or parts.port == 0:
            return malformed
    except ValueError:
        return malformed
    if parts.username or parts.password or parts.query:
        return f"must hold no credentials. Put the token in {TOKEN_VARIABLE}"
    is_exposed = parts.scheme == "http" and parts.hostname not in _THIS_MACHINE
    if is_exposed and os.environ.get(TOKEN_VARIABLE):
        return f"must begin with https://, or {TOKEN_VARIABLE} would travel unencrypted"
    return None
