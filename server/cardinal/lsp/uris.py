"""Between URIs and file paths. Clients spell one file in several ways."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

_DRIVE = re.compile(r"^/[A-Za-z]:")


def to_path(uri: str) -> Path | None:
    """None for a URI that names no file, such as an `untitled:` one."""
    try:
        parts = urlsplit(uri, allow_fragments=False)
    except ValueError:
        return None
    if parts.scheme.lower() != "file":
        return None
    path = unquote(
        parts.path + (f"?{parts.query}" if parts.query else ""), errors="surrogateescape"
    )
    # On Windows the letter keeps its case, since answers must spell a file as the client does.
    path = _DRIVE.sub(lambda drive: drive[0][1:] if os.name == "nt" else drive[0].lower(), path)
    if parts.netloc and parts.netloc != "localhost":
        path = f"//{parts.netloc}{path}"
    return Path(os.path.normpath(path)) if os.path.isabs(path) and "\0" not in path else None


def key_of(uri: str) -> str:
    """Equal for every spelling of one document."""
    path = to_path(uri)
    return os.path.normcase(path) if path else uri
