"""Check the cards on disk. This loads as little as it can, since hooks wait for it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cardinal.cards.check import Report, check
from cardinal.cards.vocabulary import CONTROL_FOLDER
from cardinal.workspace.paths import find_root
from cardinal.workspace.settings import load_settings


def find_card_root(given: str | Path | None) -> Path:
    """The given folder, else the nearest one with `.llmnav`, else the usual root."""
    if given is None:
        here = Path.cwd().resolve()
        for folder in (here, *here.parents):
            if (folder / CONTROL_FOLDER).is_dir():
                return folder
    return find_root(given)


def check_cards(root: Path, paths: Sequence[str] = ()) -> Report:
    """Check the cards on disk, or those below `paths` against all the others."""
    return check(root, paths, load_settings(root).disabled_codes)
