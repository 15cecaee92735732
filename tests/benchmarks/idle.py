"""The processor time that an open editor costs while nothing changes.

Usage: python -m tests.benchmarks.idle [--files N] [--seconds N] [--folder DIR]
"""

import argparse
import os
import tempfile
import threading
import time
from pathlib import Path

import psutil

from cardinal.engine import Engine, upkeep
from tests.indexer.support import indexer_of
from tests.lsp.raw import RawClient
from tests.support import commit_all, write_files

FILES_PER_FOLDER = 10
# Long enough for the first sweeps, each of which sets off a walk.
SETTLE_SECONDS = 40


def source_files(count):
    return {
        f"app{number // 500}/part{number // FILES_PER_FOLDER}/step{number}.py": (
            f"def step_{number}(order):\n    return order.total + {number}\n"
        )
        for number in range(count)
    }


def seconds_worked(engine, server):
    """By each process with its workers. The server starts the indexer, which is counted apart."""
    indexer = with_children(indexer_of(engine.location))
    rest = with_children(psutil.Process(server.process.pid)) - indexer
    return {
        name: sum(sum(each.cpu_times()[:2]) for each in processes)
        for name, processes in (("indexer", indexer), ("language server", rest))
    }


def with_children(process):
    return {process, *process.children(recursive=True)}


def measure(root, seconds):
    with RawClient(root) as server, Engine(root) as engine:
        server.initialize()
        threading.Thread(target=server.process.stdout.raw.readall, daemon=True).start()
        files = engine.catch_up("vectors").files
        time.sleep(SETTLE_SECONDS)
        before = seconds_worked(engine, server)
        time.sleep(seconds)
        after = seconds_worked(engine, server)
    shares = {name: (after[name] - before[name]) / seconds for name in after}
    upkeep.stop(root)
    parts = ", ".join(f"{name} {share:.2%}" for name, share in shares.items())
    print(f"{files:,} files: {sum(shares.values()):.2%} of a core ({parts})")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=270)
    parser.add_argument("--folder", type=Path, help="keeps the project and its index between runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.folder or Path(scratch)).resolve()
        os.environ["CARDINAL_HOME"] = str(folder / "home")
        root = folder / "project"
        if not root.exists():
            commit_all(write_files(root, source_files(args.files)))
        measure(root, args.seconds)


if __name__ == "__main__":
    main()
