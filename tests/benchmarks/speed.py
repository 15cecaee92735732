"""Time Cardinal from outside, on real projects of about 1,000, 10,000 and 29,000 source files.

Usage: python -m tests.benchmarks.speed [--keep DIR] [--project NAME]... [MEASURE ...]

Prints each figure beside its target, and exits 1 if one is missed. `first`, `early`, `index` and
`hover` each start from nothing, and the other measures use the index that is there.
"""

import argparse
import asyncio
import contextlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median, quantiles
from unittest import mock

from cardinal.store.cleanup import size_of
from tests.benchmarks import corpus
from tests.benchmarks.usage import Usage
from tests.indexer.chroma_server import chroma_run
from tests.lsp.editor import editor_on

PROJECTS = json.loads(Path(__file__).with_name("speed.json").read_text("utf-8"))
COMMAND = [str(Path(sys.executable).with_name("cardinal"))]
ROUNDS = 5
SAVES = 11
HOVER_PAUSE_SECONDS = 0.2
BASELINE = "django"
_DEFINITION = re.compile(r"^(\s*(?:pub )?(?:async )?(?:def|class|fn|struct) )\w")
_NEW_FUNCTION = {
    ".py": "\n\ndef {}(dough):\n    return dough\n",
    ".rs": "\nfn {}(dough: u8) -> u8 {{\n    dough\n}}\n",
}


class Report:
    def __init__(self):
        self.misses = 0
        self.seconds_per_definition = {}

    def add(self, label, value, unit, under=None, at_least=None):
        verdict = ""
        if under or at_least:
            met = value < under if under else value >= at_least
            self.misses += not met
            bound = f"under {under:,}" if under else f"at least {at_least:,}"
            verdict = f"{'met' if met else 'MISSED'}: {bound}"
        decimals = 0 if value >= 100 or isinstance(value, int) else 1 if value >= 10 else 2
        figure = f"{value:,.{decimals}f}"
        print(f"  {label:44}{figure:>9} {unit:4} {verdict}".rstrip(), flush=True)


class Project:
    """A copy of a release's source files, since the benchmark edits some."""

    def __init__(self, name, folder, report):
        self.name, self.report = name, report
        self.queries = PROJECTS[name]["queries"]
        self.peak_megabytes = PROJECTS[name].get("peak_megabytes", 1000)
        self.root, self.home = folder / name, folder / f"{name}-home"
        if not self.root.exists():
            copy_release(PROJECTS[name], self.root)
        self.files = sorted(f for ending in _NEW_FUNCTION for f in self.root.rglob(f"*{ending}"))
        os.environ.update(CARDINAL_HOME=str(self.home), CARDINAL_LINGER="60")

    def run(self, command, *arguments):
        """The command's JSON, and the milliseconds that it took."""
        line = [*COMMAND, command, "--root", self.root, "--json", *arguments]
        started = time.perf_counter()
        output = subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout
        return json.loads(output), milliseconds_since(started)

    def search(self, query, semantic):
        answer, milliseconds = self.run("search", query)
        assert answer["results"] and not answer["metadata"]["pending_files"], answer["metadata"]
        assert answer["metadata"]["semantic"] or not semantic, answer["metadata"]
        return milliseconds

    def forget(self):
        self.run("stop")
        shutil.rmtree(self.home, ignore_errors=True)

    def report_memory(self, usage):
        add = self.report.add
        add("  peak memory, all processes", usage.peak_bytes / 1e6, "MB", under=self.peak_megabytes)
        if usage.peak_server_bytes:
            add("  peak memory, language server", usage.peak_server_bytes / 1e6, "MB", under=200)

    def hover_places(self):
        """Definitions' names, in a fixed random order and without end."""
        chance = random.Random(0)
        while True:
            file = chance.choice(self.files)
            lines = enumerate(file.read_text("utf-8", "replace").split("\n"))
            if places := [(n, len(m[1])) for n, line in lines if (m := _DEFINITION.match(line))]:
                yield file.relative_to(self.root).as_posix(), *chance.choice(places)


def copy_release(project, root):
    release = corpus.materialize(project)
    for file in (file for pattern in project["files"] for file in release.rglob(pattern)):
        path = file.relative_to(release).as_posix()
        is_left_out = any(fnmatchcase(path, each) for each in project.get("leave_out", ()))
        if file.is_file() and not is_left_out:
            copy = root / project["root"] / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


async def first_search(project):
    """Search a project that has no index."""
    times = []
    for query in project.queries[: 3 if len(project.files) < 2000 else 1]:
        project.forget()
        times.append(project.search(query, semantic=False))
    project.report.add("first search, no index", median(times) / 1000, "s")


async def early_answer(project):
    """Search in a new editor on a project that has no index, and compare with the finished text."""
    project.forget()
    with mock.patch.dict(os.environ, CARDINAL_MODEL="none"):
        finished = [project.run("search", query)[0]["results"][0] for query in project.queries]
        project.forget()
    times, held, partial = [], 0, 0
    for query, best in zip(project.queries, finished, strict=True):
        project.forget()
        async with editor_on(project.root) as editor:
            started = time.perf_counter()
            reply = await editor.search(query, limit=5)
            times.append(milliseconds_since(started))
        rows = {(hit["path"], hit["qualifiedName"]) for hit in reply["results"]}
        held += (best["file_path"], best["qualified_name"] or best["file_path"]) in rows
        partial += any(gap["kind"] == "indexing" for gap in reply["gaps"])
    project.forget()
    add, count = project.report.add, len(times)
    add(f"early answer with no index, median of {count}", median(times), "ms")
    add("  p95", p95(times), "ms", under=2000)
    add("  marked partial", 100 * partial / count, "%", at_least=100)
    add("  finished text's best hit in five rows", 100 * held / count, "%", at_least=85)


async def full_index(project):
    """Index from nothing, with no cached vector."""
    project.forget()
    with Usage(project.home) as usage:
        indexed, milliseconds = project.run("index")
        usage.sample()
    project.run("stop")
    add, definitions, seconds = project.report.add, indexed["definitions"], milliseconds / 1000
    costs = project.report.seconds_per_definition
    costs[project.name] = seconds / definitions
    add(f"full index of {definitions:,} definitions", seconds, "s")
    # Vendored and generated code gets none, and so costs less.
    add("  vectors a definition", indexed["vectors"] / definitions, "")
    add("  definitions a second", definitions / seconds, "", at_least=500)
    add("  processor time a definition", 1000 * usage.processor_seconds / definitions, "ms")
    if project.name != BASELINE and BASELINE in costs:
        ratio = costs[project.name] / costs[BASELINE]
        add(f"  time a definition, over {BASELINE}'s", ratio, "", under=1.3)
    project.report_memory(usage)
    megabytes = size_of(project.home / "indexes") / 1e6
    add("  index on disk", megabytes, "MB")
    # A small project's Chroma holds whole vectors, so its size says little about a large one's.
    limit = 300 if definitions >= 100_000 else None
    add("    scaled to 100,000 definitions", megabytes * 100_000 / definitions, "MB", under=limit)
    add("  shared vector cache on disk", size_of(project.home / "vectors") / 1e6, "MB")


async def hover_while_indexing(project):
    """Index from nothing, with an editor whose user opens a file and hovers all the while."""
    project.forget()
    hovers, places = [], project.hover_places()
    started = time.perf_counter()
    with Usage(project.home) as usage:
        async with editor_on(project.root) as editor:
            while (status := await editor.request("cardinal/status"))["state"] != "ready":
                assert status["state"] != "degraded", status
                path, line, column = next(places)
                editor.open(path)
                asked = time.perf_counter()
                await editor.hover(path, line, column)
                hovers.append(milliseconds_since(asked))
                editor.close(path)
                await asyncio.sleep(HOVER_PAUSE_SECONDS)
            seconds = time.perf_counter() - started
            usage.sample()
    project.run("stop")
    add = project.report.add
    add(f"hover while indexing, p95 of {len(hovers)}", p95(hovers), "ms", under=50)
    add("  definitions a second meanwhile", status["definitions"] / seconds, "")
    project.report_memory(usage)


async def repeat_search(project):
    """Search from the shell while the indexer is still running."""
    project.run("index")
    times = [project.search(query, semantic=True) for query in project.queries[:ROUNDS]]
    project.report.add("repeat search from the shell", median(times), "ms")


async def reopen(project):
    """Search an unchanged project with nothing running: from the shell, and in a new editor."""
    project.run("index")
    shell, edited = [], []
    for query in project.queries[:ROUNDS]:
        project.run("stop")
        shell.append(project.search(query, semantic=True))
        project.run("stop")
        started = time.perf_counter()
        async with editor_on(project.root) as editor:
            assert (await editor.search(query))["results"]
            edited.append(milliseconds_since(started))
    project.report.add("reopen to first answer, shell", median(shell), "ms", under=1500)
    project.report.add("reopen to first answer, editor", median(edited), "ms", under=1500)


async def editor_search(project):
    """Ask each query once, on a finished index."""
    project.run("index")
    times = []
    with Usage(project.home) as usage:
        async with editor_on(project.root) as editor:
            await editor.until_ready()
            await editor.search("warm up")
            for query in project.queries:
                started = time.perf_counter()
                reply = await editor.search(query)
                times.append(milliseconds_since(started))
                assert reply["semantic"] and reply["results"], query
            usage.sample()
    add = project.report.add
    add(f"editor search, p50 of {len(times)}", median(times), "ms", under=20)
    add(f"editor search, p95 of {len(times)}", p95(times), "ms", under=50)
    project.report_memory(usage)


async def save(project):
    """Add a function to a file that is not open, and wait until it is found with its vector."""
    project.run("index")
    times = []
    async with editor_on(project.root) as editor:
        await editor.until_ready()
        await editor.search("warm up")
        for file in random.Random(0).sample(project.files, SAVES):
            before, name = file.read_bytes(), f"ferment_{os.urandom(4).hex()}"
            try:
                started = time.perf_counter()
                file.write_bytes(before + _NEW_FUNCTION[file.suffix].format(name).encode())
                while not any(
                    hit["name"] == name and hit["similarity"] is not None
                    for hit in (await editor.search(name, limit=1))["results"]
                ):
                    await asyncio.sleep(0.01)
                times.append(milliseconds_since(started))
            finally:
                file.write_bytes(before)
            project.run("index")
    project.report.add("save to searchable with its vector, median", median(times), "ms", under=300)
    project.report.add(f"  slowest of {SAVES}", max(times), "ms")


async def second_machine(project):
    """Publish the vectors to a Chroma server on loopback, then index through it in a new home."""
    project.run("index")
    project.run("stop")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as served,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        chroma_run(served) as port,
        mock.patch.dict(os.environ, CARDINAL_CHROMA_URL=f"http://127.0.0.1:{port}"),
    ):
        first, publishing = project.run("index", "--publish")
        project.run("stop")
        os.environ["CARDINAL_HOME"] = home
        try:
            second, indexing = project.run("index")
        finally:
            project.run("stop")
    add = project.report.add
    add(f"publish {first['published']:,} vectors", publishing / 1000, "s")
    add("first index on a second machine", indexing / 1000, "s")
    add("  vectors embedded", second["embedded"], "", under=1)
    add("  vectors fetched", 100 * second["fetched"] / first["vectors"], "%", at_least=100)


MEASURES = {
    "first": first_search,
    "early": early_answer,
    "index": full_index,
    "hover": hover_while_indexing,
    "repeat": repeat_search,
    "reopen": reopen,
    "editor": editor_search,
    "save": save,
    "team": second_machine,
}


def milliseconds_since(started):
    return 1000 * (time.perf_counter() - started)


def p95(times):
    return quantiles(times, n=20, method="inclusive")[-1]


async def measure(names, measures, folder):
    report = Report()
    for name in names:
        project = Project(name, folder, report)
        print(f"{name}, {len(project.files):,} files", flush=True)
        try:
            for each, take in MEASURES.items():
                if each in (measures or PROJECTS[name].get("measures", MEASURES)):
                    await take(project)
        finally:
            project.run("stop")
    return report.misses


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--project", choices=PROJECTS, action="append", help="may be repeated")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep copies and indexes here")
    args = parser.parse_args()
    if unknown := set(args.measures) - MEASURES.keys():
        parser.error(f"{unknown.pop()} is not one of {', '.join(MEASURES)}")
    with contextlib.ExitStack() as stack:
        folder = args.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # The user's own model or server would change what is measured.
        os.environ["CARDINAL_CONFIG"] = str(folder.resolve() / "config.toml")
        for name in ("CARDINAL_MODEL", "CARDINAL_CHROMA_URL"):
            os.environ.pop(name, None)
        names = [name for name in PROJECTS if name in (args.project or PROJECTS)]
        return int(asyncio.run(measure(names, args.measures, folder.resolve())) > 0)


if __name__ == "__main__":
    sys.exit(main())
