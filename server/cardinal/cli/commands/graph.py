"""`cardinal graph`"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence

from cardinal.cli.dependents import gaps_json, path_filter, print_section
from cardinal.cli.output import plain, print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import GraphFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("json", "mermaid", "dot"), help="how to print it (default: json)"
    )
    parser.add_argument("--path", metavar="PATH", help="only the imports of this file or folder")
    parser.add_argument("--no-tests", action="store_true", help="leave out the tests' imports")
    parser.add_argument("--cycles", action="store_true", help="list the cycles of imports instead")


def run(args: argparse.Namespace) -> int:
    if args.json and args.format not in (None, "json"):
        args.usage_error(f"--json and --format {args.format} contradict each other; give one")
    if args.cycles:
        if args.format not in (None, "json"):
            args.usage_error(f"--cycles prints text or JSON, not {args.format}")
        return _cycles(args)
    found = read(
        args.root,
        "links",
        lambda engine: engine.file_graph(path_filter(engine, args.path), not args.no_tests),
    )
    files = found.files
    if args.format == "mermaid":
        print(*_mermaid(files), sep="\n")
    elif args.format == "dot":
        print(*_dot(files), sep="\n")
    else:
        imports = {file.path: file.imports for file in files}
        core = [file.path for file in files if file.is_core]
        print_json({"imports": imports, "core": core, "gaps": found.gaps_json()})
        return 0
    warn_of_gaps(found)
    return 0


def _cycles(args: argparse.Namespace) -> int:
    found = read(
        args.root, "links", lambda e: e.cycles(path_filter(e, args.path), not args.no_tests)
    )
    if args.json or args.format:
        cycles = [{"files": each.files, "example": each.example} for each in found.cycles]
        print_json({"cycles": cycles, **gaps_json(found)})
        return 0
    for cycle in found.cycles:
        following = zip(cycle.example, (*cycle.example[1:], cycle.example[0]), strict=True)
        rows = [(path, f"imports {other}") for path, other in following]
        rows += [(path, "") for path in cycle.files if path not in cycle.example]
        print_section(f"A cycle of {len(cycle.files):,} files", rows)
    if not found.cycles:
        print("No cycle of imports was found.")
    warn_of_gaps(found)
    return 0


def _mermaid(files: Sequence[GraphFile]) -> Iterator[str]:
    ids = {file.path: f"n{number}" for number, file in enumerate(files)}
    yield "flowchart LR"
    yield "  classDef core stroke-width:3px,font-weight:bold"
    for file in files:
        yield f'  {ids[file.path]}["{_mermaid_text(file.path)}"]{":::core" if file.is_core else ""}'
    for file in files:
        yield from (f"  {ids[file.path]} --> {ids[target]}" for target in file.imports)


def _mermaid_text(text: str) -> str:
    """A label may hold HTML and Markdown, even in quotes, but an entity code is only itself."""
    marks = r"[^\w ./-]|(?<![^\W_])_|_(?![^\W_])|^-|(?<=\d)\.(?= )"
    return re.sub(marks, lambda mark: f"#{ord(mark[0])};", plain(text))


def _dot(files: Sequence[GraphFile]) -> Iterator[str]:
    yield "digraph imports {"
    yield "  rankdir=LR;"
    yield "  node [shape=box];"
    for file in files:
        yield f"  {_dot_text(file.path)}{' [style=bold]' if file.is_core else ''};"
    for file in files:
        yield from (f"  {_dot_text(file.path)} -> {_dot_text(each)};" for each in file.imports)
    yield "}"


def _dot_text(text: str) -> str:
    # Graphviz reads backslash codes and HTML entities in a label.
    escaped = plain(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
