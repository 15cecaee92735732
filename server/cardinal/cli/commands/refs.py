"""`cardinal refs`"""

from __future__ import annotations

import argparse

from cardinal.cli import dependents as shared
from cardinal.cli.output import counted, print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import Engine, References

add_arguments = shared.add_look_up_arguments


def run(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> References:
        under = shared.path_filter(engine, args.path)
        return engine.references(shared.typed_target(engine, args.target), under, with_text=True)

    found = read(args.root, "links", find)
    lines = found.texts
    if args.json:
        print_json(
            {
                "target": shared.target_json(found.target),
                **shared.gaps_json(found),
                "references": [{**shared.use_json(use), "text": lines[use]} for use in found.uses],
            }
        )
        return 0
    shared.print_title(found.target)
    groups = {
        "Uses": [use for use in found.uses if use.certain and not use.is_test],
        "In tests": [use for use in found.uses if use.certain and use.is_test],
        "Possible": [use for use in found.uses if use.grade == "possible"],
        "Mentions": [use for use in found.uses if use.grade == "mention"],
    }
    for title, uses in groups.items():
        if uses:
            files = counted(len({use.path for use in uses}), "file")
            rows = {f"{use.path}:{use.line}": lines[use] for use in uses}
            shared.print_section(f"{title} ({len(uses):,} in {files})", rows.items())
    if not found.uses and found.known:
        print(f"\nNo uses were found{' under that path' if args.path else ''}.")
    warn_of_gaps(found)
    return 0
