"""How a command reads the index: fresh, with progress, and across a repair."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from cardinal.cli.output import warn
from cardinal.cli.progress import ProgressBar
from cardinal.engine import Engine
from cardinal.engine.facade import IndexDamaged
from cardinal.indexer.client import IndexerUnavailable
from cardinal.indexer.status import Stage, Status
from cardinal.workspace.settings import load_settings

Result = TypeVar("Result")


def read(
    root: str | Path | None, stage: Stage, reader: Callable[[Engine], Result], needs: str = ""
) -> Result:
    """Open the workspace, bring it up to `stage`, and return what `reader` makes of it.

    `needs` names a slow module of the reader's, which loads while the indexer works.
    """
    with Engine(root) as engine:
        load_settings(engine.root)
        try:
            _freshen(engine, stage, needs)
            return reader(engine)
        except IndexDamaged:
            _freshen(engine, stage, needs)
            return reader(engine)


def _freshen(engine: Engine, stage: Stage, needs: str) -> None:
    def report(status: Status) -> None:
        bar.report(status)
        if needs:
            import_module(needs)

    try:
        with ProgressBar() as bar:
            engine.catch_up(stage, report)
    except IndexerUnavailable as error:
        if not engine.stored_status(str(error)).files:
            raise
        warn(f"{error}\nAnswering from the index as it was last written.")
