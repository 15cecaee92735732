"""`cardinal refs`"""

from __future__ import annotations

import argparse
from itertools import groupby

from cardinal.cli import dependents as shared
from cardinal.cli.output import counted, print_json
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.engine.usage import References
from cardinal.graph.answers import Use

_MAX_LINE = 160

add_arguments = shared.add_look_up_arguments


def run(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> tuple[References, dict[Use, str]]:
        under = shared.path_filter(engine, args.path)
        found = engine.references(shared.typed_target(engine, args.target), under)
        return found, _source_lines(engine, found)

    found, lines = read(args.root, "links", find)
    if args.json:
        print_json(
            {
                "target": shared.target_json(found.target),
                **shared.coverage_json(found.coverage),
                "references": [{**shared.use_json(use), "text": lines[use]} for use in found.uses],
            }
        )
        return 0
    shared.print_title(found.target)
    groups = {
        "Uses": [use for use in found.uses if use.certain and not use.is_test],
        "In tests": [use for use in found.uses if use.certain and use.is_test],
        "Possible": [use for use in found.uses if not use.certain],
    }
    for title, uses in groups.items():
        if uses:
            files = counted(len({use.path for use in uses}), "file")
            rows = {f"{use.path}:{use.line}": lines[use] for use in uses}
            shared.print_section(f"{title} ({len(uses):,} in {files})", rows.items())
    if not found.uses and found.coverage == "complete":
        print(f"\nNo uses were found{' under that path' if args.path else ''}.")
    shared.warn_of_coverage(found.coverage, found.target.path)
    return 0


def _source_lines(engine: Engine, found: References) -> dict[Use, str]:
    texts = {}
    with engine.snapshot() as snapshot:
        for path, uses in groupby(found.uses, lambda use: use.path):
            lines = (snapshot.text(path) or "").split("\n")
            for use in uses:
                line = "".join(lines[use.line - 1 : use.line]).strip()
                texts[use] = line if len(line) <= _MAX_LINE else f"{line[: _MAX_LINE - 1]}…"
    return texts
