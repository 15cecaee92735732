"""How a command reads the index: fresh, with progress, and saying what the answer lacks."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cardinal.cli.output import warn
from cardinal.cli.progress import ProgressBar
from cardinal.engine import Engine, Result, Stage, Status, load_settings, of_index

Value = TypeVar("Value")


def read(
    root: str | Path | None,
    stage: Stage,
    ask: Callable[[Engine], Value],
    meanwhile: Callable[[], None] | None = None,
    patience: float = math.inf,
    hurried_query: str | None = None,
) -> Value:
    """Open the workspace, bring it up to `stage`, and `ask`. `meanwhile` runs during the wait.

    With a `hurried_query`, a long backlog is not waited out: only that search's likeliest files.
    """
    with Engine(root) as engine, ProgressBar() as bar:

        def report(status: Status) -> None:
            bar.report(status)
            if meanwhile:
                meanwhile()

        load_settings(engine.root)
        found = engine.when_fresh(stage, ask, report, patience, bool(hurried_query), hurried_query)
    # Whoever runs the command must act on this one, so it is told even beside JSON.
    if engine.status.stalled:
        warn(of_index(engine.status)[0].message)
    return found


def warn_of_gaps(result: Result) -> None:
    for gap in result.gaps:
        if gap.kind != "stalled":
            warn(gap.message)
