"""A progress bar on a terminal's stderr. Pipes and quick jobs get none."""

from __future__ import annotations

import sys
import time
from typing import Any

from cardinal.cli.output import plain
from cardinal.engine import Status

_QUIET_SECONDS = 0.5


class ProgressBar:
    def __init__(self) -> None:
        self._shown_from = time.monotonic() + _QUIET_SECONDS
        self._bar: Any = None
        self._label = ""

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def report(self, status: Status) -> None:
        if not sys.stderr.isatty() or time.monotonic() < self._shown_from:
            return
        label, done, total = status.progress()
        if label != self._label:
            from tqdm import tqdm

            self.__exit__()
            layout = "{desc} {percentage:3.0f}%|{bar}| {n}/{total} [{remaining} left]"
            self._label = label
            self._bar = tqdm(
                desc=plain(label),
                total=total,
                initial=done,
                leave=False,
                bar_format=layout if total else "{desc}",
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)
