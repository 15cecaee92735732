"""How a command reads the index: fresh, with progress, and saying what the answer lacks."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cardinal.cli.output import warn
from cardinal.cli.progress import ProgressBar
from cardinal.engine import Engine, Stage

if TYPE_CHECKING:
    from cardinal.engine import Result

Value = TypeVar("Value")


def read(
    root: str | Path | None,
    stage: Stage,
    ask: Callable[[Engine], Value],
    prepare: Callable[[Engine], None] | None = None,
    patience: float = math.inf,
    hurried_query: str | None = None,
) -> Value:
    """Open the workspace, bring it up to `stage`, and `ask`. `prepare` runs before the wait.

    With a `hurried_query`, a long backlog is not waited out: only that search's likeliest files.
    """
    with Engine(root) as engine, ProgressBar() as bar:
        engine.check_settings()
        if prepare:
            prepare(engine)
        is_hurried = bool(hurried_query)
        found = engine.when_fresh(stage, ask, bar.report, patience, is_hurried, hurried_query)
    # Whoever runs the command must act on this one, so it is told even beside JSON.
    if engine.status.stalled:
        from cardinal.engine import of_index

        warn(of_index(engine.status)[0].message)
    return found


def warn_of_gaps(result: Result) -> None:
    for gap in result.gaps:
        if gap.kind != "stalled":
            warn(gap.message)
