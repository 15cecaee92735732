"""Count what looks like a route in raw text, for the time before the routes are linked."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from cardinal.workspace.raw import read_raw
from cardinal.workspace.roles import role_of

_READ_FILES, _READ_BYTES = 40, 20_000
# How the names of such files and of their folders end. The first ones are the likelier.
_ENDINGS = (
    ("urls", "route", "routes", "router", "routers"),
    ("controller", "controllers"),
    ("api", "app", "endpoints", "handler", "handlers", "main", "server", "views", "web"),
)
_ROUTE = re.compile(
    rb"""^[ \t]*+(?:
        (?:re_)?path\(\s*+r?["'] | resources?\ : | (?:get|post)\ ["'] | Route::
        | @\w+Mapping\b | (?:@|\#?\[(?:Http)?)(?:Get|Post|Put|Delete|Route)\b
        | @?[\w.]+\.(?i:route|get|post|put|delete|handle|handlefunc|handlerfunc)
          \([^()\n]{0,40}?["'](?:[A-Z]++\ )?/
    )""",
    re.M | re.X,
)


def estimate_routes(root: Path, paths: Iterable[str]) -> int:
    likely = islice(_likely_holders(paths), _READ_FILES)
    return sum(count_routes(read_raw(f"{root}/{path}", _READ_BYTES)) for path in likely)


def _likely_holders(paths: Iterable[str]) -> Iterable[str]:
    """The source files that are named like those with routes, the likeliest first."""
    names = {path: ("/" + path.rpartition(".")[0].lower()).rsplit("/", 2)[-2:] for path in paths}
    named = (
        path
        for endings in _ENDINGS
        for path, (folder, name) in names.items()
        if name.endswith(endings) or folder.endswith(endings)
    )
    return (path for path in dict.fromkeys(named) if role_of(path) == "source")


def count_routes(text: bytes) -> int:
    return len(_ROUTE.findall(text))
