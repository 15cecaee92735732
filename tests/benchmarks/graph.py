"""Time hovers and three-step impacts through a real language server, on a project's folder.

Usage: python -m tests.benchmarks.graph FOLDER [--samples N] [--verbose]

The positions are drawn with a fixed seed, and each is asked about once. Uses are drawn evenly from
the source, so widely used definitions come up as often as a reader meets them. The index is kept
in CARDINAL_HOME for the next run. Exits 1 when a 95th percentile is over its target.
"""

import argparse
import asyncio
import os
import random
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

from cardinal.engine import Engine
from cardinal.graph.answers import Target
from tests.lsp.editor import editor_on

HOVER_TARGET_MS = 20
IMPACT_TARGET_MS = 50
WARM_UP = 5


class Place(NamedTuple):
    path: str
    line: int
    column: int


class Timing(NamedTuple):
    wall: float
    cpu: float
    place: Place


def draw_places(engine, count):
    """Definitions, uses and first lines in the source files."""
    chance = random.Random(1)
    with engine.snapshot() as snapshot:
        graph = snapshot.graph
        rows = snapshot.db.execute("SELECT path FROM files WHERE role = 'source' ORDER BY path")
        paths = [path for (path,) in rows.fetchall() if graph.coverage(path) == "complete"]
        targets = [each for path in paths for each in graph.definitions(path)]
        uses = [use for path in paths for use in graph.outgoing(Target(path)) if use.certain]
        lived_in = sorted({each.path for each in targets})
    pools = {
        "definitions": [Place(each.path, each.line, each.column) for each in targets],
        "uses": [Place(use.path, use.line, use.column) for use in uses],
        "files": [Place(path, 1, 0) for path in lived_in],
    }
    return {name: chance.sample(pool, min(count, len(pool))) for name, pool in pools.items()}


def cpu_seconds(pid):
    """All threads of another process. Linux alone has a clock that is fine enough."""
    return time.clock_gettime(~pid << 3 | 2) if sys.platform == "linux" else float("nan")


async def measure(editor, ask, places):
    pid = editor.client._server.pid
    timings = []
    for place in places:
        started, used = time.perf_counter(), cpu_seconds(pid)
        is_answered = await ask(place)
        wall, cpu = time.perf_counter() - started, cpu_seconds(pid) - used
        # "Cannot tell" is said where little or nothing was found, and would flatter the figures.
        if is_answered:
            timings.append(Timing(1000 * wall, 1000 * cpu, place))
    return timings


def report(label, timings, target, verbose):
    """Print one row, and return whether it meets its target."""
    walls, cpus = ([getattr(each, clock) for each in timings] for clock in ("wall", "cpu"))
    figures = [
        figure
        for values in (walls, cpus)
        for figure in (statistics.median(values), p95(values), max(values))
    ]
    print(f"{label:22}{len(timings):6}", *(f"{figure:9.1f}" for figure in figures), f"{target:7}")
    for each in sorted(timings, key=lambda each: -each.cpu)[: 5 if verbose else 0]:
        print(f"    {each.cpu:6.1f}  {each.place.path}:{each.place.line}:{each.place.column + 1}")
    return p95(walls) < target


def p95(values):
    return sorted(values)[int(0.95 * (len(values) - 1))]


async def run(root, places, verbose):
    async with editor_on(root) as editor:
        await editor.until_ready()

        async def hover(place):
            await editor.hover(place.path, place.line - 1, place.column)
            return True

        async def impact(place):
            position = {"line": place.line - 1, "character": place.column}
            document = {"uri": editor.uri(place.path)}
            reply = await editor.request(
                "cardinal/impact", textDocument=document, position=position, depth=3
            )
            return reply["known"]

        columns = ("median", "p95", "max", "CPU med.", "CPU p95", "CPU max")
        print(f"{'milliseconds':22}{'n':>6}", *(f"{name:>9}" for name in columns), " target")
        holds = []
        for ask, target in ((hover, HOVER_TARGET_MS), (impact, IMPACT_TARGET_MS)):
            await measure(editor, ask, places["definitions"][:WARM_UP])
            for name, drawn in places.items():
                timings = await measure(editor, ask, drawn[WARM_UP:])
                holds.append(report(f"{ask.__name__}, {name}", timings, target, verbose))
        return all(holds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--samples", type=int, default=300, help="positions of each kind")
    parser.add_argument("--verbose", action="store_true", help="list the slowest positions")
    args = parser.parse_args()
    os.environ["CARDINAL_MODEL"] = "none"
    with Engine(args.folder) as engine:
        status = engine.catch_up("links")
        print(f"{engine.root.name}: {status.files:,} files, {status.definitions:,} definitions")
        places = draw_places(engine, args.samples + WARM_UP)
        return int(not asyncio.run(run(engine.root, places, args.verbose)))


if __name__ == "__main__":
    raise SystemExit(main())
