"""numpy starts a thread for each core, and they spin while the indexer needs the cores."""

import os


def keep_to_one_thread() -> None:
    """Call it before numpy loads. Children inherit it, so not in a command that runs tests."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
