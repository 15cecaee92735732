"""Time card checking on a generated repository of 1,000 files with 5,000 cards.

Usage: python -m tests.benchmarks.cards [--llmnav PATH] [--runs N]

It times a cold `check` beside llmnav 0.9.2's, in turns, and then how long a keystroke takes to
reach its diagnostics through the language server. Without `--llmnav`, npm installs llmnav into a
temporary folder. Exits 1 when a target is missed.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from cardinal.lsp.cards.follower import DEBOUNCE_SECONDS

FILES, CARDS_PER_FILE, KEYSTROKES = 1000, 5, 40
KEYSTROKE_TARGET_MS = 50
CARDINAL = [sys.executable, "-m", "cardinal"]
NOUNS = ["berth", "crane", "pilot", "tide", "cargo", "tug", "quay", "buoy", "ferry", "dock"]
# Each body is about twenty lines long.
FUNCTIONS = {
    "ts": (
        "export function {name}(items: Item[], limit: number): number {{\n  let total = 0;\n",
        '  if (items.length > {n}) {{\n    total += weigh(items[{n}], "{noun}");\n  }}\n',
        "  return Math.min(total, limit);\n}}\n",
    ),
    "py": (
        "def {name}(items, limit):\n    total = 0\n",
        '    if len(items) > {n}:\n        total += weigh(items[{n}], "{noun}")\n\n',
        "    return min(total, limit)\n",
    ),
    "go": (
        "func {name}(items []Item, limit int) int {{\n\ttotal := 0\n",
        '\tif len(items) > {n} {{\n\t\ttotal += weigh(items[{n}], "{noun}")\n\t}}\n',
        "\treturn min(total, limit)\n}}\n",
    ),
}


def write_repository(root):
    choose = random.Random(0)
    ids = [f"port{f % 40}.file{f}.part{c}" for f in range(FILES) for c in range(CARDS_PER_FILE)]
    for number in range(FILES):
        extension = ("ts", "ts", "py", "go")[number % 4]
        parts = ["package port\n"] if extension == "go" else []
        for index in range(CARDS_PER_FILE):
            first, second = choose.sample(NOUNS, 2)
            lines = [
                f"llmnav/1 {'symbol' if index else 'module'}",
                f"id={ids[number * CARDS_PER_FILE + index]}",
                f"role=Total the {first} charges that one {second} visit owes.",
                f"search={first} charge {number}|{second} visit {number}",
                "invariant=The total never exceeds the limit.",
                f"effect=db.read({first})|clock.read",
                f"rel=workflow>{choose.choice(ids)}",
                "stability=implementation",
            ]
            if prefix := {"py": "#", "go": "//"}.get(extension):
                card = "".join(f"{prefix} {line}\n" for line in [*lines, "/llmnav"])
            else:
                card = "/* " + "\n".join(lines) + "\n*/\n"
            head, step, tail = FUNCTIONS[extension]
            steps = "".join(step.format(n=n, noun=choose.choice(NOUNS)) for n in range(6))
            parts.append(card + head.format(name=f"total{index}") + steps + tail.format())
        file = root / f"src/port{number % 40}/file{number}.{extension}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(parts))
    (root / ".llmnav").mkdir()
    (root / ".llmnav/config.json").write_text('{"lint": {"maxSemanticRatio": 1}}\n')
    records = (json.dumps({"id": id, "state": "active"}) + "\n" for id in ids)
    (root / ".llmnav/ids.jsonl").write_text("".join(records))


def time_check(command, root):
    """Wall and CPU seconds, children included."""
    before, started = os.times(), time.perf_counter()
    done = subprocess.run([*command, "check", "--root", root], capture_output=True, text=True)
    wall, after = time.perf_counter() - started, os.times()
    wanted = f"0 error(s), 0 warning(s), {FILES * CARDS_PER_FILE} card(s)"
    if done.stdout.strip() != wanted:
        sys.exit(f"{command[-1]} did not pass the repository:\n{done.stdout[-500:]}{done.stderr}")
    return wall, sum(after[2:4]) - sum(before[2:4])


async def time_keystrokes(root):
    """Milliseconds from each edit to its diagnostics. The edits break and mend an ID in turns."""
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    is_indexed = asyncio.Event()
    file = root / "src/port0/file0.ts"
    uri, text = file.as_uri(), file.read_text()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def on_diagnostics(params):
        if params.uri == uri:
            published.put_nowait(params)

    @client.feature("cardinal/status")
    def on_status(status):
        if status.state in ("ready", "degraded"):
            is_indexed.set()

    await client.start_io(*CARDINAL, "lsp")
    await client.initialize_async(
        types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri())
    )
    client.initialized(types.InitializedParams())
    item = types.TextDocumentItem(uri, "typescript", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await is_indexed.wait()
    times = []
    for version in range(1, KEYSTROKES + 1):
        is_broken = version % 2 == 1
        edited = text.replace(".part1\n", ".part1_\n", 1) if is_broken else text
        started = time.perf_counter()
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(version, uri),
                [types.TextDocumentContentChangeWholeDocument(edited)],
            )
        )
        while (answer := await published.get()).version != version:
            pass
        times.append(1000 * (time.perf_counter() - started))
        if bool(answer.diagnostics) != is_broken:
            sys.exit(f"Edit {version} got the wrong diagnostics: {answer.diagnostics}")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--llmnav", help="an installed llmnav 0.9.2")
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        home = str(scratch / "home")
        os.environ.update(CARDINAL_HOME=home, CARDINAL_LINGER="0", CARDINAL_MODEL="none")
        if not args.llmnav:
            subprocess.run(["npm", "install", "-s", "--prefix", folder, "llmnav@0.9.2"], check=True)
        llmnav = args.llmnav or str(scratch / "node_modules/.bin/llmnav")
        root = scratch / "repository"
        write_repository(root)

        commands = {"cardinal": CARDINAL, "llmnav": [llmnav]}
        runs = {name: [] for name in commands}
        for _ in range(args.runs):
            for name, command in commands.items():
                runs[name].append(time_check(command, root))
        walls = {}
        for name, times in runs.items():
            walls[name], cpu = (statistics.median(column) for column in zip(*times, strict=True))
            print(f"cold check, {name}: {walls[name]:.2f} s wall, {cpu:.2f} s CPU (medians)")

        times = [each - 1000 * DEBOUNCE_SECONDS for each in asyncio.run(time_keystrokes(root))]
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"keystroke, after the debounce: {median:.0f} ms median, {slow:.0f} ms p95")
    return int(walls["cardinal"] > walls["llmnav"] or slow > KEYSTROKE_TARGET_MS)


if __name__ == "__main__":
    raise SystemExit(main())
