"""Match a template's name of which some parts are only known at run time."""

from __future__ import annotations

import re

from cardinal.syntax.links.keys import HOLE

_MAX_HOLES = 3
_TELLING = re.compile(r"\w{3}")


def name_pattern(name: str) -> re.Pattern[str] | None:
    """What `imports/{}_mapping` fits. None if it says no more than `{}.html` does."""
    folder, _, file = name.rpartition("/")
    parts = name.split(HOLE)
    if len(parts) > _MAX_HOLES + 1 or not _TELLING.search(f"{folder} {file.partition('.')[0]}"):
        return None
    return re.compile("[^/]*".join(map(re.escape, parts)))
